import TransitCore
import TransitGit

/// Which remote keeps the board. A board stays where it is, and a new one goes where `git push` goes.
///
/// A fork also has a copy of the original's board. The remote `upstream` then comes first, if it has that same board.
extension SharedBoardRemote {
  private static let original = "upstream"

  /// The remote as far as the clone knows; nil if it has none.
  init?(of store: StoreRepository) throws {
    if let upstream = try Self.upstream(of: store), try upstream.wasLastSeen || upstream.hasBoard(of: store) {
      self = upstream
      return
    }
    guard let usual = try store.settings.remote(preferring: nil) else { return nil }
    let branch = (store.location.host ?? store.location.layout)?.branchHint ?? "HEAD"
    let outlet = try store.settings.pushRemote(ofBranch: branch) ?? usual
    let others = try store.settings[.remote]?.nonEmpty == nil ? store.git.config.remotes.filter { $0 != outlet } : []
    let all = try ([outlet] + others).map { try SharedBoardRemote($0, of: store) }
    self =
      try others.isEmpty
      ? all[0]
      : all.first { try $0.wasLastSeen } ?? all.first {
        try $0.transport.remote.name == usual && $0.hasBoard(of: store)
      } ?? all[0]
  }

  /// Whether it is known to have a board, and that is no other than the clone's.
  private func hasBoard(of store: StoreRepository) throws -> Bool {
    guard let tip = try branch.tip() else { return false }
    return try store.objects.resolve(SharedBoard.ref).map { try !store.git.mergeBases($0, [tip]).isEmpty } ?? true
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

  /// Nil if there is no such remote, or `transit.remote` names another.
  private static func upstream(of store: StoreRepository) throws -> SharedBoardRemote? {
    guard try store.git.config.remotes.contains(original), try store.settings.remote(preferring: original) == original
    else { return nil }
    return try SharedBoardRemote(original, of: store)
  }

  private var counter: RemoteBranch { get throws { try transport.branch(Counter.branch) } }
}
