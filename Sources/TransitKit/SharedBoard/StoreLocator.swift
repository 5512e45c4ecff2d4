import Synchronization
import TransitCore
import TransitGit

/// Finds the store that a folder's repository uses: its shared board if it has one, and else the one beside the code.
///
/// In the usual cases it starts neither git nor libgit2.
struct StoreLocator {
  struct Found: Sendable {
    let location: StoreLocation
    /// Keeps the files of a board that could not be written into the git directory.
    var lease: TemporaryFolder?
    /// The commit at which the clone has just got its copy of the board, until a sync has reported that.
    var joined: Joining?

    init(_ location: StoreLocation) { self.location = location }
  }

  final class Joining: Sendable {
    let commit: Mutex<ObjectID?>

    init(at commit: ObjectID) { self.commit = Mutex(commit) }
  }

  private final class Search { var hasFailed = false }

  private let search = Search()
  private let surroundings: Surroundings
  private let monitor: Monitor

  init(in surroundings: Surroundings, monitor: Monitor) {
    self.surroundings = surroundings
    self.monitor = monitor
  }

  /// Nil if there is none, as far as the clone knows without the network. A marker alone is reason enough to fetch.
  func store(around path: String) throws -> Found? {
    let own = try surroundings.finder.store(around: path)
    guard let layout = try own.map(\.layout) ?? surroundings.finder.repository(around: path) else {
      return own.map(Found.init)
    }
    let host = Self.host(of: layout)
    let role = host == layout ? try own?.role() : nil
    let beside = role == .marker ? nil : own.flatMap { host == layout ? Found($0) : nil }
    let folder = SharedBoardFolder(in: host, surroundings: surroundings)
    if folder.exists, try isUsable(folder) {
      let isClosed = try beside.map { try folder.isClosed(for: $0.location) } ?? false
      if !isClosed || RefreshState(of: host).move == .unsharing { return Found(folder.location) }
    }
    guard let beside else {
      return try join(folder, fetching: role == .marker) ?? missingBoard(in: host, isMarked: role == .marker)
    }
    do {
      return try joinIfNewlyShared(folder) ?? beside
    } catch let error as TransitError where error.code == .syncFailed {
      // With no remote to choose, there is no board to choose either.
      return beside
    }
  }

  /// Asks the remote for a board, and joins it. Nil if it has none, or the network may not be used.
  func fetchedStore(around path: String) throws -> Found? {
    try surroundings.finder.repository(around: path).flatMap {
      try join(SharedBoardFolder(in: Self.host(of: $0), surroundings: surroundings), fetching: true)
    }
  }

  /// Beside a store, joins a board that a fetch has brought, if the store has been shared.
  func fetchedBoard(beside code: StoreRepository) throws -> Found? {
    guard let layout = code.location.layout, layout.isWritable,
      try (try? SharedBoardRemote(of: code))?.branch.tip() != nil
    else { return nil }
    return try join(SharedBoardFolder(in: layout, surroundings: surroundings), fetching: false, onlyIfLive: true)
  }

  /// Beside a store, asks the remote whether that has been shared, and joins the board if so.
  ///
  /// Nothing on the code branch shows it while the marker waits in a pull request. A remote that cannot be chosen or
  /// reached counts as having no board: whatever needs that remote next says what is wrong with it.
  func newlySharedStore(beside code: StoreRepository) throws -> Found? {
    guard let layout = code.location.layout, layout.isWritable, !surroundings.isOffline else { return nil }
    do {
      guard try SharedBoardRemote.asking(for: code, onFailure: { _ in })?.fetch() != nil else { return nil }
      return try join(SharedBoardFolder(in: layout, surroundings: surroundings), fetching: false, onlyIfLive: true)
    } catch is TransportError {
      return nil
    } catch let error as TransitError where error.code == .syncFailed {
      return nil
    }
  }

  /// Says why there is no store, and which branch has one if any does.
  func missingStore(at path: String) -> TransitError {
    let usual = surroundings.finder.missingStore(at: path)
    guard usual.remedies.contains(where: { $0.action == .createStore }),
      let layout = try? surroundings.finder.repository(around: path)
    else { return usual }
    guard let branch = try? branchWithStore(in: layout) else {
      guard let advice = try? adviceIfUnasked(in: layout), (try? followsEveryBranch(layout)) == false else {
        return usual
      }
      return TransitError(
        .notAStore,
        advising:
          "This clone has no tasks, but it has only some of the remote's branches, and the remote may have a shared board. \(advice)"
      )
    }
    return TransitError(
      .notAStore,
      advising: "This branch has no Transit store, but \(branch.printable) has. To see its tasks, switch to it. "
        + "To have them here, \(git: "merge", branch)")
  }

  /// What lets Transit ask the remote for a board; nil if it has asked, or there is no remote.
  private func adviceIfUnasked(in layout: RepositoryLayout) throws -> Message? {
    let code = StoreRepository(StoreLocation(layout), in: surroundings)
    guard let remote = try code.settings.remote(preferring: nil) else { return nil }
    if surroundings.isOffline { return "To look for it, \(step: .goOnline)" }
    if search.hasFailed { return "Try again when the remote can be reached." }
    guard try !code.settings.syncs || !layout.isWritable else { return nil }
    return "To fetch it, \(git: "fetch", remote, "\(SharedBoard.branch):refs/remotes/\(remote)/\(SharedBoard.branch)")"
  }

  private func followsEveryBranch(_ layout: RepositoryLayout) throws -> Bool {
    let config = try surroundings.open(layout).config
    return config.remotes.contains { config.all("remote.\($0).fetch").contains { $0.contains("refs/heads/*") } }
  }

  /// A branch that has a store beside its code: the default one if it does, and else the newest.
  func branchWithStore(in layout: RepositoryLayout) throws -> String? {
    let repository = try StoreRepository(StoreLocation(layout), in: surroundings).git
    let main = try repository.defaultBranchName() == nil ? [] : repository.defaultBranchTips().reversed()
    let others = try repository.branchTips().filter { !$0.name.hasSuffix("/" + SharedBoard.branch) }.prefix(200)
    return try (main + others).first {
      try repository.objects.role(of: Snapshot(of: $0.id, in: repository.objects).store) != nil
    }?.name.shortRefName
  }

  /// Someone who works inside the board's own folder still has the clone's code around them.
  private static func host(of layout: RepositoryLayout) -> RepositoryLayout {
    guard layout.workTree.parentPath == SharedBoardFolder.usualPath(in: layout) else { return layout }
    return layout.worktrees.dropFirst().first ?? layout
  }

  /// Mends the folder, unless its ref is gone too. Then joining again does.
  private func isUsable(_ folder: SharedBoardFolder) throws -> Bool {
    do {
      try folder.restoreIfNeeded()
      return true
    } catch {
      let objects = try StoreRepository(StoreLocation(folder.host), in: surroundings).objects
      guard try objects.resolve(SharedBoard.ref) == nil || !folder.host.isWritable else { throw error }
      return false
    }
  }

  private func missingBoard(in layout: RepositoryLayout, isMarked: Bool) throws -> Found? {
    guard isMarked else { return nil }
    let advice =
      try adviceIfUnasked(in: layout)
      ?? "In a fork, add the original as the remote \"upstream\". If the remote has lost it, \(step: .restoreBoard) in a clone that has it."
    throw TransitError(
      .notAStore,
      advising:
        "This repository's tasks are on the branch \(SharedBoard.branch), which this clone does not have. \(advice)")
  }

  /// Beside a store, the refs are asked only when their files have changed.
  private func joinIfNewlyShared(_ folder: SharedBoardFolder) throws -> Found? {
    let traces = RefTraces(of: SharedBoard.ref, orRemoteBranch: SharedBoard.branch, in: folder.host)
    let state = RefreshState(of: folder.host)
    guard !traces.files.isEmpty, !state.hasPassedOver(traces) else { return nil }
    if try traces.mayExist(), let found = try join(folder, fetching: false, onlyIfLive: true) { return found }
    state.passOver(traces)
    return nil
  }

  private func join(_ folder: SharedBoardFolder, fetching: Bool, onlyIfLive: Bool = false) throws -> Found? {
    let code = StoreRepository(StoreLocation(folder.host), in: surroundings)
    let objects = try code.objects
    let own = try objects.resolve(SharedBoard.ref)
    if let own, try !onlyIfLive || isLive(own, beside: code) {
      return try open(folder, at: own, named: SharedBoard.ref, heldBy: nil)
    }
    guard try !code.git.config.remotes.isEmpty, let (remote, tip) = try remoteTip(of: code, fetching: fetching) else {
      return nil
    }
    let content = try remote.content(of: tip)
    guard content != .foreign, try !onlyIfLive || isLive(tip, beside: code) else { return nil }
    let isTracked = try remote.branch.trackingRef.flatMap(objects.resolve) == tip
    let name = isTracked ? remote.branch.trackingRef ?? "" : remote.branch.fetchedRef
    let found = try open(folder, at: tip, named: name, heldBy: remote)
    if own != nil, found.lease == nil {
      // The board was unshared, and has been shared again.
      let writer = Writer(
        StoreRepository(found.location, in: surroundings), monitor: monitor, commits: true, driverProgram: nil)
      _ = try SharedBoardBranch(writer: writer, remote: remote, onLoss: .accept, seen: remote.seenTip()).follow(tip)
    }
    return found
  }

  /// Whether a commit of the board's branch is that of a board which has not been unshared.
  private func isLive(_ commit: ObjectID, beside code: StoreRepository) throws -> Bool {
    let objects = try code.objects
    guard try objects.role(of: Snapshot(of: commit, in: objects).store) == .store else { return false }
    return try !Closings(at: code.location).close(Closings(in: commit, of: objects))
  }

  private func remoteTip(of code: StoreRepository, fetching: Bool) throws -> (SharedBoardRemote, ObjectID)? {
    guard let usual = try SharedBoardRemote(of: code) else { return nil }
    if let tip = try usual.branch.tip() { return (usual, tip) }
    guard fetching, !surroundings.isOffline, try code.settings.syncs, code.location.layout?.isWritable == true else {
      return nil
    }
    var seen: Set<String> = []
    let names = try ["upstream", nil].compactMap(code.settings.remote(preferring:)) + [usual.transport.remote.name]
    for remote in try names.filter({ seen.insert($0).inserted }).map({ try SharedBoardRemote($0, of: code) }) {
      do {
        guard let tip = try remote.fetch() else { continue }
        RefreshState(of: try code.git.layout).noteRefresh(at: surroundings.now())
        return (remote, tip)
      } catch let error as TransportError {
        search.hasFailed = true
        monitor.warnOnce("Could not look for a shared board: \(error.description.sentence)")
      }
    }
    return nil
  }

  private func open(
    _ folder: SharedBoardFolder, at commit: ObjectID, named ref: String, heldBy remote: SharedBoardRemote?
  ) throws
    -> Found
  {
    guard folder.host.isWritable else {
      let copy = try folder.temporaryCopy(of: ref)
      var found = Found(copy.location)
      found.lease = copy.lease
      return found
    }
    let isNew = remote != nil && !folder.exists
    try folder.create(at: commit, heldBy: remote)
    var found = Found(folder.location)
    found.joined = isNew ? Joining(at: commit) : nil
    return found
  }
}
