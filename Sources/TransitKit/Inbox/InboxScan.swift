import TransitCore
import TransitGit
import TransitSystem

/// Finds what concerns a person in the commits that have arrived.
struct InboxScan {
  /// Who made a commit, and when.
  private struct Doer {
    let name: String
    let isPerson: Bool
    let date: Timestamp
  }

  private(set) var state: InboxState
  private let person: Person
  private let repository: Repository
  /// The latest commit that ended each task, and that took a blocker off each, with its place among those that are scanned.
  private var endings: [RecordID: (position: Int, doer: Doer, write: String)] = [:]
  private var unblockings: [RecordID: (position: Int, doer: Doer, write: String)] = [:]
  /// Where each task last got a blocker.
  private var blockings: [RecordID: Int] = [:]

  init(of commits: [LogEntry], for person: Person, after state: InboxState, in repository: Repository, view: StoreView)
    throws
  {
    (self.state, self.person, self.repository) = (state, person, repository)
    for (position, entry) in commits.enumerated() {
      try Interruption.check()
      try scan(entry, at: position)
    }
    try findUnblocked(in: view)
  }

  private func doer(of entry: LogEntry) throws -> Doer {
    let message = try repository.objects.commit(entry.commit).message
    let (actor, date) = (CommitMessage.actor(in: message), Timestamp(seconds: entry.author.seconds))
    guard !CommitMessage.isOfBridge(message) else { return Doer(name: "the forge", isPerson: false, date: date) }
    let isPerson = person.made(commitBy: entry.author.name, at: entry.author.email, as: actor)
    return Doer(name: actor ?? entry.author.name, isPerson: isPerson, date: date)
  }

  private mutating func scan(_ entry: LogEntry, at position: Int) throws {
    let changes = try repository.objects.recordChanges(in: entry)
    let doer = try doer(of: entry)
    let comments = changes.filter { $0.new?.comment?.isDeleted == false }
    for change in changes {
      guard let task = change.new?.task else { continue }
      try findLostEdits(in: change, of: entry)
      // What a merge brings has come in commits of its own.
      guard entry.parents.count < 2 else { continue }
      let old = change.old?.task
      if old == nil, doer.isPerson { state.made.insert(task.id) }
      if let old { noteBlockers(of: task, since: old, by: doer, at: position) } else { blockings[task.id] = position }
      // The talk about a duplicate goes on at the task that it was merged into.
      if follows(task) { state.discussed.formUnion(task.links.filter { $0.kind == .duplicates }.map(\.taskID)) }
      let isAsked = comments.contains { $0.latest.comment?.kind == .question && $0.latest.comment?.taskID == task.id }
      if !doer.isPerson { scan(task, since: old, by: doer, hasQuestionComment: isAsked) }
    }
    for change in comments where entry.parents.count < 2 { try scan(comment: change, in: entry) }
  }

  private func mentions(in text: String?) -> Int { text?.lines.count { person.mention(in: $0) != nil } ?? 0 }

  private func follows(_ task: TaskRecord) -> Bool {
    state.made.contains(task.id) || state.discussed.contains(task.id) || person.isMeant(by: task.assignee)
  }

  private mutating func scan(_ task: TaskRecord, since old: TaskRecord?, by doer: Doer, hasQuestionComment: Bool) {
    func add(_ kind: InboxItem.Kind, _ write: String, _ sentence: String? = nil) {
      state.add(InboxState.Entry(kind, on: task.id, write: write, by: doer.name, at: doer.date, saying: sentence))
    }
    let (had, has) = (person.isMeant(by: old?.assignee), person.isMeant(by: task.assignee))
    if has, !had, old != nil || !task.status.isTerminal {
      add(.assignment, task.write(of: .assignee), "Assigned it to you.")
    }
    let wasClaimed = old?.status.category == .working && had && !has
    if let old, wasClaimed {
      add(
        .lostClaim, old.lastStatusChangeDate.description,
        task.assignee == nil ? "Ended your claim on it." : "It is no longer yours.")
    } else if had, !has {
      add(.assignment, task.write(of: .assignee), "Took you off it.")
    }
    if let old, old.status != task.status, !wasClaimed, had || follows(task) {
      add(
        .move, task.lastStatusChangeDate.description, "Moved it from \(old.status.rawValue) to \(task.status.rawValue)."
      )
    }
    if mentions(in: task.ownText) > mentions(in: old?.ownText) {
      add(.mention, task.write(of: .description) + task.write(of: .name))
    }
    if task.openQuestion != nil, old?.openQuestion == nil, !hasQuestionComment {
      add(.question, task.write(of: .question))
    }
  }

  private mutating func scan(comment change: RecordChange, in entry: LogEntry) throws {
    guard let comment = change.new?.comment else { return }
    guard !person.isNamed(comment.author) else {
      state.discussed.insert(comment.taskID)
      return
    }
    let isMention = mentions(in: comment.text) > mentions(in: change.old?.comment?.text)
    guard change.old == nil || isMention else { return }
    let kind: InboxItem.Kind = comment.kind == .question ? .question : isMention ? .mention : .comment
    if kind == .comment, !state.made.contains(comment.taskID), !state.discussed.contains(comment.taskID) {
      // The same commit may have taken the task from them.
      let trees = try (entry.parents + [entry.commit]).map { try Snapshot(of: $0, in: repository.objects).store }
      guard
        try trees.contains(where: {
          person.isMeant(by: try repository.objects.find(comment.taskID, .task, in: $0)?.task?.assignee)
        })
      else { return }
    }
    var found = InboxState.Entry(
      kind, on: comment.taskID, write: comment.id.description, by: comment.author, at: comment.creationDate)
    found.comment = comment.id
    state.add(found)
  }

  /// A stamp does not say who made its write, so the history of the task's file has to.
  private mutating func findLostEdits(in change: RecordChange, of entry: LogEntry) throws {
    guard let old = change.old?.task, let task = change.new?.task, task.losers != old.losers || entry.parents.count > 1
    else { return }
    let lost = task.losers.flatMap { name, texts in
      texts.filter { old.losers[name]?.contains($0) != true }.map { (field: StoredField(name), text: $0) }
    }
    guard !lost.isEmpty else { return }
    var query = LogQuery(
      from: [entry.commit], paths: entry.files.map(\.path).filter { $0.hasSuffix("-\(task.id.short).json") })
    query.isStrictlyOrdered = true
    let writes = try (query.paths.isEmpty ? [] : repository.log(query)).filter { $0.parents.count < 2 }.flatMap {
      earlier in
      try repository.objects.recordChanges(in: earlier).filter { $0.latest.id == task.id }.map {
        (entry: earlier, change: $0)
      }
    }
    for (field, text) in lost {
      func writer(of text: String?) throws -> Doer? {
        try writes.first { $0.change.fields.contains { $0.field == field && field.text(of: $0.to) == text } }.map {
          try doer(of: $0.entry)
        }
      }
      // A commit that was made again on top of the winner changes nothing but the rivals.
      let isOwnLoss = entry.parents.count < 2 && old.stored[field] == task.stored[field]
      guard try (isOwnLoss ? doer(of: entry) : writer(of: text))?.isPerson == true else { continue }
      let winner = try writer(of: field.text(of: task.stored[field])) ?? doer(of: entry)
      guard !winner.isPerson else { continue }
      let noun = field.taskField?.title.lowercased() ?? "metadata"
      state.add(
        InboxState.Entry(
          .lostEdit, on: task.id, write: "\(field.name) \(task.stamps.time(of: field)?.description ?? "")",
          by: winner.name, at: winner.date,
          saying:
            "Changed the \(noun) at the same time as you, and that change stands. The task shows yours as superseded."))
    }
  }

  private mutating func noteBlockers(of task: TaskRecord, since old: TaskRecord, by doer: Doer, at position: Int) {
    if task.status.isTerminal, !old.status.isTerminal {
      endings[task.id] = (position, doer, task.lastStatusChangeDate.description)
    }
    if !Set(task.blockedBy).isSubset(of: old.blockedBy) {
      blockings[task.id] = position
    } else if task.blockedBy != old.blockedBy,
      old.blockedBy.contains(where: { !task.blockedBy.contains($0) && endings[$0] == nil })
    {
      unblockings[task.id] = (position, doer, doer.date.description)
    }
  }

  private mutating func findUnblocked(in view: StoreView) throws {
    guard !endings.isEmpty || !unblockings.isEmpty else { return }
    let own = try view.source.summaries(.active).filter {
      person.isMeant(by: $0.assignee) || ($0.assignee == nil && state.made.contains($0.id))
    }
    let waiting = try view.waiting(among: own)
    for task in own where waiting[task.id] == nil {
      let events = task.blockedBy.compactMap { endings[$0] } + [unblockings[task.id]].compactMap { $0 }
      guard let last = events.max(by: { $0.position < $1.position }), !last.doer.isPerson,
        blockings[task.id] ?? -1 < last.position
      else { continue }
      state.add(
        InboxState.Entry(
          .unblocked, on: task.id, write: last.write, by: last.doer.name, at: last.doer.date,
          saying: "It waits for no other task any more."))
    }
  }
}

extension TaskRecord {
  /// Its name and its description.
  var ownText: String { name + "\n" + (description ?? "") }

  /// What tells the latest write to a field from the others.
  fileprivate func write(of field: TaskField) -> String {
    (stamps.time(of: .key(field.key)) ?? creationDate).description
  }
}
