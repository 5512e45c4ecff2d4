import TransitCore
import TransitGit
import TransitSystem

/// Starts a shared board: an empty one, or one with the store that is beside the code.
///
/// Each step is whole or absent, and is skipped if it has been done, so a run that was killed can be repeated.
struct Sharer {
  private let code: Writer
  private let folder: SharedBoardFolder

  /// - Parameter code: The user's working tree.
  init(_ code: Writer) throws {
    self.code = code
    folder = SharedBoardFolder(in: try code.store.git.layout, surroundings: code.store.surroundings)
  }

  private var store: StoreRepository { code.store }

  /// Starts an empty board in the clone. It is not published.
  func startEmpty() throws -> StoreLocation {
    let objects = try store.objects
    if let remote = try SharedBoardRemote(of: store), let tip = try remote.branch.tip(),
      try remote.content(of: tip) == .foreign
    {
      throw remote.foreignError
    }
    let files = [StorePath.attributes: StoreFormat.attributes(), StorePath.config: StoreFormat.config()]
    let tree = try objects.writeTree(from: nil, changing: files.mapValues { .file(try objects.write(.blob, $0.bytes)) })
    try folder.create(at: commit(tree, on: nil, saying: "start a shared board with Transit"), heldBy: nil)
    return folder.location
  }

  /// Refuses unless the default branch is checked out, with all that the remote has and no uncommitted edits in `.transit`.
  func verifyBranch(for verb: String) throws {
    let repository = try store.git
    try code.refuseIfBusy()
    let isJujutsu = try store.isKeptByJujutsu
    let names = try repository.currentBranchNames()
    let branch = try names.first { try $0 == repository.defaultBranchName() } ?? names.first
    if let main = try repository.defaultBranchName() ?? (branch == nil ? "main" : nil), branch != main {
      let step: Message = isJujutsu ? "\(step: .runJujutsu, "new", main)" : "\(git: "switch", main)"
      throw TransitError(.needsGit, advising: "To \(verb) the board, be on the default branch. \(step)")
    }
    guard try !hasUncommittedEdits() else { throw try uncommittedError }
    guard let remote = try SharedBoardRemote.asking(for: store, onFailure: { _ in }), let branch else { return }
    guard !store.surroundings.isOffline else {
      throw TransitError(.syncFailed, advising: "To \(verb) the board needs the network. \(step: .goOnline)")
    }
    guard let tip = try remote.transport.fetch(branch), let head = try repository.objects.resolve("HEAD"),
      try !repository.isAncestor(tip, of: head)
    else { return }
    let name = remote.transport.remote.name
    let source = try store.settings.remote(ofBranch: branch) == name ? [] : [name, branch]
    let step: Message =
      isJujutsu
      ? "\(step: .runJujutsu, "git", "fetch"), and \(step: .runJujutsu, "new", branch)" : "\(git: ["pull"] + source)"
    throw TransitError(.needsGit, advising: "\(branch) is behind \(remote.transport.remote.title). First \(step)")
  }

  /// Refuses where the caller has turned commits off.
  func verifyCommitsAreAllowed(for verb: String) throws {
    guard code.commits == false else { return }
    throw TransitError.invalid(
      "Transit must make and publish commits to \(verb) the board. To go ahead, \(step: .allowCommit)")
  }

  private var uncommittedError: TransitError {
    get throws {
      let step: Message =
        try store.isKeptByJujutsu ? "\(step: .runJujutsu, "commit")" : "\(git: "commit", "--", StorePath.root)"
      return TransitError(.needsGit, advising: "This branch has uncommitted edits in .transit. First \(step)")
    }
  }

  /// The user's own files count once they are committed, since those move too.
  private func hasUncommittedEdits() throws -> Bool {
    let objects = try store.objects
    let root = try objects.root(of: objects.resolve("HEAD"))
    return try store.git.changedPaths(under: StorePath.root).contains {
      try StorePath.isOwn($0) || objects.item(at: $0, in: root) != nil
    }
  }

  /// Makes the board from the code's history and publishes it, unless the remote has one. Then the clone joins it.
  func publishCopy() throws {
    let repository = try store.git
    guard let head = try repository.objects.resolve("HEAD"), try Snapshot(of: head, in: repository.objects).store != nil
    else {
      throw TransitError(.needsGit, advising: "The store has not been committed. First \(step: .commitPending)")
    }
    if try repository.isCutShort(head) {
      throw TransitError(
        .needsGit, advising: "This shallow clone lacks some of the tasks' history. First \(git: "fetch", "--unshallow")"
      )
    }
    let remote = try SharedBoardRemote.asking(for: store, onFailure: { _ in })
    let refusal = { (_: String) in
      TransitError(.syncFailed, advising: "The remote kept turning down \(SharedBoard.branch). \(step: .share) again.")
    }
    return try OptimisticPush.run(for: .seconds(60), orThrow: refusal) { _ in
      let tip = try remote?.fetch()
      if let remote, let tip, case let content = try remote.content(of: tip), content != .unshared {
        guard content == .board else { throw remote.foreignError }
        let isClosed = try Closings(at: store.location).close(Closings(in: tip, of: repository.objects))
        if !isClosed { return .done(try folder.create(at: tip, heldBy: remote)) }
      }
      let board = try copy(of: head, on: tip, remote: remote)
      try code.monitor.checkpoint("history-copied")
      let canPublish = try tip != nil || remote?.transport.hasBranches() == true
      if canPublish, let reason = try push(board, to: remote, onto: tip) { return .lost(onto: tip, reason: reason) }
      try code.monitor.checkpoint("pushed")
      return .done(try folder.create(at: board, heldBy: canPublish ? remote : nil))
    }
  }

  /// Replaces the store on the code branch with the marker, and says whether there was one.
  func leaveMarker() throws -> Bool {
    try code.withFiles(committing: true) { files in
      let objects = try store.objects
      let tree = try Snapshot(of: objects.resolve("HEAD"), in: objects).store
      guard try objects.role(of: tree) == .store else { return false }
      let board = try objects.root(of: objects.resolve(SharedBoard.ref))
      let changes = try objects.storeChanges(from: nil, to: tree).compactMap { try removal(of: $0, movedTo: board) }
      try files.apply(changes, message: CommitMessage("move the tasks to the branch \(SharedBoard.branch)"))
      return true
    }
  }

  /// Nil for a file of the user's that stays, because the board does not have it as it is here.
  private func removal(of file: TreeChange, movedTo board: ObjectID?) throws -> FileChange? {
    guard let blob = file.new?.blob else { return nil }
    let objects = try store.objects
    let working = try Files.read(store.location.absolute(file.path))
    let committed = FileChange.withLineFeeds(try objects.read(.blob, blob))
    // Git can be told to overlook an edit, and one can have been made since the branch was verified.
    let isEdited = working.map { FileChange.withLineFeeds($0) != committed } ?? false
    if StorePath.isOwn(file.path) {
      if isEdited { throw try uncommittedError }
    } else if try isEdited || objects.item(at: file.path, in: board)?.blob != blob {
      code.monitor.warn(
        "\(file.path.printable) stays on this branch, because the board does not have it as it is here.")
      return nil
    }
    return FileChange(
      path: file.path, old: working, new: file.path == StorePath.config ? SharedBoard.marker.bytes : nil)
  }

  /// Returns the reason if the push lost a race.
  private func push(_ board: ObjectID, to remote: SharedBoardRemote?, onto tip: ObjectID?) throws -> String? {
    do {
      return try remote?.push(board, onto: tip)
    } catch let error as TransportError where error.kind == .refused {
      throw TransitError(
        .syncFailed,
        advising: "\(error.description.sentence) Nothing has changed. Someone who may push there must share the board. "
          + "To keep it on another remote, \(step: .configure, "remote", "NAME")")
    }
  }

  /// A board that was unshared has its history already, and gets one commit.
  private func copy(of head: ObjectID, on unshared: ObjectID?, remote: SharedBoardRemote?) throws -> ObjectID {
    let objects = try store.objects
    let parent = try unshared ?? HistoryCopy(of: head, in: store, monitor: code.monitor).tip
    let root = try Snapshot(store: Snapshot(of: head, in: objects).store, code: nil).writeRoot(in: objects)
    // Other clones know the remote's tip even if this branch's own commits are squashed on their way there.
    let published = try store.branch.flatMap { try remote?.transport.branch($0).tip() }
    var notes: [String: Tree.Item?] = [:]
    for commit in [head, published ?? head] { notes[TakeNote.path(for: commit)] = .file(try objects.write(.blob, [])) }
    return try commit(objects.writeTree(from: root, changing: notes), on: parent, saying: "share the board")
  }

  private func commit(_ tree: ObjectID, on parent: ObjectID?, saying subject: String) throws -> ObjectID {
    let message = CommitMessage(subject + CommitMessage.skipCI).text(prefix: try store.settings[.commitPrefix])
    return try store.git.writeCommit(
      tree: store.objects.startingNoBuild(tree), parents: parent.map { [$0] } ?? [], message: message)
  }
}
