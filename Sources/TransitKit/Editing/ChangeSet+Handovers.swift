import TransitCore

/// The rules for keeping, handing over and letting go of work, and the fence that stops a holder which has lost it.
extension ChangeSet {
  /// Extends the lease on a task, or on each of the caller's, and returns those tasks. It changes no file.
  func renew(_ named: TaskReference?, options: ClaimOptions) throws -> [RecordID] {
    if context.store.isSandboxed { throw TransitError.claimInSandbox }
    claims.need = .leave
    claims.restsOnAll = true
    actor = options.actor?.trimmed.nonEmpty ?? actor
    let state = try claimState()
    let holder = try claimant(named: options.actor)
    let records = try named.map { [try renewable(task($0), by: holder)] } ?? workingClaims(of: holder, in: state)
    for var record in records where record.isWorking {
      let isOfRun = record.isOfRun
      claims.isStrict = claims.isStrict || !claims.book.unconfirmed.contains(record.task)
      if let seconds = options.lease?.components.seconds { record.leaseSeconds = seconds > 0 ? Int(seconds) : nil }
      record.renew(at: now)
      guard record.isHeld(by: holder) else {
        claims.book[record.task] = record
        continue
      }
      if !isOfRun { record.place = holder.place }
      claims.hold(record)
    }
    claims.subjects.formUnion(records.map(\.task))
    return records.map(\.task)
  }

  private func renewable(_ task: TaskRecord, by holder: Holder) throws -> ClaimRecord {
    claims.subjects.insert(task.id)
    try fence(task, from: holder, isForced: isForced)
    guard let record = claims.book[task.id], !record.isReleased else {
      let wasOwn = try claimState().entries[task.id]?.contains { $0.record.isNamed(for: holder) } == true
      throw TransitError(
        wasOwn ? .claimLost : .preconditionFailed, "\(task.handle) is not claimed, so there is no lease to renew.")
    }
    guard isForced || record.isHeld(by: holder) else {
      throw TransitError(
        .taskClaimed, "\(task.handle) is claimed by \(record.holder), and only its holder renews a lease.")
    }
    return record
  }

  /// A holder that has none left, and lost its latest, fails. One that has some is told of those that it has lost.
  private func workingClaims(of holder: Holder, in state: ClaimState) throws -> [ClaimRecord] {
    let own = claims.book.records.values.filter { $0.isWorking && $0.isHeld(by: holder) }.sorted { $0.since < $1.since }
    let entries = state.entries.values.joined().filter { $0.record.isNamed(for: holder) }
    claims.lostTasks = entries.filter { $0.loss?.isTold == false }.map(\.record.task)
    let latest = entries.max { $0.record.since < $1.record.since }.flatMap { $0.loss?.wasAtWork == true ? $0 : nil }
    if own.isEmpty, let task = try (holder.latestTask ?? latest?.record.task).flatMap(existingTask) {
      try fence(task, from: holder, isForced: isForced)
    }
    return own
  }

  /// Frees a task's claim, and takes the task back to where it was claimed from.
  package func release(_ named: some TaskNaming) throws -> RecordID {
    // The claim may be newer than anything that this clone has seen.
    claims.need = max(claims.need, .telling)
    var task = try task(named)
    try claimState()
    let holder = try context.holder(named: callsActor)
    try fence(task, from: holder, isForced: isForced)
    let record = claims.book[task.id].flatMap { $0.isReleased ? nil : $0 }
    let old = task
    if !task.status.isTerminal, task.assignee != nil {
      if task.isUnderWay { task.move(to: record?.from ?? .first(.ready), at: now) }
      task.unassign()
      tasks.put(task)
    } else if record == nil {
      remarks.append("\(task.handle) was neither claimed nor assigned to anyone at work on it.")
    }
    if record != nil { claims.need = .leave }
    // Offline, it must not free a claim that is made later. Another clone's clock may run ahead of this one's.
    let date = task.status == old.status ? now : task.lastStatusChangeDate
    try plan([.release(date)], for: old, seeing: max(now, record?.since ?? now), by: holder)
    assignments[task.id] = nil
    claims.released.insert(task.id)
    return task.id
  }

  /// A claimed task that goes back to being ready is for anyone to take.
  func freeIfSentBack(_ task: inout TaskRecord, from old: TaskRecord) throws {
    guard task.status != old.status, !task.isUnderWay, let assignee = task.assignee else { return }
    if old.isUnderWay { try claimState() }
    let record = old.isUnderWay ? claims.book[task.id] : nil
    let wasClaimed = record?.holder == assignee || task.hasClaimMark
    if wasClaimed, task.status.category == .ready || task.status == record?.from { task.unassign() }
  }

  /// Works out what the changes of status and assignee mean for claims. Call it once, after the last change.
  ///
  /// - Parameter fencing: Whether the changes are the actor's own, and not some source's.
  func planHandovers(fencing: Bool) throws {
    guard let layout = context.store.location.layout else { return }
    var claimedHere: Set<RecordID>?
    var shards: [String: String] = [:]
    func isKnownAsClaimed(_ id: RecordID) throws -> Bool {
      claimedHere = claimedHere ?? Set(ClaimLedger(of: layout).entries.keys.map(\.task))
      if claimedHere?.contains(id) == true { return true }
      guard claims.state == nil else { return claims.book[id] != nil || claims.book.traces[id] != nil }
      shards[id.shard] = try shards[id.shard] ?? ClaimAuthority.knownText(ofShard: id.shard, in: context.store.git)
      return shards[id.shard]?.contains(id.description) == true
    }
    try planSetbacks(where: isKnownAsClaimed)
    for draft in tasks.all {
      let after = draft.current
      guard !claims.released.contains(after.id) || claims.book[after.id]?.isReleased == false,
        let before = asClaimed(after) ?? draft.original?.record
      else { continue }
      var changes = ClaimNews.Change.all(from: before, to: after, at: now)
      guard !changes.isEmpty || assignments[after.id] != nil else { continue }
      let (given, isForced) = assignments[after.id] ?? (nil, isForced)
      let name = given ?? (claims.claimed.contains(after.id) ? claims.held[after.id]?.holder : nil)
      // A name holds its claims in every clone, even one that has not heard of them. So only the remote can tell
      // whether this is a handover.
      let mayHoldUnseen =
        fencing && (name ?? context.origin.map { $0.isNamed ? $0.actor : nil } ?? context.actor) != nil
        && after.isUnderWay && after.status.category != .working
      let isTaken = before.assignee != nil && (before.isUnderWay || before.hasClaimMark)
      guard try isTaken || mayHoldUnseen || isKnownAsClaimed(after.id) else { continue }

      try claimState()
      claims.subjects.insert(after.id)
      if mayHoldUnseen { claims.need = .leave }
      let holder = try context.holder(named: name)
      if fencing { try fence(before, from: holder, isForced: isForced, movingTo: after.status) }
      let record = claims.book[after.id].flatMap { $0.isReleased ? nil : $0 }
      if changes.isEmpty {
        // The repeat of a change that is saved here can still have work to do at the remote.
        guard let record, record.isHeld(by: holder), after.status.category != .working,
          after.lastStatusChangeDate > record.since
        else { continue }
        changes = [.status(after.status, after.lastStatusChangeDate)]
      }
      // A handover never lapses, so beside the code its ending can wait for the default branch to show it.
      let isMerelyClosing =
        before.status.category != .working && after.status.isTerminal && context.store.kind.followsCode
      guard record != nil || (before.hasClaimMark && !before.status.isTerminal && !isMerelyClosing) else { continue }
      try plan(changes, for: before, seeing: before.lastStatusChangeDate, by: holder)
      if let standing = claims.book[after.id], standing.isWorking, standing.place != nil, !standing.isHeld(by: holder) {
        remarks.append(
          "\(after.handle) is claimed by \(standing.holder), who may still be at work on it. To stop that, \(step: .releaseTask, after.handle)"
        )
      }
    }
  }

  /// Whether a task's last holder acts as if it still had it, as one may whose release was killed before it answered.
  private func hasLetGo(_ holder: Holder, of task: TaskRecord, moving status: TaskStatus) -> Bool {
    let record = claims.book[task.id]
    let wasLast =
      record.map { $0.isReleased && $0.isNamed(for: holder) }
      ?? (claims.book.traces[task.id]?.lastHolder == holder.name)
    let isStillShown = task.status.category == .working && task.assignee == holder.name && record != nil
    return wasLast && (isStillShown || (holder.isNamed && status.category == .review && task.assignee == nil))
  }

  /// A task as this transaction's own claim left it. Only what came after that is news.
  private func asClaimed(_ task: TaskRecord) -> TaskRecord? {
    guard claims.claimed.contains(task.id), let record = claims.held[task.id] else { return nil }
    var claimed = task
    claimed.status = record.status
    claimed.lastStatusChangeDate = record.statusDate
    claimed.values[.assignee] = .text(record.holder)
    return claimed
  }

  private func plan(_ changes: [ClaimNews.Change], for task: TaskRecord, seeing seen: Timestamp, by holder: Holder)
    throws
  {
    let record = claims.book[task.id].flatMap { $0.isReleased ? nil : $0 }
    let own = record.flatMap { $0.isHeld(by: holder) ? $0 : nil }
    let isOnBoard = !context.store.kind.followsCode && (record != nil || task.hasClaimMark)
    claims.need = max(claims.need, own != nil || isOnBoard ? .leave : .telling)
    claims.publishesBoard = claims.publishesBoard || (isOnBoard && record != nil)
    for change in changes {
      guard let own else {
        claims.tell(ClaimNews(task: task.id, change: change, seen: seen), at: now)
        continue
      }
      var news = ClaimNews(change.delayed(until: own.statusDate), by: own)
      news.branch = try context.claimExchange.publishedBranch()
      claims.tell(news, at: now)
      if case .reassignment(let name) = change, name != own.holder { claims.forgotten.insert(ClaimLedger.Key(own)) }
    }
  }

  /// How a holder has lost a task, if it has and so must leave the task alone.
  func loss(of task: TaskRecord, by holder: Holder, movingTo status: TaskStatus?) throws -> String? {
    let loss = try claimState().loss(of: task.id, claimedAs: claims.book[task.id], by: holder)
    return loss ?? (status.map { hasLetGo(holder, of: task, moving: $0) } == true ? "it was released" : nil)
  }

  func fence(_ task: TaskRecord, from holder: Holder, isForced: Bool, movingTo status: TaskStatus? = nil) throws {
    let state = try claimState()
    guard let reason = try loss(of: task, by: holder, movingTo: status) else { return }
    claims.subjects.insert(task.id)
    guard isForced else {
      claims.need = .leave
      throw TransitError(
        .claimLost,
        advising: "You have lost your claim on \(task.handle): \(reason.printable). Nothing was changed. "
          + "Stop work on it, and leave any note as a comment. To go ahead anyway, \(step: .force)")
    }
    // Whoever has overruled the fence once has seen what became of the task.
    let lost = (state.entries[task.id] ?? []).filter { $0.loss != nil && $0.record.isNamed(for: holder) }
    guard claims.book[task.id]?.isWorking != true else { return }
    claims.forgotten.formUnion(lost.map { ClaimLedger.Key($0.record) })
    claims.book[task.id]?.noteLosers([], except: holder.name)
  }
}

extension ClaimNews.Change {
  fileprivate static func all(from before: TaskRecord, to after: TaskRecord, at now: Timestamp) -> [Self] {
    let isMoved = after.status != before.status
    let changes: [Self] = isMoved ? [.status(after.status, after.lastStatusChangeDate)] : []
    guard after.assignee != before.assignee else { return changes }
    if let name = after.assignee { return changes + [.reassignment(name)] }
    // Work that is handed on or finished stays so, whoever is named on it.
    let isHandedOn = after.status.category == .review || after.status.isTerminal || (after.status.isHandoff && isMoved)
    return isHandedOn ? changes : [.release(isMoved ? after.lastStatusChangeDate : now)]
  }

  /// A holder's change comes after its claim, whatever the clocks say.
  fileprivate func delayed(until earliest: Timestamp) -> Self {
    switch self {
    case .status(let status, let date): .status(status, max(date, earliest))
    case .release(let date): .release(max(date, earliest))
    case .reassignment, .setbacks: self
    }
  }
}
