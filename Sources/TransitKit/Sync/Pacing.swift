import TransitCore
import TransitGit
import TransitSystem

/// Says when to push, so that a forge sees few pushes and a user waits for few connections.
struct Pacing {
  private let store: StoreRepository
  private let state: RefreshState

  private static let secondsOfCaution = 60

  init(of store: StoreRepository) throws {
    self.store = store
    state = RefreshState(of: try store.git.layout)
  }

  /// How long publishing that nobody waits for should hold back, so that more changes go in one push.
  func pause() throws -> Duration {
    guard let elapsed = try store.git.timeSincePush else { return .zero }
    return max(.zero, try store.settings.pushInterval - max(.zero, elapsed))
  }

  /// Whether to push on the last known tip without fetching. That saves a connection, or costs one if someone else has written.
  func favoursPushingFirst(through transport: Transport) throws -> Bool {
    let rivalry = state["rival"].flatMap { Timestamp($0) }.map { $0...$0.adding(seconds: Self.secondsOfCaution) }
    return try rivalry?.contains(store.surroundings.now()) != true
      && store.git.config.pushesWhereItFetches(transport.remote)
  }

  /// Notes whether the latest contact found that someone else had written.
  func note(rival hasWritten: Bool) {
    state["rival"] = hasWritten ? store.surroundings.now().description : nil
  }

  /// A sync that brings nothing in ends the caution. One that does bring something only prolongs it.
  func note(_ arrival: Arrival) {
    if arrival.commits == 0 || state["rival"] != nil { note(rival: arrival.commits > 0) }
  }
}
