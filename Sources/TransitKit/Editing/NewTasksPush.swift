import TransitCore
import TransitGit
import TransitSystem

/// Takes new tasks to a shared board in the push that gets them their numbers. Both arrive, or neither does.
final class NewTasksPush {
  private let transactor: Transactor
  private let changes: ChangeSet
  private let board: FetchedBoard
  private let tip: ObjectID
  private var published: (commit: ObjectID, numbers: [RecordID: Int])?

  /// More are quicker to commit in the clone, and then the connection hardly counts.
  private static let mostTasks = 50

  /// Nil unless the write is to be published unasked, and is all that the remote lacks.
  init?(of changes: ChangeSet, committing: Bool?, with transactor: Transactor) throws {
    let store = transactor.context.store
    guard transactor.publishesUnasked, changes.newTasks.count <= Self.mostTasks,
      let board = try? FetchedBoard(of: transactor.writer),
      try committing ?? transactor.writer.commits ?? store.settings.commits,
      try board.remote.wasLastSeen, let tip = try board.remote.seenTip(),
      try store.objects.resolve(SharedBoard.ref) == tip,
      try Pacing(of: store).favoursPushingFirst(through: board.remote.transport), changes.isCurrent
    else { return nil }
    (self.transactor, self.changes, self.board, self.tip) = (transactor, changes, board, tip)
  }

  /// Pushes the board along with a commit of the counter, and says whether they have arrived. Nil if another remote has the board.
  func push(with counter: Ref, granting numbers: [RecordID: Int], through transport: Transport) throws -> Bool? {
    guard transport.remote == board.remote.transport.remote else { return nil }
    // If the push loses, the tasks get other numbers, and must not remember these.
    let unnumbered = changes.newTasks
    defer { for task in unnumbered { changes.tasks.put(task) } }
    try changes.assign(toNewTasks: numbers)
    guard let commit = try transactor.commit(changes, on: tip) else { return nil }
    let refs = [counter, Ref(name: "refs/heads/" + SharedBoard.branch, id: commit, expecting: tip)]
    do {
      if case .lostRace = try transport.push(refs, beforeFetch: true) {} else { published = (commit, numbers) }
    } catch let error as TransportError where error.kind == .refused {
      // The counter may still be open to a user who may not push to the board.
    } catch let error as TransportError where error.mayHaveArrived {
      // Otherwise the write would be committed and published a second time.
      guard let now = try? board.remote.fetch(), try transactor.context.store.git.isAncestor(commit, of: now) else {
        throw error
      }
      published = (commit, numbers)
    }
    if published == nil {
      try Pacing(of: transactor.context.store).note(rival: true)
    } else {
      transactor.monitor.pointOfNoReturn("tasks-pushed")
    }
    return published != nil
  }

  /// If the remote has the write, brings it into the clone. Says whether it had.
  func finish() throws -> Bool {
    guard let published else { return false }
    try changes.assign(toNewTasks: published.numbers)
    transactor.bringIn(published: published.commit, of: changes, on: board, warnings: try changes.warnings())
    return true
  }
}

extension Transactor {
  /// A write as a commit of the shared board, to which no ref moves until the remote has it.
  func commit(_ changes: ChangeSet, on head: ObjectID?) throws -> ObjectID? {
    let objects = try context.store.objects
    var items: [String: Tree.Item?] = [:]
    for change in try changes.fileChanges() {
      items[change.path] = .some(
        try change.new.map { .file(try objects.write(.blob, FileChange.committed($0, at: change.path))) })
    }
    guard !items.isEmpty else { return head }
    return try context.store.git.writeCommit(
      tree: objects.writeTree(from: objects.root(of: head), changing: items), parents: head.map { [$0] } ?? [],
      message: context.store.text(of: changes.commitMessage), author: changes.commitMessage.author)
  }

  func bringIn(published commit: ObjectID, of changes: ChangeSet, on board: FetchedBoard, warnings: [Message]) {
    do {
      try Cancellation.ignoring { try translatingErrors { try board.bringIn(commit) } }
    } catch {
      monitor.warn(
        "The change is published, but this clone does not show it yet. \(TransitError(wrapping: error).message)")
    }
    report(changes, warnings: warnings)
  }
}
