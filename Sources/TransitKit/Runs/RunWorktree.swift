import TransitCore
import TransitGit
import TransitSystem

/// The worktree in which a run's command works on one task. It outlasts the attempt only if it holds uncommitted work.
struct RunWorktree {
  let path: String
  /// The store of the working tree that the run was started in.
  let checkout: TaskStore

  /// The store as the command sees it.
  var store: TaskStore {
    get throws {
      var options = checkout.options
      // It could outlive the worktree.
      options.backgroundProgram = nil
      return try TaskStore(near: path, options: options)
    }
  }

  var hasOutbox: Bool {
    guard let layout = RepositoryLayout(workTree: path) else { return false }
    return (try? Outbox(in: layout).paths().isEmpty) != true
  }

  /// Keeps every other attempt out. Nil if one stays for longer than `patience`.
  func lock(patience: Duration) throws -> FileLock? {
    try FileLock(checkout.runsFolder() + "/locks/" + path.lastPathName, patience: patience)
  }

  /// Makes the worktree, unless an earlier attempt has left it, and has it show the claim.
  func prepare(for id: RecordID) throws {
    let task = try checkout.task(id)
    let isNew = try checkout.withParts { parts in
      let git = try parts.code.git
      guard !git.layout.worktrees.contains(where: { $0.workTree == path }) else { return false }
      let branch = try parts.code.branch(for: task)
      try changingWorktrees { try git.addWorktree(at: path, on: branch.name, creating: !branch.exists) }
      return !branch.exists
    }
    guard !isNew else { return }
    try takeOutbox()
    try store.takeTaskChanges(from: checkout)
  }

  /// Commits what the command wrote in a sandbox, also where it has been committed with the code.
  func takeOutbox() throws {
    guard hasOutbox else { return }
    let root = try checkout.codeRoot()
    try store.withParts(outbox: .leave) { parts in
      try OutboxIntake(parts.transactor)
        .takeFromWorkingTree(isWriting: true, patience: .seconds(60)) { !Files.exists(root + "/" + $0) }
        .forEach(parts.warnUnlessJustTold)
      Refresher(parts.transactor)?.noteWrite()
    }
    try checkout.withParts(outbox: .leave) { _ in }
  }

  /// Beside the code, brings the branch's task changes to the checkout, where the next claims and a sync find them.
  func bringTaskChangesBack() throws { try checkout.takeTaskChanges(from: store) }

  /// Beside the code, a command that resets or leaves its branch drops the claim's commit, and its own notes.
  func restoreTaskChanges(of task: RecordID, by actor: String) throws {
    guard checkout.isBesideCode else { return }
    let store = try store
    let claimed = try checkout.task(task).lastStatusChangeDate
    if (try? store.task(task).lastStatusChangeDate).map({ $0 < claimed }) ?? true {
      try store.takeTaskChanges(from: checkout)
    }
    try store.withParts { parts in
      let (git, objects) = (try parts.store.git, try parts.store.objects)
      guard let head = try git.head() else { return }
      let dropped = try git.parents(ofCommitsIn: git.formerHeads(), notIn: [head])
      let own = try dropped.keys.filter { try CommitMessage.actor(in: objects.commit($0).message) == actor }
      for tip in Set(own).subtracting(own.flatMap { dropped[$0] ?? [] }) {
        _ = try BranchMerge(writer: parts.writer, name: tip.description, transports: []).run()
      }
    }
  }

  /// Removes it, unless that would lose something.
  func removeIfClean() throws {
    guard let layout = RepositoryLayout(workTree: path) else { return }
    let isAtRest = try store.withParts(outbox: .leave) { parts in
      try parts.code.branch != nil && parts.code.git.operationInProgress() == nil
        && parts.code.git.overlookedFiles().allSatisfy { !Files.exists(path + "/" + $0.path) }
        && Outbox(in: layout).paths(untakenBy: parts.store.location).isEmpty
    }
    guard isAtRest else { return }
    try checkout.withParts(outbox: .leave) { parts in
      _ = try changingWorktrees { try parts.code.git.removeWorktree(at: path) }
    }
  }

  /// Git reads every worktree's files to add or remove one, and fails on those of one that is half made.
  private func changingWorktrees<Value>(_ body: () throws -> Value) throws -> Value {
    guard let lock = try FileLock(checkout.runsFolder() + "/locks/all", patience: .seconds(600)) else {
      throw TransitError(.repositoryBusy, "Another worktree has been in the making for ten minutes.")
    }
    return try lock.holding(body)
  }
}

extension TaskStore {
  /// The root of the code's working tree.
  package func codeRoot() throws -> String { try codeLayout().workTree }

  /// Where runs keep their logs and locks.
  func runsFolder() throws -> String { try codeLayout().sharedFolder + "/runs" }

  fileprivate func takeTaskChanges(from other: TaskStore) throws {
    guard isBesideCode, let head = try other.withParts(outbox: .leave, { try $0.code.git.head() }) else { return }
    let name = other.branchHint ?? head.description
    try withParts { _ = try BranchMerge(writer: $0.writer, name: name, transports: []).run() }
  }
}
