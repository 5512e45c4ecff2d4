import TransitCore
import TransitGit
import TransitSystem

/// Commits an outbox's entries to the store, in their order, each under its own author and time.
struct OutboxIntake {
  private let transactor: Transactor

  init(_ transactor: Transactor) { self.transactor = transactor }

  private var store: StoreRepository { transactor.context.store }
  private var code: CodeRepository { transactor.context.code }

  /// Takes the entries of the code's working tree, and returns what to say of those that stay there.
  ///
  /// An entry that git tracks goes with its branch. So checking out a pull request puts nothing on a shared board.
  ///
  /// - Parameters:
  ///   - isWriting: Whether the user is about to change the store. A read leaves a store beside the code as git has it.
  ///   - patience: How long to wait for another process that is taking them.
  ///   - isOwn: Whether an entry that git tracks is known to have been written in this working tree.
  func takeFromWorkingTree(isWriting: Bool, patience: Duration, isOwn: (String) -> Bool = { _ in false }) throws
    -> [Message]
  {
    guard let tree = code.layout, case let outbox = Outbox(in: tree), try !outbox.paths().isEmpty else { return [] }
    let left = try FileLock(tree.privateFolder + "/outbox-intake", patience: patience)?.holding {
      let tracked = Set(try code.git.trackedPaths(under: StorePath.outbox))
      let untaken = try outbox.paths(untakenBy: store.location)
      let due = try dueWithBranch(among: untaken.filter(tracked.contains), isWriting: isWriting).union(
        untaken.filter(isOwn))
      let left = try untaken.filter { !tracked.contains($0) || due.contains($0) }.compactMap { path -> Message? in
        do {
          guard let file = try outbox.file(at: path) else { return nil }
          let removal = code.isBesideStore ? FileChange(path: path, old: file.bytes, new: nil) : nil
          return try take(OutboxEntry(file), at: path, isFromBranch: tracked.contains(path), removal: removal)
        } catch let problem as FileProblem where problem.path == path {
          return "Skipped \(problem.placed(under: tree.workTree)). Mend the file, or delete it to drop that change."
        }
      }
      for path in try outbox.paths() where !tracked.contains(path) && store.location.hasTaken(path) {
        try outbox.remove(path)
      }
      try outbox.tidy()
      return left
    }
    return left ?? []
  }

  /// Takes the entries of a commit of the code, and returns how many were new to the store.
  func take(from commit: ObjectID) throws -> Int {
    let objects = try code.git.objects
    let files = try objects.outboxFiles(in: commit).filter { !store.location.hasTaken($0.path) }
    return try objects.outboxEntries(in: files, skip: transactor.monitor.report).count { path, entry in
      let left = try take(entry, at: path, isFromBranch: true, removal: nil)
      left.map(transactor.monitor.warnOnce)
      return left == nil
    }
  }

  private func dueWithBranch(among paths: [String], isWriting: Bool) throws -> Set<String> {
    guard !paths.isEmpty, !code.isBesideStore else { return isWriting ? Set(paths) : [] }
    guard let branch = try code.branch, try branch == code.git.defaultBranchName() else { return [] }
    return Set(try code.git.objects.outboxFiles(in: code.git.head()).map(\.path))
  }

  /// Returns what to say if the entry cannot be taken here.
  ///
  /// - Parameters:
  ///   - entry: What to take.
  ///   - path: Its file.
  ///   - isFromBranch: Whether it may come from another worktree, so that only its actor's name tells its holder.
  ///   - removal: The removal of its file, where the same commit can do that. Otherwise the store gets a receipt.
  private func take(_ entry: OutboxEntry, at path: String, isFromBranch: Bool, removal: FileChange?) throws -> Message?
  {
    var context = transactor.context
    context.origin = entry.origin
    if isFromBranch { context.origin?.isNamed = entry.origin.actor != nil }
    do {
      try Transactor(context, writer: transactor.writer, allocator: transactor.allocator).run { changes in
        guard !store.location.hasTaken(path) else { return }
        try changes.takeIn(entry)
        changes.otherFiles = [removal ?? Outbox.receipt(for: path)]
      }
      return nil
    } catch let missing as ChangeSet.MissingRecord {
      return
        "\(path.printable) changes \(missing.title), which is not here. It waits until that is. To drop the change, delete the file."
    }
  }
}
