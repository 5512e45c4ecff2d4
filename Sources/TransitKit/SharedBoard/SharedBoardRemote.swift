import TransitCore
import TransitGit
import TransitSystem

/// The branch `transit-tasks` of the remote that keeps the board.
struct SharedBoardRemote {
  /// What a commit of that branch turns out to be.
  enum Content { case board, unshared, foreign }

  let transport: Transport
  let branch: RemoteBranch
  /// A hash of its URL, which may hold a password.
  let address: String
  private let repository: Repository

  init(_ name: String, of store: StoreRepository) throws {
    repository = try store.git
    transport = Transport(repository, remote: Remote(name), timeout: try store.settings.timeout)
    branch = try transport.branch(SharedBoard.branch)
    address = String(Fingerprint.of(try repository.config.fetchURL(of: transport.remote).bytes), radix: 16)
  }

  private var state: RefreshState { RefreshState(of: repository.layout) }

  /// Whether this is where the clone's board was last known to be held.
  var wasLastSeen: Bool {
    get throws { try state.seenAt == address && repository.objects.resolve(SharedBoard.seenRef) != nil }
  }

  /// This remote's tip when the clone last held it. What another remote had says nothing of what this one has lost.
  func seenTip() throws -> ObjectID? {
    guard state.seenAt == nil || state.seenAt == address else { return nil }
    return try repository.objects.resolve(SharedBoard.seenRef)
  }

  /// The same for whichever remote the board was last on. Another name or URL can be the same repository, or a fork of it.
  func formerTip() throws -> ObjectID? { try repository.objects.resolve(SharedBoard.seenRef) }

  /// Notes that ``SharedBoard/seenRef`` speaks of this remote.
  func noteAsSeen() { if state.seenAt != address { state.seenAt = address } }

  /// When the user's own git last brought the branch, or else made the clone.
  var timeOfUsersFetch: Timestamp? {
    let layout = repository.layout
    let loose = branch.trackingRef.flatMap { Files.status(layout.file(of: $0)) }
    let packed = ["packed-refs", "refs/remotes/\(transport.remote.name)/HEAD"].compactMap {
      Files.status(layout.file(of: $0))
    }
    return (loose.map { [$0] } ?? packed).map(\.modified).min().map { Timestamp(milliseconds: $0 / 1_000_000) }
  }

  /// The remote's tip; nil if it has no such branch.
  func fetch() throws -> ObjectID? { try transport.fetch(SharedBoard.branch) }

  /// A branch of that name is a board only if it holds a store and nothing else.
  func content(of tip: ObjectID) throws -> Content {
    let objects = try repository.objects
    var snapshot = try Snapshot(of: tip, in: objects)
    snapshot.code?[BuildSwitch.path] = nil
    guard snapshot.code?.items.isEmpty == true, let store = snapshot.store else { return .foreign }
    try transport.fetchMissingFiles(of: store)
    switch try objects.role(of: store) {
    case .store: return .board
    case .unshared: return .unshared
    case .marker, nil: return .foreign
    }
  }

  var foreignError: TransitError {
    TransitError(
      .syncFailed,
      advising: "\(branch.title) holds something other than a Transit board, so Transit leaves it alone. "
        + "Rename that branch, or revert the commit that put other files on it, then \(step: .sync).")
  }

  /// Pushes a commit to every place that the remote's pushes go. Returns the reason if the first has moved on.
  ///
  /// - Parameter tip: The remote's tip that the commit builds on; nil if it had no board.
  func push(_ commit: ObjectID, onto tip: ObjectID?) throws -> String? {
    let config = try repository.config
    for (index, place) in try transport.pushDestinations().enumerated() {
      let isFetched =
        RepositoryAddress(config.fetchURL(of: place.remote)) == RepositoryAddress(config.fetchURL(of: transport.remote))
      let outcome = try place.push(commit, to: SharedBoard.branch, expecting: isFetched ? tip : nil)
      guard case .lostRace(let reason) = outcome else { continue }
      if index == 0 { return reason }
      throw TransportError(
        kind: .refused, description: "\(place.remote.title) has other commits on \(SharedBoard.branch): \(reason)")
    }
    // A push URL can lead to another repository than the one that everyone reads.
    let isThere =
      try config.pushesWhereItFetches(transport.remote)
      || fetch().map { try repository.isAncestor(commit, of: $0) } == true
    guard isThere else {
      throw TransportError(
        kind: .refused,
        description: "\(transport.remote.title) pushes to another repository than the one that it is fetched from")
    }
    try noteHeld(commit)
    return nil
  }

  /// Puts another history in the place of the remote's, if that is still at a tip. Returns the reason if it has moved on.
  func replace(_ tip: ObjectID, with commit: ObjectID) throws -> String? {
    var ref = Ref(name: "refs/heads/" + SharedBoard.branch, id: commit, expecting: tip)
    ref.replacesExpected = true
    for (index, place) in try transport.pushDestinations().enumerated() {
      do {
        guard case .lostRace(let reason) = try place.push([ref]) else { continue }
        if index == 0 { return reason }
        throw TransportError(
          kind: .refused, description: "\(place.remote.title) has other commits on \(SharedBoard.branch): \(reason)")
      } catch let error as TransportError where error.kind == .refused {
        throw TransitError(
          .syncFailed,
          "\(error.description.sentence) It still has the secret. Allow forced pushes to \(SharedBoard.branch) there for a moment, and try again."
        )
      }
    }
    return nil
  }

  /// Notes that the remote has a commit which the clone's board holds.
  func noteHeld(_ commit: ObjectID) throws {
    if try repository.objects.resolve(SharedBoard.seenRef) != commit {
      try repository.setRef(SharedBoard.seenRef, to: commit, reason: "transit: sync")
    }
    noteAsSeen()
    try branch.follow(commit)
  }
}
