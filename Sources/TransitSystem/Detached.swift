import CTransitSystem
import Synchronization

/// A process that goes on after the one that started it, and holds none of its streams.
package enum Detached {
  /// The number under which the process finds the descriptor that it was handed.
  private static let handedOver: Int32 = 3
  private static let started = Mutex<[pid_t]>([])

  /// Starts a program in a session of its own, and does not wait for it.
  ///
  /// - Parameters:
  ///   - process: What to run.
  ///   - lock: Stays held, without a gap, until the process lets go of it or ends.
  package static func start(_ process: Subprocess, holding lock: FileLock) throws {
    let nowhere = try Descriptor(opening: "/dev/null", flags: O_RDWR)
    defer { nowhere.close() }
    var process = process
    process.inherited = lock.descriptor
    let id = try process.spawn(process.program, streams: [nowhere.number, nowhere.number, nowhere.number])
    // A program that runs for long collects its earlier children here, so that none stays a zombie.
    started.withLock { $0 = $0.filter { waitpid($0, nil, WNOHANG) == 0 } + [id] }
  }

  /// For a process that was handed a lock. A daemon that git leaves behind, such as an SSH master, would hold it for ever.
  package static func keepLockToItself() { transit_close_at_exec(handedOver) }

  /// For the started process: closes what else it inherited, and takes over the lock.
  ///
  /// - Parameter seconds: After this the process is asked to stop, and soon after that it is killed.
  package static func begin(endingWithin seconds: UInt32) -> FileLock {
    let listed = (try? Folder.entries(at: "/dev/fd/.").compactMap { Int32($0.name) }) ?? []
    for number in listed.isEmpty ? Array(0..<1024) : listed where number > handedOver { close(number) }
    keepLockToItself()
    _ = chdir("/")
    signal(SIGALRM) { _ in
      signal(SIGALRM, SIG_DFL)
      alarm(10)
      kill(getpid(), SIGTERM)
    }
    alarm(seconds)
    return FileLock(adopting: Descriptor(handedOver, name: "lock"))
  }
}
