import TransitCore
import TransitGit

/// Reverses the user's last change that has not been undone, as a new commit.
package struct Undo {
  /// Marks a commit as an undo. The files alone cannot tell one from a person changing their mind.
  private static let trailer = "Transit-Undo: "
  private static let pageSize = 20

  private let transactor: Transactor

  package init(_ transactor: Transactor) { self.transactor = transactor }

  private var store: StoreRepository { transactor.context.store }

  /// A name for the caller's latest commit since another, which it keeps when a sync replays it; nil if there is none.
  func markOfChange(since earlier: String?) throws -> String? {
    let objects = try store.objects
    let email = try store.git.identity().author.email
    var next = try objects.resolve("HEAD")
    for _ in 0..<Self.pageSize {
      guard let id = next, id.description != earlier else { break }
      let commit = try objects.commit(id)
      if commit.author?.email == email { return try mark(of: id) }
      next = commit.parents.first
    }
    return nil
  }

  /// Two changes in one second can have one subject, so the start of what it wrote counts too.
  private func mark(of id: ObjectID) throws -> String {
    let objects = try store.objects
    let commit = try objects.commit(id)
    var fingerprint = Fingerprint()
    fingerprint.add(commit.message.lines.first ?? "")
    let files = try objects.storeChanges(
      from: Snapshot(of: commit.parents.first, in: objects).store, to: Snapshot(of: id, in: objects).store)
    for file in files.sorted(by: { $0.path < $1.path }).prefix(8) {
      fingerprint.add(file.path)
      let change = try RecordChange(
        old: objects.record(at: file.path, in: file.old?.blob), new: objects.record(at: file.path, in: file.new?.blob))
      for field in change?.fields ?? [] where !["displayId", "superseded"].contains(field.field.name) {
        fingerprint.add(field.field.name + field.to.compactText)
      }
    }
    return "\(commit.author?.seconds ?? 0)-" + String(fingerprint.value, radix: 16)
  }

  /// Returns what it did.
  ///
  /// - Parameter expected: The mark of the change that the user means, if they mean a certain one.
  package func run(expecting expected: String? = nil) throws -> StoreDiff {
    guard try !store.isKeptByJujutsu else {
      throw TransitError(
        .needsGit,
        advising:
          "Here jj makes the commits, so Transit has none to undo. To take back every task change of the working change, "
          + "\(step: .runJujutsu, "restore", StorePath.root)")
    }
    guard transactor.writer.commits != false else {
      throw TransitError.invalid(
        "An undo is a commit, which is how the next one knows to go further back. \(step: .allowCommit)")
    }
    let outcome = try transactor.run(committing: true) { changes in
      let last = try lastUndoableChange()
      guard try expected == nil || expected == mark(of: last.commit) else {
        throw TransitError(
          .preconditionFailed,
          "Another change has been made since, so nothing was undone. Change the task back yourself.")
      }
      for change in last.changes { try changes.reverse(change) }
      for path in last.viewPaths { try changes.reverse(viewEntryAt: path) }
      if let file = last.workflow {
        let versions = try [file.new, file.inFirstParent].map { try $0.map { try store.objects.read(.blob, $0) } }
        try changes.reverseWorkflow(
          from: versions[0], to: versions[1], isRequired: last.changes.allSatisfy { $0.old != nil })
      }
      // What was so before has passed its gate.
      changes.moves = [:]
      var message = CommitMessage("undo \(last.commit.short): \(changes.commitMessage.subject)")
      message.trailers = [
        Self.trailer + last.commit.description + (last.actor.map { " " + CommitMessage.word(for: $0) } ?? "")
      ]
      changes.message = message
    }
    return try Self.diff(of: outcome.changes)
  }

  private struct Undoable {
    let commit: ObjectID
    let actor: String?
    let changes: [RecordChange]
    /// The entries that it added to save or remove views.
    let viewPaths: [String]
    let workflow: LogEntry.File?
  }

  private func lastUndoableChange() throws -> Undoable {
    let objects = try store.objects
    let email = try store.git.identity().author.email
    let wanted = transactor.context.namedActor?.printable
    // For each actor, undos and what they undid nest like brackets. Counting them works after a rebase has renamed every commit.
    var undone: [String?: Int] = [:]
    for page in 0... {
      let entries = try commits(by: email, page: page)
      if entries.isEmpty { break }
      for entry in entries {
        let commit = try objects.commit(entry.commit)
        if let mark = commit.message.lines.lazy.compactMap({ $0.removingPrefix(Self.trailer) }).first {
          undone[mark.cut(at: " ").map { CommitMessage.actor(from: $0.after) }, default: 0] += 1
          continue
        }
        guard !CommitMessage.isOfBridge(commit.message), !CommitMessage.isOfUnaskedUpgrade(commit.message) else {
          continue
        }
        let actor = CommitMessage.actor(in: commit.message)
        guard wanted == nil || actor == wanted else { continue }
        // The first commit of a shallow clone seems to add everything.
        guard entry.parents.count == commit.parents.count else { continue }
        try refuseUpgrade(entry)
        guard !CommitMessage.isOfRedaction(commit.message) else {
          throw TransitError(
            .preconditionFailed,
            "The last change is \(entry.commit.short), which took out a secret. That cannot be undone, nor what came before it."
          )
        }
        let changes = try objects.recordChanges(in: entry).filter(\.isUndoable)
        let viewPaths = entry.files.filter { StorePath.isView($0.path) && $0.inFirstParent == nil }.map(\.path)
        let workflow = entry.files.first { $0.path == StorePath.workflow }
        guard !changes.isEmpty || !viewPaths.isEmpty || workflow != nil else { continue }
        guard undone[actor, default: 0] == 0 else {
          undone[actor, default: 0] -= 1
          continue
        }
        try refuseCodeCommit(entry)
        return Undoable(commit: entry.commit, actor: actor, changes: changes, viewPaths: viewPaths, workflow: workflow)
      }
    }
    try store.warnIfCutShort(transactor.writer.monitor)
    guard transactor.context.guest == nil else {
      throw TransitError(.preconditionFailed, "There is nothing to undo: you have made no more changes here.")
    }
    throw TransitError(
      .preconditionFailed,
      "There is nothing to undo: this branch has no more task changes by \(email.printable)\(wanted.map { " as " + $0 } ?? "")."
    )
  }

  /// Code that was amended into Transit's commit leaves it that one change. Another commit may be a whole branch's work.
  private func refuseCodeCommit(_ entry: LogEntry) throws {
    let isOwn = try store.settings[.commitPrefix]?.nonEmpty.map(entry.subject.hasPrefix) ?? false
    guard !isOwn, try !store.objects.holdsOnlyTasks(entry.commit) else { return }
    throw TransitError(
      .preconditionFailed,
      advising:
        "Your last change to the tasks is part of a commit with code, \(entry.commit.short) \(entry.subject.quoted), so nothing was undone. "
        + "Change the tasks back yourself. To see what it did, \(git: "show", entry.commit.short, "--", StorePath.root)"
    )
  }

  private func refuseUpgrade(_ entry: LogEntry) throws {
    guard entry.files.contains(where: { $0.path == StorePath.config && $0.inFirstParent != nil }),
      try entry.parents.count == 1 && format(at: entry.parents[0]) != format(at: entry.commit)
    else { return }
    throw TransitError(
      .preconditionFailed,
      "The last change is \(entry.commit.short), which upgraded the store. That cannot be undone, nor what came before it."
    )
  }

  private func format(at commit: ObjectID) throws -> Int {
    try store.objects.verifyFormat(of: Snapshot(of: commit, in: store.objects).store, named: commit.short)
  }

  private func commits(by email: String, page: Int) throws -> [LogEntry] {
    guard let head = try store.objects.resolve("HEAD") else { return [] }
    var query = LogQuery(from: [head], paths: [StorePath.root])
    query.author = email
    query.isStrictlyOrdered = true
    query.page = page * Self.pageSize..<(page + 1) * Self.pageSize
    return try store.git.log(query)
  }

  private static func diff(of changes: ChangeSet) throws -> StoreDiff {
    let tasks = changes.tasks.changed.compactMap {
      RecordChange(old: $0.original.map { .task($0.record) }, new: .task($0.current))
    }
    let projects = changes.projectDrafts.changed.compactMap {
      RecordChange(old: $0.original.map { .project($0.record) }, new: .project($0.current))
    }
    let milestones = changes.milestoneDrafts.changed.compactMap {
      RecordChange(old: $0.original.map { .milestone($0.record) }, new: .milestone($0.current))
    }
    let sprints =
      changes.sprintDrafts.changed.compactMap {
        RecordChange(old: $0.original.map { .sprint($0.record) }, new: .sprint($0.current))
      }
      + changes.removedSprints.compactMap { RecordChange(old: .sprint($0.record), new: nil) }
    let comments =
      changes.removedComments.compactMap { RecordChange(old: .comment($0.record), new: nil) }
      + changes.comments.changed.compactMap {
        RecordChange(old: $0.original.map { .comment($0.record) }, new: .comment($0.current))
      }
    var diff = try StoreDiff(tasks + projects + milestones + sprints + comments) { id, kind in
      kind == .task ? try changes.existingTask(id).map(AnyRecord.task) : try changes.projects.record(id)
    }
    diff.changedViews = changes.addedViewEntries.compactMap(\.name.nonEmpty)
    diff.noteWorkflow(from: changes.workflowChange?.old, to: changes.workflowChange?.new)
    return diff
  }
}
