import Synchronization
import TransitCore

/// The warnings about a store's state that its calls have given. One command makes several calls, and says each once.
final class RecentWarnings: Sendable {
  private let given = Mutex<[Message: Timestamp]>([:])

  /// Whether a warning has been given in the past minute.
  func has(_ warning: Message, at now: Timestamp) -> Bool {
    given.withLock { $0[warning].map { ($0..<$0.adding(seconds: 60)).contains(now) } ?? false }
  }

  /// Whether a warning has not been given in the past minute. Once asked, it counts as given.
  func isDue(_ warning: Message, at now: Timestamp) -> Bool {
    given.withLock { given in
      given = given.filter { ($0.value..<$0.value.adding(seconds: 60)).contains(now) }
      guard given[warning] == nil else { return false }
      given[warning] = now
      return true
    }
  }
}
