import TransitCore

/// How a transaction's claims stand. They are won with no lock held, so its closure runs once to show that it wants
/// any, then to choose them, and then to write them.
struct Claiming {
  /// Thrown to stop a closure that wants a claim before the authority has been asked.
  struct BookNeeded: Error {}

  /// The claims of others; nil before the authority has been asked.
  var book: ClaimBook?
  /// What each call has got, in order. Nil is nothing to take.
  var choices: [Choice?] = []
  /// The same from the run that won them, which the last run must repeat.
  var granted: [Choice?]?
  var isWanted = false
  var isStrict = false
  var releases: [RecordID] = []
  /// Why a call found nothing.
  var shortages: [Message] = []

  struct Choice {
    let record: ClaimRecord
    /// The claim that it replaces.
    let previous: ClaimRecord?
  }
}

/// The rules for claiming work.
extension ChangeSet {
  /// Takes the first task that is offered: moves it to `in-progress`, and notes who took it and on which branch.
  package func claimNextTask(matching query: TaskQuery, options: ClaimOptions) throws -> RecordID? {
    try claim(options) { book, holder in
      if options.resumes, let own = try view.unfinishedTask(of: holder, in: book, matching: query) {
        return try task(own)
      }
      let offers = try Offers(book, in: view, mainLine: context.claimExchange.mainLine)
      if let first = try offers.first(matching: query) { return try task(first) }
      claiming.shortages.append(try offers.shortage(of: query))
      return nil
    }
  }

  /// Takes one task, or renews the claim on it.
  package func claim(_ named: some TaskNaming, options: ClaimOptions) throws -> RecordID {
    let id = try claim(options) { book, holder in
      let task = try task(named)
      try refuseIfTaken(task, in: book, by: holder)
      return task
    }
    return try id ?? task(named).id
  }

  /// Frees a task's claim once the changes are saved, and takes the task back to where it was claimed from.
  package func release(_ named: some TaskNaming) throws -> RecordID {
    var task = try task(named)
    // The claim may be newer than anything that this clone has seen.
    claiming.isWanted = true
    guard let book = claiming.book else { throw Claiming.BookNeeded() }
    let record = book[task.id].flatMap { $0.isReleased ? nil : $0 }
    claiming.releases.append(task.id)
    claiming.book?[task.id]?.release()
    guard !task.status.isTerminal, task.assignee != nil else {
      if record == nil { remarks.append("\(task.handle) was neither claimed nor assigned to anyone at work on it.") }
      return task.id
    }
    if task.isUnderWay { task.move(to: record?.from ?? .readyForImplementation, at: now) }
    task.unassign()
    tasks.put(task)
    return task.id
  }

  /// The claim that this transaction has made on a task.
  package func claim(on id: RecordID) throws -> Claim? {
    guard let book = claiming.book, claiming.choices.reversed().contains(where: { $0?.record.task == id }) else {
      return nil
    }
    knownBranches = try knownBranches ?? context.claimExchange.workBranches()
    let source = DraftedFiles(self)
    var claim = try context.claimExchange.claims(
      in: book, among: [id], source: source, asking: nil, branches: knownBranches
    )
    .first
    claim?.isOwn = true
    return claim
  }

  /// A claimed task that goes back to being ready is for anyone to take.
  func freeIfSentBack(_ task: inout TaskRecord, from old: TaskRecord) throws {
    guard task.status != old.status, !task.isUnderWay, let assignee = task.assignee,
      context.store.location.layout != nil
    else { return }
    if old.isUnderWay, knownBook == nil { knownBook = try context.claimExchange.knownBook() }
    let record = old.isUnderWay ? knownBook?[task.id] : nil
    let wasClaimed = record?.holder == assignee || task.hasClaimMark
    if wasClaimed, task.status == .readyForImplementation || task.status == record?.from { task.unassign() }
  }

  private func claim(_ options: ClaimOptions, picking pick: (ClaimBook, Holder) throws -> TaskRecord?) throws
    -> RecordID?
  {
    claiming.isWanted = true
    claiming.isStrict = claiming.isStrict || options.isStrict
    actor = options.actor?.trimmed.nonEmpty ?? actor
    let lease = try options.lease ?? context.store.settings[.lease].map(ClaimOptions.lease(parsing:))
    let choice = try nextChoice(options, lease: lease, picking: pick)
    claiming.choices.append(choice)
    guard let choice else { return nil }
    claiming.book?[choice.record.task] = choice.record
    claiming.releases.removeAll { $0 == choice.record.task }
    try write(choice)
    return choice.record.task
  }

  private func nextChoice(
    _ options: ClaimOptions, lease: Duration?, picking pick: (ClaimBook, Holder) throws -> TaskRecord?
  )
    throws -> Claiming.Choice?
  {
    guard let book = claiming.book else { throw Claiming.BookNeeded() }
    if let granted = claiming.granted { return granted.dropFirst(claiming.choices.count).first ?? nil }
    let holder = try context.holder(named: options.actor)
    return try pick(book, holder).map {
      try choose($0, for: holder, lease: lease, isLeaseNamed: options.lease != nil, in: book)
    }
  }

  private func choose(_ task: TaskRecord, for holder: Holder, lease: Duration?, isLeaseNamed: Bool, in book: ClaimBook)
    throws -> Claiming.Choice
  {
    let previous = book[task.id]
    let renewed = previous.flatMap { $0.isWorking && $0.isHeld(by: holder) ? $0 : nil }
    let merged = try context.claimExchange.mainLine.overlay(on: files, of: task.id)?.task(withID: task.id)?.record
    let latest = [previous?.statusDate, merged?.lastStatusChangeDate].compactMap { $0 }.reduce(
      task.lastStatusChangeDate, max)
    var record = ClaimRecord(
      of: task.id, by: holder,
      from: renewed?.from ?? (task.isUnderWay ? previous?.from ?? .readyForImplementation : task.status),
      since: renewed?.since ?? max(now, Timestamp(milliseconds: latest.milliseconds + 1)))
    record.statusDate = renewed?.statusDate ?? record.since
    let seconds = lease.map { Int($0.components.seconds) }
    record.leaseSeconds = (isLeaseNamed ? seconds : renewed?.leaseSeconds ?? seconds).flatMap { $0 > 0 ? $0 : nil }
    record.renew(at: now)
    record.branch = try context.claimExchange.nameIfPublished(context.code.branch)
    return Claiming.Choice(record: record, previous: previous)
  }

  private func write(_ choice: Claiming.Choice) throws {
    let record = choice.record
    var task = try task(record.task)
    guard !task.status.isTerminal else {
      throw TransitError(
        .preconditionFailed, "\(task.handle) became \(task.status.rawValue) while it was being claimed. Try again.")
    }
    var edit = TaskEdit()
    edit.assignee = record.holder
    task.unassign()
    if let branch = try context.code.branch {
      edit.metadata[ClaimMark.branch] = branch
    } else {
      edit.metadata[ClaimMark.commit] = try context.code.git.head()?.short
    }
    try edit.applyValues(to: &task, at: now, today: now.localDay)
    task.move(to: .inProgress, at: record.statusDate)
    task.lastStatusChangeDate = max(task.lastStatusChangeDate, record.statusDate)
    // A takeover must win a merge with the claim that it replaces, which the file may not have seen.
    if let previous = choice.previous, previous.since != record.since {
      task.losers[TaskField.status.key] = nil
      claimWrites[task.id] = { $0.delayed(until: record.statusDate) }
    }
    tasks.put(task)
    if let previous = choice.previous, previous.since == record.since, previous.place != nil,
      previous.place != record.place
    {
      remarks.append(
        "\(task.handle) was held by \(record.holder) in another worktree, and has moved here. If that is another agent, give each its own name."
      )
    }
    guard let previous = choice.previous, previous.since != record.since, let expired = previous.expires,
      previous.hasLapsed(at: now)
    else { return }
    _ = try comment(
      on: task, "Taken over from \(previous.holder), whose lease ran out at \(expired).", author: record.holder)
  }

  private func refuseIfTaken(_ task: TaskRecord, in book: ClaimBook, by holder: Holder) throws {
    let overlay = try context.claimExchange.mainLine.overlay(on: files, of: task.id)
    let merged = hasChanged(task.id) ? task : try overlay?.task(withID: task.id)?.record ?? task
    if let ended = [task, merged].first(where: \.status.isTerminal) {
      let place = task.status.isTerminal ? "" : " on \(overlay?.branches[task.id] ?? "the default branch")"
      throw TransitError(
        .preconditionFailed, "\(task.handle) is \(ended.status.rawValue)\(place), so there is nothing to claim.")
    }
    func refusal(_ state: String) -> TransitError {
      TransitError(
        .taskClaimed,
        advising:
          "\(task.handle) \(state.printable). Take another task, or to free it, \(step: .releaseTask, task.handle)")
    }
    guard let record = book[task.id] else {
      if let name = merged.assignee, name != holder.name { throw refusal("is assigned to \(name)") }
      return
    }
    guard !record.isFree(at: now) else { return }
    let isCurrent = task.lastStatusChangeDate >= record.statusDate
    if record.isWorking ? record.isHeld(by: holder) : isCurrent && (record.isHeld(by: holder) || !task.isUnderWay) {
      return
    }
    let name =
      record.holder == holder.name && !record.isHeld(by: holder)
      ? "\(record.holder) in another worktree" : record.holder
    let until = record.expires.map { ", until \($0.localText)" } ?? ""
    throw refusal(
      record.isWorking ? "is claimed by \(name)\(until)" : "was claimed by \(name), and is \(record.status.rawValue)")
  }
}

extension TaskRecord {
  fileprivate mutating func unassign() {
    values[.assignee] = .empty
    for key in ClaimMark.keys { metadata[key] = nil }
    for field in ClaimMark.fields where field != .key(TaskField.status.key) { losers[field.name] = nil }
  }
}
