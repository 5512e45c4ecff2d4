import TransitSystem

/// When the board next fetches, and when it next reads the store.
struct BoardSchedule {
  /// Time alone takes ended tasks off the board, so it is read this often even if nothing changes.
  private static let ageingInterval = Duration.seconds(60)
  /// How long a reload waits for the rest of a burst of changes.
  private static let settlingTime = Duration.milliseconds(80)
  /// How often a store is read if its folders cannot be watched.
  private static let pollingInterval = Duration.milliseconds(800)

  /// Whether a reload is waiting for its time.
  private(set) var isStale = false
  private var nextFetch: Duration
  private var nextAgeing = Waiting.uptime + ageingInterval
  private var nextLoad = Waiting.uptime

  init(fetchingIn interval: Duration) { nextFetch = Waiting.uptime + interval }

  /// How long it is until something is due.
  func idleTime(isWatching: Bool) -> Duration {
    let nextTurn = min(nextFetch, nextAgeing)
    return (isStale || !isWatching ? min(nextLoad, nextTurn) : nextTurn) - Waiting.uptime
  }

  mutating func noteChangedFiles() {
    isStale = true
    nextLoad = Waiting.uptime + Self.settlingTime
  }

  /// Whether to fetch now. If so, the fetch after that is planned.
  mutating func takeFetch(nextIn interval: @autoclosure () -> Duration) -> Bool {
    guard Waiting.uptime >= nextFetch else { return false }
    nextFetch = Waiting.uptime + interval()
    return true
  }

  /// Whether to read the store now. If so, the board counts as fresh.
  mutating func takeLoad(isWatching: Bool) -> Bool {
    if Waiting.uptime >= nextAgeing {
      nextAgeing = Waiting.uptime + Self.ageingInterval
      isStale = true
    }
    guard isStale || !isWatching, Waiting.uptime >= nextLoad else { return false }
    isStale = false
    nextLoad = Waiting.uptime + Self.pollingInterval
    return true
  }
}
