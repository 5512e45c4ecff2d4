import Synchronization
import TransitCore
import TransitSystem

/// The claims that one MCP server has spoken for. Servers in one checkout share a name and a place, so this alone
/// tells them apart.
package final class ServerClaims: Sendable {
  private struct Key: Hashable {
    let task: RecordID
    let holder: String
  }

  private let locks = LifelongLocks()
  /// The date of each.
  private let held = Mutex<[Key: Timestamp]>([:])

  package init() {}

  /// Whether a claim is this server's. The first server to ask has it until that one ends.
  ///
  /// - Parameters:
  ///   - record: A claim under a name that the caller goes by.
  ///   - isMaking: Whether the server is making it. Otherwise it cannot be the successor of one that it had.
  ///   - file: The clone's file of locks.
  func take(_ record: ClaimRecord, isMaking: Bool, in file: String) -> Bool {
    held.withLock { held in
      let key = Key(task: record.task, holder: record.holder)
      guard isMaking || held[key] ?? record.since >= record.since else { return false }
      var fingerprint = Fingerprint()
      for word in [record.task.description, record.holder, record.since.description] { fingerprint.add(word) }
      guard locks.take(fingerprint.value, in: file) else { return false }
      held[key] = isMaking ? record.since : max(held[key] ?? record.since, record.since)
      return true
    }
  }

  func hasHeld(_ task: RecordID, as holder: String) -> Bool {
    held.withLock { $0[Key(task: task, holder: holder)] != nil }
  }

  func latestTask(of holder: String) -> RecordID? {
    held.withLock { $0.filter { $0.key.holder == holder }.max { $0.value < $1.value }?.key.task }
  }
}
