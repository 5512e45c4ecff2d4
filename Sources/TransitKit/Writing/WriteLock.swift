import Synchronization
import TransitCore
import TransitGit
import TransitSystem

/// The lock that every Transit writer of a clone takes.
enum WriteLock {
  /// The thread of this process that holds each lock.
  private static let holders = Mutex<[String: Int]>([:])

  static func path(in layout: RepositoryLayout) -> String { layout.sharedFolder + "/writer" }

  static func refuseIfHeldByThisThread(in layout: RepositoryLayout) throws {
    guard holders.withLock({ $0[path(in: layout)] }) == Host.threadID else { return }
    throw TransitError(
      .repositoryBusy,
      "A write was started inside another write to the same repository, and would wait for it for ever. "
        + "Make the change through the transaction that the outer write gives you.")
  }

  static func holding<Value>(in layout: RepositoryLayout, _ body: (FileLock) throws -> Value) throws -> Value {
    try refuseIfHeldByThisThread(in: layout)
    guard layout.isWritable else { throw TransitError.sandboxed("change the repository") }
    let path = path(in: layout)
    guard let lock = try FileLock(path, patience: .seconds(120)) else {
      let holder = holders.withLock { $0[path] } == nil ? "Another Transit command" : "Another thread of this program"
      throw TransitError(.repositoryBusy, "\(holder) has been writing for two minutes. Let it end, and try again.")
    }
    return try Interruption.deferred {
      try lock.holding {
        holders.withLock { $0[path] = Host.threadID }
        defer { holders.withLock { $0[path] = nil } }
        return try body(lock)
      }
    }
  }
}
