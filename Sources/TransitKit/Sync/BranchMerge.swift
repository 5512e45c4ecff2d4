import TransitCore
import TransitGit
import TransitSystem

/// Takes another branch's task changes, and none of its code.
struct BranchMerge {
  let writer: Writer
  /// The other branch.
  let name: String
  /// The remotes to look for it on.
  let transports: [Transport]

  private var store: StoreRepository { writer.store }

  func run() throws -> Arrival {
    let repository = try store.git
    let objects = try repository.objects
    let tip = try SourceBranch(name, on: transports, writer: writer).tip()
    try repository.refuseIfUnsigned(tip, named: name, onBranch: store.branch)
    let theirs = try Snapshot(of: tip, in: objects).store
    if let transport = transports.first { try theirs.map(transport.fetchMissingFiles) }
    try objects.verifyFormat(of: theirs, named: name)
    if try objects.role(of: theirs) == .marker { throw StoreWasShared() }
    return try writer.withFiles(committing: true) { files in
      guard let head = try objects.resolve("HEAD") else { return Arrival() }
      let bases = try repository.mergeBases(head, [tip])
      let merge = try Divergence(ours: head, theirs: tip, bases: bases, in: repository).merge()
      let changes = try objects.storeChanges(from: Snapshot(of: head, in: objects).store, to: merge.snapshot.store)
      let message = CommitMessage(taking: tip, named: name)
      let addsRecords = changes.contains { $0.old == nil && StorePath.kind(of: $0.path) != .comment }
      let isMerge = try addsRecords && canMerge(tip, into: head)
      try files.apply(changes.map(fileChange), message: message, merging: isMerge ? tip : nil)
      if addsRecords, !isMerge { try warnOfTwoAdditions() }
      return Arrival(files: changes.count, overrides: merge.overrides)
    }
  }

  /// A forge merges a file that both branches added only if the two are the same, so it is better to share the commit
  /// that added it. That is possible where the other branch has no new code, and harmless off the default branch.
  private func canMerge(_ tip: ObjectID, into head: ObjectID) throws -> Bool {
    let repository = try store.git
    guard let branch = try store.branch, let main = try store.git.defaultBranchName(), branch != main,
      try !repository.config.forbidsMergeCommits(onBranch: branch)
    else { return false }
    return try repository.objects.holdOnlyTasks(repository.commits(in: tip, notIn: [head]))
  }

  private func warnOfTwoAdditions() throws {
    let branch = try store.branch ?? "HEAD"
    let isDefault = try branch == store.git.defaultBranchName()
    let advice: Message =
      isDefault
      ? "If you publish this, \(git: "merge", branch) on \(name.printable) before its pull request."
      : "Before a pull request between them, \(git: "merge", name)"
    writer.monitor.inform(
      "Both this branch and \(name.printable) now add the same task files, which a forge cannot merge once they differ. "
        + advice)
  }

  private func fileChange(_ change: TreeChange) throws -> FileChange {
    let objects = try store.objects
    let committed = try change.old?.blob.map { try objects.read(.blob, $0) }
    let working = try StoreFile(change.path, under: store.location.root)?.bytes
    guard working.map(FileChange.withLineFeeds) == committed.map(FileChange.withLineFeeds) else {
      throw TransitError(
        .needsGit, "\(change.path.printable) has uncommitted changes. Commit or restore it, and try again.")
    }
    return FileChange(path: change.path, old: working, new: try change.new?.blob.map { try objects.read(.blob, $0) })
  }
}
