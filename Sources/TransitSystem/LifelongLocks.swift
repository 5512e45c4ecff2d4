import CTransitSystem
import Synchronization

/// Numbered locks that a process keeps until it ends. All those of one file take one descriptor.
package final class LifelongLocks: Sendable {
  private let files = Mutex<[String: Descriptor]>([:])

  package init() {}

  /// Takes a lock, unless another process has it. Where the file cannot be written, nobody else can have it either.
  package func take(_ number: UInt64, in path: String) -> Bool {
    files.withLock { files in
      guard let file = files[path] ?? (try? Descriptor(opening: path, flags: O_RDWR | O_CREAT | O_NOFOLLOW)) else {
        return true
      }
      files[path] = file
      lseek(file.number, off_t(number >> 24), SEEK_SET)
      return lockf(file.number, F_TLOCK, 1) == 0 || (errno != EACCES && errno != EAGAIN)
    }
  }
}
