import TransitCore

/// Which tasks a claim could take. `next` and `list --ready` both ask here.
struct Offers {
  enum Verdict { case offered, claimed, elsewhere, awaitingPerson }

  private enum Reason: String, CaseIterable {
    case claimed
    case awaitingPerson = "waiting for a person"
    case assigned = "assigned to someone"
    case heldBack = "blocked, deferred or held back by the plan"
    case elsewhere = "waiting on another branch"
    case passedOver = "not tried again by this run"
    case ended = "done or abandoned on the default branch"
  }

  let book: ClaimBook
  let view: StoreView
  /// The same store with the default branch's changes; nil if it has none.
  private let merged: StoreView?
  private let changedThere: Set<RecordID>
  private let worktrees: [WorkingFiles]
  /// The status that a claim gives, if that has a gate which counts.
  private let gated: TaskStatus?
  private let mostAttempts: Int

  /// Over how many tasks claimers spread.
  private static let widestSpread = 256

  init(_ book: ClaimBook, in view: StoreView, by exchange: ClaimExchange, ignoringGate: Bool = false) throws {
    mostAttempts = book.records.isEmpty ? 0 : try exchange.store.settings.attempts
    let working = view.workflow.first(near: .working)
    gated = ignoringGate || view.workflow.requirements(of: working).isEmpty ? nil : working
    self.book = book
    self.view = view
    let overlay = try exchange.mainLine.overlay(on: view.files)
    changedThere = Set(overlay?.branches.keys.map { $0 } ?? [])
    merged = try overlay.map { try StoreView($0, over: view.files, time: view.time, branches: $0.branches) }
    merged?.code = view.code
    merged?.openCode = { try view.codeView }
    merged?.actor = view.actor
    worktrees = view.files.location.otherWorktrees.map { WorkingFiles($0) }
  }

  /// In no order.
  func tasks(matching query: TaskQuery) throws -> [TaskSummary] {
    let isOpenThere = try openness(to: query)
    return try (candidates(query, in: view) + sentBack(query)).filter {
      try verdict(on: $0) == .offered && isOpenThere($0) && refusalAtGate(of: $0) == nil
    }.map(withAttempts)
  }

  /// With a random number, it is any of those that have the first one's priority, unless the query has its own order.
  func first(matching query: TaskQuery, spreadBy random: UInt64? = nil, where isWanted: (TaskSummary) throws -> Bool)
    throws -> TaskSummary?
  {
    let isOpenThere = try openness(to: query)
    func isOffered(_ task: TaskSummary) throws -> Bool {
      try !task.status.isTerminal && verdict(on: task) == .offered && isOpenThere(task) && isWanted(task)
        && refusalAtGate(of: task) == nil
    }
    let order = query.order ?? .priority
    let all = try order.untriedFirst((candidates(query, in: view) + sentBack(query)).map(withAttempts))
    guard let index = try all.firstIndex(where: isOffered) else { return nil }
    guard let random, order == .priority else { return all[index] }
    let equals = all[index...].prefix {
      $0.priority == all[index].priority && $0.failedAttempts == all[index].failedAttempts
    }.filter { book[$0.id]?.isWorking != true }
      .prefix(Self.widestSpread)
    let start = Int(random % UInt64(max(1, equals.count)))
    return try equals.dropFirst(start).first(where: isOffered) ?? all[index]
  }

  /// The tasks that are in a column, here, on the default branch or by a claim that no file shows yet.
  func occupants(of column: BoardColumn) throws -> Set<RecordID> {
    let view = merged ?? view
    var ids = Set(
      try view.unordered(TaskQuery { $0.statuses = column.statuses.filter { !$0.isTerminal } }, among: nil).map(\.id))
    for record in book.records.values {
      guard
        try view.source.task(withID: record.task).map({ $0.record.lastStatusChangeDate <= record.lastChange }) ?? true
      else { continue }
      if !record.isReleased, !record.status.isTerminal, column.statuses.contains(record.status) {
        ids.insert(record.task)
      } else {
        ids.remove(record.task)
      }
    }
    return ids
  }

  /// Why there is nothing to take.
  func shortage(of query: TaskQuery, passingOver passed: Set<RecordID>) throws -> Message {
    guard !query.statuses.isEmpty else {
      return
        "There is nothing to take: the workflow has no status of the category ready. To add one, \(step: .editWorkflow)"
    }
    for task in try TaskOrder.priority.sorted(candidates(query, in: view)) where gated != nil {
      if try verdict(on: task) == .offered, let refusal = try refusalAtGate(of: task) {
        return "There is nothing to take: \(refusal)."
      }
    }
    var wide = query
    wide.keepsToUnclaimed = false
    wide.omitsHeldBack = false
    wide.isBlocked = nil
    if wide.assignees == [""] { wide.assignees = [] }
    wide.statuses = []
    let active = try view.unordered(wide, among: nil)
    let ready = Set(try candidates(query, in: view).map(\.id))
    let readyThere = Set(try merged.map { try candidates(query, in: $0).map(\.id) } ?? [])
    var counts: [Reason: Int] = [:]
    counts[.elsewhere] = readyThere.subtracting(active.filter { query.statuses.contains($0.status) }.map(\.id)).count
    for task in active
    where query.statuses.contains(task.status) || (task.status.category == .working && task.assignee != nil) {
      counts[
        passed.contains(task.id)
          ? .passedOver
          : try reason(
            toPassOver: task, isReady: readyThere.contains(task.id) || (merged == nil && ready.contains(task.id))),
        default: 0] += 1
    }
    let reasons = Reason.allCases.compactMap { reason in
      counts[reason].flatMap { $0 == 0 ? nil : "\($0.counted("task")) \($0 == 1 ? "is" : "are") \(reason.rawValue)" }
    }
    guard reasons.isEmpty else { return "There is nothing to take: \(reasons.joined(separator: "; "))." }
    let statuses = query.statuses.map(\.rawValue).joined(separator: " or ")
    let isNarrowed = try view.unordered(TaskQuery(), among: nil).count > active.count
    guard !isNarrowed else { return "There is nothing to take: no \(statuses) task matches the filters." }
    guard !active.isEmpty else { return "There is nothing to take: the work is finished." }
    return
      "There is nothing to take: no task is \(statuses). Other statuses have \(active.count.counted("active task"))."
  }

  func refusalAtGate(of task: TaskSummary) throws -> String? {
    guard let gated, var claimed = try view.source.task(withID: task.id)?.record else { return nil }
    // The claim itself gives it an assignee.
    claimed.values[.assignee] = .text(claimed.assignee ?? "its holder")
    return gated.refusal(of: task.handle, lacking: try view.unmetRequirements(of: gated, by: claimed))
  }

  private func reason(toPassOver task: TaskSummary, isReady: Bool) throws -> Reason {
    let there = changedThere.contains(task.id) ? try merged?.source.task(withID: task.id)?.record.summary : nil
    if there?.status.isTerminal == true { return .ended }
    let verdict = try verdict(on: task)
    if verdict == .claimed { return .claimed }
    if verdict == .elsewhere { return .elsewhere }
    if verdict == .awaitingPerson { return .awaitingPerson }
    if (there ?? task).assignee != nil { return .assigned }
    return isReady || there.map { $0.status != task.status } == true ? .elsewhere : .heldBack
  }

  /// The tasks that are ready by their files, and those that are in progress under a claim that no longer holds.
  private func candidates(_ query: TaskQuery, in view: StoreView) throws -> [TaskSummary] {
    var plain = query
    plain.keepsToUnclaimed = false
    let ready = try view.unordered(plain, among: nil)
    let freed = book.records.values.filter { $0.isFree(at: view.time) && query.statuses.contains($0.statusToOfferIn) }
    guard !freed.isEmpty, !query.statuses.contains(where: { $0.category == .working }) else { return ready }
    plain.statuses = [.first(.working)]
    if plain.assignees == [""] { plain.assignees = [] }
    let stranded = try view.unordered(plain, among: Set(freed.map(\.task)))
    return ready + stranded.filter { task in book[task.id].map { task.lastStatusChangeDate <= $0.statusDate } ?? false }
  }

  /// The tasks that are ready again on the default branch, while this one still shows them as someone's work.
  private func sentBack(_ query: TaskQuery) throws -> [TaskSummary] {
    guard let merged else { return [] }
    var plain = query
    plain.keepsToUnclaimed = false
    let listed = Set(try candidates(query, in: view).map(\.id))
    return try merged.unordered(plain, among: changedThere.subtracting(listed)).filter { task in
      guard let here = try view.files.task(withID: task.id)?.record else { return false }
      return task.assignee == nil && here.assignee != nil && here.hasClaimMark && !query.statuses.contains(here.status)
    }
  }

  /// Whether the default branch leaves a task open. It has no say on one that it has not, or that a transaction has changed.
  private func openness(to query: TaskQuery) throws -> (TaskSummary) throws -> Bool {
    guard let merged else { return { _ in true } }
    var unfiltered = TaskQuery.ready()
    unfiltered[.status] = query[.status]
    unfiltered.assignees = query.assignees
    unfiltered.includesAll = true
    let open = Set(try candidates(unfiltered, in: merged).map(\.id))
    return { [view] task in
      try open.contains(task.id)
        || view.files.task(withID: task.id)?.record.summary.setting(.attempts, to: task.values[.attempts]) != task
    }
  }

  /// The default branch may have the answer to a question that was asked on this one.
  private func setbacks(of task: TaskSummary) throws -> Setbacks {
    let there = changedThere.contains(task.id) ? try merged?.source.task(withID: task.id)?.record.summary : nil
    return book.setbacks(of: there ?? task, lapse: (view.time, mostAttempts))
  }

  private func withAttempts(_ task: TaskSummary) throws -> TaskSummary {
    let setbacks = try setbacks(of: task)
    return setbacks.attempts == task.failedAttempts ? task : task.setting(.attempts, to: setbacks.attemptsValue)
  }

  func verdict(on task: TaskSummary) throws -> Verdict {
    if try setbacks(of: task).awaitsPerson { return .awaitingPerson }
    guard let record = book[task.id] else { return try verdictOfWorktrees(on: task) }
    if record.isFree(at: view.time) { return .offered }
    if record.isWorking { return .claimed }
    // A version that is as new as the handover, and ready, has been sent back.
    return task.lastStatusChangeDate >= record.statusDate ? .offered : .elsewhere
  }

  /// Work can be taken up or ended in another worktree without a claim, or by a release that has none.
  private func verdictOfWorktrees(on task: TaskSummary) throws -> Verdict {
    for files in worktrees {
      guard let theirs = try files.task(withID: task.id)?.record,
        theirs.lastStatusChangeDate > task.lastStatusChangeDate
      else { continue }
      if theirs.status.isTerminal || theirs.status.category == .review { return .elsewhere }
      if theirs.assignee != nil { return .claimed }
    }
    return .offered
  }
}

extension ClaimRecord {
  /// Work that was claimed by name from no working status is ordinary work when it comes back.
  var statusToOfferIn: TaskStatus {
    let workflow = Workflow.current
    return from.category == .ready || (from.category == .backlog && from != workflow.start)
      ? from : workflow.first(near: .ready)
  }
}

extension StoreView {
  /// The holder's oldest claim that is still at work, among the tasks that a query's filters leave.
  ///
  /// A handover that was killed between its push and its commit counts too. `entries` and `branch` tell that.
  func unfinishedTask(
    of holder: Holder, in book: ClaimBook, entries: [RecordID: [ClaimLedger.Entry]], on branch: String?,
    matching query: TaskQuery
  ) throws -> RecordID? {
    func isUnsaved(_ record: ClaimRecord) throws -> Bool {
      let change = entries[record.task]?.first { ClaimLedger.Key($0.record) == ClaimLedger.Key(record) }?.ownChange
      guard branch != nil, change?.branch == branch, change?.date == record.statusDate else { return false }
      return try files.task(withID: record.task)?.record.lastStatusChangeDate == record.since
    }
    let own = try book.records.values.filter { try $0.isHeld(by: holder) && ($0.isWorking || isUnsaved($0)) }
      .sorted { $0.since < $1.since }
    guard !own.isEmpty else { return nil }
    var wide = query
    wide.keepsToUnclaimed = false
    wide.omitsHeldBack = false
    wide.assignees = []
    wide.statuses = query.statuses + [.first(.working)]
    let open = Set(try unordered(wide, among: Set(own.map(\.task))).map(\.id))
    return own.map(\.task).first(where: open.contains)
  }
}
