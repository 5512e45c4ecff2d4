import TransitCore
import TransitGit

/// Which remote keeps the board. In a fork it is the original, which the remote `upstream` names.
///
/// That name alone proves nothing: a project can have an upstream that does not use Transit.
extension SharedBoardRemote {
  private static let original = "upstream"

  /// The remote as far as the clone knows; nil if it has none.
  init?(of store: StoreRepository) throws {
    if let upstream = try Self.upstream(of: store), try upstream.branch.tip() != nil || upstream.wasLastSeen {
      self = upstream
      return
    }
    guard let name = try store.settings.remote(preferring: nil) else { return nil }
    try self.init(name, of: store)
  }

  /// The remote, after asking an `upstream` that may have a board which the clone has not fetched.
  ///
  /// One that shows no sign of Transit is asked only once. If it cannot be asked, `onFailure` is told.
  static func asking(for store: StoreRepository, onFailure: (TransportError) -> Void) throws -> SharedBoardRemote? {
    guard !store.surroundings.isOffline, let upstream = try upstream(of: store), try upstream.branch.tip() == nil,
      try !upstream.wasLastSeen
    else { return try SharedBoardRemote(of: store) }
    let state = RefreshState(of: try store.git.layout)
    if try state.askedUpstream != upstream.address || upstream.counter.tip() != nil {
      do {
        _ = try upstream.fetch()
        state.askedUpstream = upstream.address
      } catch let error as TransportError {
        onFailure(error)
      }
    }
    return try SharedBoardRemote(of: store)
  }

  /// The remote that a store's board belongs on: `upstream` if that has the board, the counter or the store.
  static func forSharing(_ store: StoreRepository) throws -> SharedBoardRemote? {
    guard let upstream = try upstream(of: store) else { return try SharedBoardRemote(of: store) }
    if store.surroundings.isOffline { return upstream }
    do {
      return try upstream.usesTransit(onBranch: store.branch, in: store) ? upstream : SharedBoardRemote(of: store)
    } catch let error as TransportError {
      throw TransitError(
        .syncFailed,
        advising: "\(error.description.sentence) In a fork the board belongs there, so try again later. "
          + "If the tasks are not the original's, \(step: .configure, "remote", "NAME")")
    }
  }

  /// Nil if there is no such remote, or `transit.remote` names another.
  private static func upstream(of store: StoreRepository) throws -> SharedBoardRemote? {
    guard try store.git.config.remotes.contains(original), try store.settings.remote(preferring: original) == original
    else { return nil }
    return try SharedBoardRemote(original, of: store)
  }

  private var counter: RemoteBranch { get throws { try transport.branch(Counter.branch) } }

  private func usesTransit(onBranch name: String?, in store: StoreRepository) throws -> Bool {
    if try fetch() != nil || transport.fetch(Counter.branch) != nil { return true }
    return try Snapshot(of: name.flatMap(transport.fetch), in: store.objects).store != nil
  }
}
