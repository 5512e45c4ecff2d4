import TransitCore

/// The rules for taking work.
extension ChangeSet {
  static let takeoverNote = "Taken over from"

  /// What is known of claims, which is read when it is first needed.
  @discardableResult
  func claimState() throws -> ClaimState {
    if let state = claims.state { return state }
    let state = try context.claimExchange.knownState()
    claims.start(on: state)
    return state
  }

  /// The task that a claim would take, or else why there is none.
  func nextTask(matching query: TaskQuery, options: ClaimOptions, isClaiming: Bool = false) throws -> (
    id: RecordID?, shortage: Message?
  ) {
    let state = try claimState()
    let view = try view
    if options.resumes,
      let own = try view.unfinishedTask(
        of: context.holder(named: options.actor ?? callsActor), in: claims.book, entries: state.entries,
        on: context.code.branch, matching: query)
    {
      return (own, nil)
    }
    let offers = try Offers(claims.book, in: view, by: context.claimExchange, ignoringGate: isForced)
    let spread = state.isContended ? context.store.surroundings.random() : nil
    let column = view.workflow.column(of: view.workflow.first(near: .working))
    let occupants = isClaiming && column.limit != nil ? try offers.occupants(of: column) : nil
    let isFull = occupants.map { $0.count >= column.limit ?? .max } ?? false
    let first = try offers.first(matching: query, spreadBy: spread) {
      !options.passesOver.contains($0.id) && (!isFull || occupants?.contains($0.id) == true)
    }
    if let first { return (first.id, nil) }
    if isFull {
      return (
        nil, "There is nothing to take: \(column.title) is at its limit of \((column.limit ?? 0).counted("task"))."
      )
    }
    return (nil, try offers.shortage(of: query, passingOver: options.passesOver))
  }

  /// Takes the first task that is offered: moves it to the first working status, and notes who took it and on which branch.
  package func claimNextTask(matching query: TaskQuery, options: ClaimOptions) throws -> RecordID? {
    try claim(options) { _ in
      let (id, shortage) = try nextTask(matching: query, options: options, isClaiming: true)
      claims.shortages += shortage.map { [$0] } ?? []
      return try id.map { try task($0) }
    }
  }

  /// Takes one task, or renews the claim on it.
  package func claim(_ named: some TaskNaming, options: ClaimOptions) throws -> RecordID {
    let id = try claim(options) { holder in
      let task = try task(named)
      try refuseIfTaken(task, in: claims.book, by: holder)
      return task
    }
    return try id ?? task(named).id
  }

  /// The claims that this transaction has made or renewed, among some tasks.
  func heldClaims(on ids: [RecordID]) throws -> [Claim] {
    let wanted = ids.filter { claims.held[$0] != nil || claims.subjects.contains($0) }
    guard let state = claims.state, !wanted.isEmpty else { return [] }
    let branch = try context.code.branch
    return try context.claimExchange.claims(
      in: claims.book, among: wanted, entries: state.entries, source: DraftedFiles(self),
      asking: context.holder(named: actor)
    ).map { found in
      guard claims.held[found.id] != nil else { return found }
      var claim = found
      claim.isOwn = true
      claim.branch = claims.choices.first { $0?.record.task == found.id }??.branch ?? branch
      return claim
    }
  }

  /// Whether it does nothing but claim.
  var onlyClaims: Bool {
    !claims.claimed.isEmpty && comments.changed.isEmpty
      && tasks.changed.allSatisfy { claims.claimed.contains($0.current.id) }
  }

  /// The holder that a claim made here would have.
  func claimant(named name: String?) throws -> Holder {
    try Place.establish(context.code.layout ?? context.store.git.layout, durably: context.store.git.config.waitsForDisk)
    return try context.holder(named: name ?? callsActor)
  }

  private func claim(_ options: ClaimOptions, picking pick: (Holder) throws -> TaskRecord?) throws -> RecordID? {
    let lease = try options.lease ?? context.store.settings[.lease].map(ClaimOptions.lease(parsing:))
    let working = try Workflow.current.status(for: .first(.working))
    claims.restsOnLimit = Workflow.current.column(of: working).limit != nil
    claims.need = .leave
    claims.restsOnAll = true
    claims.isStrict = claims.isStrict || options.isStrict
    actor = options.actor?.trimmed.nonEmpty ?? actor
    let state = try claimState()
    let holder = try claimant(named: options.actor)
    if context.store.isSandboxed {
      guard let task = try pick(holder), let own = claims.book[task.id], own.isWorking, own.isHeld(by: holder) else {
        throw TransitError.claimInSandbox
      }
      claims.subjects.insert(task.id)
      return task.id
    }
    let choice =
      try claims.granted.map { $0.dropFirst(claims.choices.count).first ?? nil }
      ?? pick(holder).map { try choose($0, for: holder, lease: lease, options: options) }
    claims.choices.append(choice)
    guard let choice, case let id = choice.record.task else { return nil }
    holder.take(choice.record, isMaking: true)
    if try context.store.reasonToStayOffline() == nil {
      claims.book.unconfirmed.remove(id)
    } else if claims.book[id] != choice.record {
      claims.book.unconfirmed.insert(id)
    }
    claims.hold(choice.record)
    claims.claimed.insert(id)
    let lost = (state.entries[id] ?? []).filter { $0.loss != nil && $0.record.isNamed(for: holder) }
    claims.forgotten.formUnion(lost.map { ClaimLedger.Key($0.record) })
    assignments[id] = nil
    try write(choice)
    return id
  }

  private func choose(_ task: TaskRecord, for holder: Holder, lease: Duration?, options: ClaimOptions) throws
    -> ClaimPlan.Choice
  {
    let previous = claims.book[task.id]
    let renewed = previous.flatMap { $0.isWorking && $0.isHeld(by: holder) ? $0 : nil }
    let merged = try context.claimExchange.mainLine.overlay(on: files, of: task.id)?.task(withID: task.id)?.record
    let latest = [previous?.lastChange, merged?.lastStatusChangeDate].compactMap { $0 }.reduce(
      task.lastStatusChangeDate, max)
    // What this branch shows of an earlier claim is not where the task comes from.
    let from = [task, merged].compactMap { $0 }.last { !$0.isUnderWay && ($0 == task || task.hasClaimMark) }?.status
    var record = ClaimRecord(
      of: task.id, by: holder, from: renewed?.from ?? from ?? previous?.from ?? Workflow.current.first(near: .ready),
      since: renewed?.since ?? max(now, Timestamp(milliseconds: latest.milliseconds + 1)))
    record.statusDate = renewed?.statusDate ?? record.since
    // Work that is under way stays in whichever working status it has reached.
    record.status = renewed?.status ?? (task.status.category == .working ? task.status : record.status)
    let seconds = lease.map { Int($0.components.seconds) }
    record.leaseSeconds = (options.lease != nil ? seconds : renewed?.leaseSeconds ?? seconds).flatMap {
      $0 > 0 ? $0 : nil
    }
    record.renew(at: now)
    if options.isForRun || renewed?.isOfRun == true { record.place = nil }
    record.branch = options.isForRun ? nil : try context.claimExchange.publishedBranch()
    record.setbacks.attempts = try renewed?.setbacks.attempts ?? setbacks(of: task, countingLapse: true).attempts
    record.repository = context.code.isForeign ? try context.code.name : nil
    record.base = renewed.map(\.base) ?? claims.state?.publishedTip
    record.noteLosers(
      previous.map { $0.losers + [$0.holder] } ?? claims.book.traces[task.id].map { $0.losers + [$0.lastHolder] } ?? [],
      except: holder.name)
    return ClaimPlan.Choice(
      record: record, previous: previous, branch: options.isForRun ? try context.code.branch(for: task).name : nil)
  }

  private func write(_ choice: ClaimPlan.Choice) throws {
    let record = choice.record
    var task = try task(record.task)
    guard !task.status.isTerminal else {
      throw TransitError(
        .repositoryBusy, "\(task.handle) became \(task.status.rawValue) while it was being claimed. Try again.")
    }
    var edit = TaskEdit()
    edit.assignee = record.holder
    task.unassign()
    task.values[.attempts] = record.setbacks.attemptsValue
    task.values[.question] = .empty
    if let branch = try choice.branch ?? context.code.branch {
      edit.metadata[ClaimMark.branch] = branch
    } else {
      edit.metadata[ClaimMark.commit] = try context.code.git.head()?.short
    }
    // Its project would otherwise speak for it.
    let home = try projects[task.projectID]?.repositoryName.flatMap {
      try $0 == context.code.name ? nil : context.code.name
    }
    edit.metadata[ClaimMark.repository] = record.repository ?? home
    try edit.applyValues(to: &task, at: now, today: now.localDay)
    let previous = task.status
    task.move(to: record.status, at: record.statusDate)
    noteMove(of: task, from: previous)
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
    try comment(
      on: task, "\(Self.takeoverNote) \(previous.holder), whose lease ran out at \(expired).", author: record.holder,
      as: .failure)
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
    let elsewhere = record.isNamed(for: holder) ? " through another MCP server" : " in another worktree"
    let name = record.holder + (record.holder == holder.name && !record.isHeld(by: holder) ? elsewhere : "")
    let until = record.expires.map { ", until \($0.localText)" } ?? ""
    throw refusal(
      record.isWorking ? "is claimed by \(name)\(until)" : "was claimed by \(name), and is \(record.status.rawValue)")
  }
}
