import TransitCore
import TransitGit
import TransitStorage
import TransitSystem
import TransitWriting

/// Starts a shared board: an empty one, or one with the store that is beside the code.
///
/// Each step is whole or absent, and is skipped if it has been done, so a run that was killed can be repeated.
package struct Sharer {
  private let code: Writer
  private let folder: BoardFolder

  /// - Parameter code: The user's working tree.
  package init(_ code: Writer) throws {
    self.code = code
    folder = BoardFolder(in: try code.store.git.layout, surroundings: code.store.surroundings)
  }

  private var store: StoreRepository { code.store }

  /// Starts an empty board in the clone. It is not published.
  package func startEmpty() throws -> StoreLocation {
    let objects = try store.objects
    if let remote = try BoardRemote(of: store), let tip = try remote.branch.tip(),
      try remote.content(of: tip) == .foreign
    {
      throw remote.foreignError
    }
    let files = [StorePath.attributes: StoreFormat.attributes(), StorePath.config: StoreFormat.config()]
    let tree = try objects.writeTree(from: nil, changing: files.mapValues { .file(try objects.write(.blob, $0.bytes)) })
    try folder.create(at: commit(tree, on: nil, saying: "start a shared board with Transit"), isPublished: false)
    return folder.location
  }

  /// Refuses unless the default branch is checked out, with all that the remote has and no uncommitted task edits.
  package func verifyBranch(for verb: String) throws {
    let repository = try store.git
    try code.refuseIfBusy()
    let branch = try store.branch
    if let main = try repository.defaultBranchName() ?? (branch == nil ? "main" : nil), branch != main {
      throw TransitError(.needsGit, advising: "To \(verb) the board, be on the default branch. \(git: "switch", main)")
    }
    guard try store.pendingPaths().isEmpty else {
      throw TransitError(
        .needsGit,
        advising: "This branch has uncommitted edits in .transit. First \(git: "commit", "--", StorePath.root)")
    }
    guard let remote = try BoardRemote(of: store), let branch else { return }
    guard !store.surroundings.isOffline else {
      throw TransitError(.syncFailed, advising: "To \(verb) the board needs the network. \(step: .goOnline)")
    }
    guard let tip = try remote.transport.fetch(branch), let head = try repository.objects.resolve("HEAD"),
      try !repository.isAncestor(tip, of: head)
    else { return }
    throw TransitError(
      .needsGit, advising: "\(branch) is behind \(remote.transport.remote.title). First \(git: "pull")")
  }

  /// Makes the board from the code's history and publishes it, unless the remote has one. Then the clone joins it.
  package func publishCopy() throws {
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
    let remote = try BoardRemote(of: store)
    for _ in 0..<5 {
      let tip = try remote?.fetch()
      if let remote, let tip, case let content = try remote.content(of: tip), content != .unshared {
        guard content == .board else { throw remote.foreignError }
        return try folder.create(at: tip, isPublished: true)
      }
      let board = try copy(of: head, on: tip, remote: remote)
      try code.monitor.checkpoint("history-copied")
      let canPublish = try tip != nil || remote?.transport.hasBranches() == true
      if canPublish, try remote?.push(board) != nil { continue }
      try code.monitor.checkpoint("pushed")
      return try folder.create(at: board, isPublished: canPublish)
    }
    throw TransitError(
      .syncFailed, advising: "The remote kept turning down \(SharedBoard.branch). \(step: .share) again.")
  }

  /// Replaces the store on the code branch with the marker, and says whether there was one.
  package func leaveMarker() throws -> Bool {
    try code.withFiles(committing: true) { files in
      let objects = try store.objects
      let tree = try Snapshot(of: objects.resolve("HEAD"), in: objects).store
      guard try objects.role(of: tree) == .store else { return false }
      let changes = try objects.storeChanges(from: nil, to: tree).filter { $0.new?.isFile == true }.map {
        FileChange(
          path: $0.path, old: try Files.read(store.location.absolute($0.path)),
          new: $0.path == StorePath.config ? SharedBoard.marker.bytes : nil)
      }
      try files.apply(changes, message: CommitMessage("move the tasks to the branch \(SharedBoard.branch)"))
      return true
    }
  }

  /// A board that was unshared has its history already, and gets one commit.
  private func copy(of head: ObjectID, on unshared: ObjectID?, remote: BoardRemote?) throws -> ObjectID {
    let objects = try store.objects
    let parent = try unshared ?? HistoryCopy(of: head, in: store, monitor: code.monitor).tip
    let root = try Snapshot(store: Snapshot(of: head, in: objects).store, code: nil).writeRoot(in: objects)
    // Other clones know the remote's tip even if this branch's own commits are squashed on their way there.
    let published = try store.branch.flatMap { try remote?.transport.branch($0).tip() }
    var notes: [String: Tree.Item?] = [:]
    for note in [head, published ?? head].map({ Absorber.note(of: $0) }) {
      notes[note.path] = .file(try objects.write(.blob, note.bytes))
    }
    return try commit(objects.writeTree(from: root, changing: notes), on: parent, saying: "share the board")
  }

  private func commit(_ tree: ObjectID, on parent: ObjectID?, saying subject: String) throws -> ObjectID {
    let message = CommitMessage(subject + CommitMessage.skipCI).text(prefix: try store.settings[.commitPrefix])
    return try store.git.writeCommit(tree: tree, parents: parent.map { [$0] } ?? [], message: message)
  }
}
