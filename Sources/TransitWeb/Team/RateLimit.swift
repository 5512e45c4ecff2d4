import Synchronization
import TransitSystem

/// Lets each of many do a thing some times at once, and then at a steady pace.
final class RateLimit: Sendable {
  private let burst: Int
  private let pause: Duration
  /// When each would have its whole burst again.
  private let rested = Mutex<[String: Duration]>([:])

  init(burst: Int, thenEvery pause: Duration) { (self.burst, self.pause) = (burst, pause) }

  /// Takes a turn, and says whether there was one.
  func take(for key: String, at now: Duration = Waiting.uptime) -> Bool {
    rested.withLock { rested in
      let next = max(rested[key] ?? now, now) + pause
      guard next - now <= pause * burst else { return false }
      if rested[key] == nil { rested = rested.filter { $0.value > now } }
      rested[key] = next
      return true
    }
  }

  /// Takes back a turn that was not misused.
  func giveBack(for key: String) { rested.withLock { $0[key]? -= pause } }
}
