/// An exclusive advisory lock. The kernel releases it when its holder dies, so it can never go stale.
package final class FileLock {
  package let descriptor: Descriptor

  /// Takes the lock, or returns nil if another holder keeps it for longer than `patience`.
  package convenience init?(_ path: String, patience: Duration) throws {
    try Files.createFolder(path.parentPath)
    try self.init(on: Descriptor(opening: path, flags: O_RDONLY | O_CREAT | O_NOFOLLOW), patience: patience)
  }

  /// The same on a file that is not to be made. It is nil too if there is none.
  package convenience init?(existing path: String, patience: Duration) throws {
    guard let file = try? Descriptor(opening: path, flags: O_RDONLY | O_NOFOLLOW) else { return nil }
    try self.init(on: file, patience: patience)
  }

  /// The same on a folder, for where no file may be left behind.
  package convenience init?(folder: String, patience: Duration) throws {
    try self.init(on: Descriptor(opening: folder, flags: O_RDONLY | O_DIRECTORY), patience: patience)
  }

  private init?(on file: Descriptor, patience: Duration) throws {
    do {
      let taken = try Waiting.until(patience: patience) {
        if flock(file.number, LOCK_EX | LOCK_NB) == 0 { return true }
        guard errno == EWOULDBLOCK || errno == EINTR else { throw SystemError("lock", file.name) }
        return false
      }
      guard taken else {
        file.close()
        return nil
      }
    } catch {
      file.close()
      throw error
    }
    descriptor = file
  }

  /// A lock that another process took, and handed to this one.
  init(adopting descriptor: Descriptor) { self.descriptor = descriptor }

  /// Runs `body`, then releases the lock.
  package func holding<Value>(_ body: () throws -> Value) rethrows -> Value {
    defer { flock(descriptor.number, LOCK_UN) }
    return try body()
  }

  deinit { descriptor.close() }
}
