import TransitCore
import TransitGit
import TransitSystem

/// One person's inbox in one clone. It goes by the commits that have arrived, and not by their dates.
struct Inbox {
  private let parts: Parts
  private let person: Person
  private let file: String

  init(with parts: Parts) throws {
    self.parts = parts
    let store = parts.store
    let name = try store.actor(named: parts.options.actor)
    let author = try? store.git.identity().author
    person = Person(name, email: author?.name == name ? author?.email : nil)
    file = "\(try store.git.layout.sharedFolder)/inboxes/\(String(Fingerprint.of(name.lowercased().bytes), radix: 36))"
  }

  /// The unread items, the latest arrival first. Those that `isRead` picks are then marked as read.
  func items(markingAsRead isRead: ((InboxItem) -> Bool)?) throws -> [InboxItem] {
    guard !parts.store.isSandboxed else {
      if isRead != nil { throw TransitError.sandboxed("mark the inbox as read") }
      let view = try parts.reader.view()
      return try items(of: updated(InboxState(file: file), in: view), in: view)
    }
    guard let lock = try FileLock(file + "-lock", patience: .seconds(120)) else {
      throw TransitError(
        .repositoryBusy,
        "Another Transit command has been reading this inbox for two minutes. Let it end, and try again.")
    }
    return try lock.holding {
      let (old, view) = (InboxState(file: file), try parts.reader.view())
      var state = try updated(old, in: view)
      let items = try items(of: state, in: view)
      if let isRead {
        // What is out of date now must not come back with the next blocker or question.
        let outdated = try state.unread.filter { try view.source.task(withID: $0.task) != nil }.map(\.key)
        state.markAsRead(Set(outdated).subtracting(items.filter { !isRead($0) }.map(\.id)))
      }
      if state != old { try Files.replace(file, with: state.file, via: file + ".new") }
      return items
    }
  }

  private func updated(_ old: InboxState, in view: StoreView) throws -> InboxState {
    let repository = try parts.store.git
    var state = old
    if let head = try repository.objects.resolve("HEAD"), head != old.tips.last {
      let commits = try repository.storeCommits(in: head, notIn: old.tips)
      state = try InboxScan(of: commits, for: person, after: old, in: repository, view: view).state
      state.tips = repository.tips(old.tips, adding: head)
    }
    // A claim can be lost without a change to its task.
    for entry in ClaimLedger(of: repository.layout).entries.values where person.isNamed(entry.record.holder) {
      guard let loss = entry.loss, loss.wasAtWork else { continue }
      let successor = try view.source.task(withID: entry.record.task)?.record.assignee.flatMap {
        person.isNamed($0) ? nil : $0
      }
      state.add(
        InboxState.Entry(
          .lostClaim, on: entry.record.task, write: entry.record.since.description, by: successor ?? "someone",
          at: loss.date,
          saying: "You lost your claim on it: \(loss.reason.sentence)"))
    }
    return state
  }

  private func items(of state: InboxState, in view: StoreView) throws -> [InboxItem] {
    var tasks: [RecordID: (task: TaskRecord, comments: [RecordID: TaskComment])] = [:]
    for (id, entries) in Dictionary(grouping: state.unread, by: \.task) {
      guard let stored = try view.source.task(withID: id) else { continue }
      let comments = entries.contains { $0.comment != nil } ? try view.source.comments(on: stored) : []
      tasks[id] = (stored.record, Dictionary(comments.map { ($0.id, $0) }) { first, _ in first })
    }
    let freed = state.unread.filter { $0.kind == .unblocked }.compactMap { tasks[$0.task]?.task.summary }
    let blocked = try view.waiting(among: freed)
    return state.unread.reversed().compactMap { entry in
      guard let (task, comments) = tasks[entry.task] else { return nil }
      let isTheirs =
        state.made.contains(task.id) || state.discussed.contains(task.id) || person.isMeant(by: task.assignee)
      // Anyone may answer a question, so it is everyone's until someone has.
      if entry.kind == .question, !isTheirs, task.openQuestion == nil || task.status.isTerminal { return nil }
      if entry.kind == .unblocked, blocked[task.id] != nil || task.status.isTerminal { return nil }
      var text =
        entry.sentence ?? (entry.kind == .question ? task.openQuestion : person.mention(in: task.ownText)?.trimmed)
      if let comment = entry.comment { text = comments[comment]?.text.nonEmpty }
      return text.map {
        InboxItem(id: entry.key, kind: entry.kind, task: task.summary, actor: entry.actor, date: entry.date, text: $0)
      }
    }
  }
}
