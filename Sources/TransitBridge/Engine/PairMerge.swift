import TransitCore
import TransitKit

/// The merge of one issue into its task.
///
/// Afterwards the agreed state is the issue's, so whatever the task has beyond that is still to be sent.
struct PairMerge {
  private(set) var task: TaskRecord
  /// What came from the forge, in the words of a report.
  private(set) var pulledParts: [String] = []
  private(set) var issueUpdate: IssueUpdate?
  private(set) var conflicts: [String] = []
  private(set) var problems: [String] = []

  private let pair: Pairing.Pair
  private let bridgeContext: BridgeContext
  private let translator: TaskTranslator
  private let ours: IssueValues
  private var link: IssueLink
  private var comments: CommentMerge
  /// The fields whose value here may have reached the issue, and been changed again there.
  private var doubtful: Set<IssueField> = []

  init(_ pair: Pairing.Pair, task: TaskRecord, bridgeContext: BridgeContext, translator: TaskTranslator) throws {
    self.pair = pair
    self.task = task
    self.bridgeContext = bridgeContext
    self.translator = translator
    ours = try translator.values(of: task)
    link = IssueLink(to: pair.issue, in: bridgeContext.repository, on: bridgeContext.kind)
    comments = try CommentMerge(of: task.id, with: pair.issue, in: translator.changes, trusting: bridgeContext.accounts)
  }

  var isShortOfComments: Bool { comments.isShort }
  private var issue: ForgeIssue { pair.issue }
  private var issueName: String { bridgeContext.name(ofIssue: issue.number) }

  private var theirs: IssueValues {
    translator.withinReach(
      issue.values(on: bridgeContext.kind, trusting: bridgeContext.accounts, ours: ours, agreed: link.agreed))
  }

  mutating func run() throws {
    try startLink()
    try catchUpWithReceipt()
    let theirs = theirs
    var issueUpdate = IssueUpdate(task: task, issue: issue, revision: link.revision, before: theirs)
    let replacements = settleRedactions(with: theirs)
    let merged = try pullFields(from: theirs.filter { !link.redacted.contains($0.key) }).merging(replacements) { $1 }
    issueUpdate.wanted = try withoutDeclined(merged.filter { $0.value != theirs[$0.key] }, from: theirs)
    try noteRenames(in: &issueUpdate)
    try pullComments(into: &issueUpdate)
    try holdBackWhatCannotGo(in: &issueUpdate)
    link.write(to: &task, asOf: issue)
    self.issueUpdate = issueUpdate.isEmpty ? nil : issueUpdate
    if case .new = pair.origin { pulledParts = ["created"] }
  }

  /// Takes the task's link, or works out what the two sides must last have agreed on.
  private mutating func startLink() throws {
    switch pair.origin {
    case .linked(let stored):
      // Following a rename may have added to it.
      link = IssueLink(of: task) ?? stored
      link.repository = bridgeContext.repository
      // If the issue has left a milestone that was renamed, its new one may have the old name.
      if let ids = link.milestoneIDs, ids.theirs != issue.milestoneID,
        let name = bridgeContext.mirror.catalog.milestones[ids.theirs],
        let milestone = try translator.changes.projects.milestone(ids.ours), milestone.isNamed(name)
      {
        link.agreed[.milestone] = [milestone.name]
      }
    case .new:
      link.agreed = ours
    case .published(let marker):
      link.agreed = try marker?.publishedValues(in: translator.changes) ?? [:]
      link.agreed[.state] = IssueState.open.value
      // Nobody has edited an issue that was just created. If it differs, the forge altered it or the task has moved on.
      if bridgeContext.created.contains(task.id) {
        link.agreed[.title] = theirs[.title]
        link.agreed[.body] = theirs[.body]
      }
      if let former = IssueLink(of: task) { link.sentComments = former.sentComments }
      pulledParts = bridgeContext.published == nil ? ["linked"] : []
    case .imported:
      link.agreed = translator.importedValues(of: task, from: issue, ours: ours, theirs: theirs)
      pulledParts = ["linked"]
    }
  }

  /// Another clone may have sent an edit that this one has too. If the issue differs now, someone changed it since.
  private mutating func catchUpWithReceipt() throws {
    guard let receipt = bridgeContext.receipt(of: task.id, for: issue) else { return }
    for (field, sending) in receipt.fields where sending.revision > link.revision {
      if try ours[field]?.mark == sending.mark { link.agreed[field] = ours[field] }
    }
    try settle(receipt.attempts.filter { $0.value.revision > link.revision })
    link.revision = max(link.revision, receipt.revision)
    link.sentComments.formUnion(receipt.comments)
  }

  /// A write that nobody saw the end of counts as sent once the issue has changed, so that it undoes nobody's work.
  private mutating func settle(_ attempts: [IssueField: Receipt.Attempt]) throws {
    for (field, attempt) in attempts {
      let hasArrived = try theirs[field]?.mark == attempt.mark
      let mayHaveArrived = try ours[field]?.mark == attempt.mark && issue.updated > attempt.issueUpdated
      guard hasArrived || mayHaveArrived else { continue }
      link.revision = max(link.revision, attempt.revision)
      guard !hasArrived else { continue }
      link.agreed[field] = ours[field]
      doubtful.insert(field)
    }
  }

  /// A field that may still have a secret there never comes in. Returns those that can be replaced with no loss.
  private mutating func settleRedactions(with theirs: IssueValues) -> IssueValues {
    var replacements: IssueValues = [:]
    for field in IssueField.allCases where link.redacted.contains(field) {
      guard let there = theirs[field] else { continue }
      let agreed = RedactedValue(link.agreed[field] ?? [])
      if there == ours[field] || agreed.isFollowed(by: there) {
        link.redacted.remove(field)
      } else if agreed.isAllThatDiffers(from: there) {
        replacements[field] = ours[field]
      } else {
        problems.append(
          "The \(field.noun) of \(issueName) may still hold what was redacted from \(task.handle), so it is left alone. Put \(Secret.mark) in its place there."
        )
      }
    }
    return replacements
  }

  /// Returns the values that the task has afterwards, for the fields that could be merged.
  private mutating func pullFields(from theirs: IssueValues) throws -> IssueValues {
    let hadLostClosing = hasLostClosing(of: theirs)
    if hadLostClosing { link.agreed[.state] = IssueState.open.value }
    let merge = FieldMerge(agreed: link.agreed, ours: ours, theirs: theirs)
    let contested = merge.conflicts.union(doubtful).union(hadLostClosing ? [.state] : [])
    var merged = merge.merged
    for field in IssueField.allCases {
      guard let value = merged[field] else { continue }
      do {
        if value != ours[field] { try take(value, as: field, isConflict: contested.contains(field)) }
        link.agreed[field] = theirs[field]
      } catch let refusal as TransitError where refusal.code == .invalidInput {
        merged[field] = nil
        problems.append(
          "The \(field.noun) of \(issueName) cannot come in. \(refusal.hint) Remove a link on either side.")
      }
    }
    pulledParts += IssueUpdate.parts(
      changing: merged.filter { $0.value != ours[$0.key] }, from: ours, withComments: false)
    if theirs[.body] == nil, !link.redacted.contains(.body) {
      problems.append("The body of \(issueName) is over the limit of 1 MiB, and is left alone.")
    }
    return merged
  }

  /// Whether the task is active only because git merged its ending with a move by someone who had not seen that.
  private func hasLostClosing(of theirs: IssueValues) -> Bool {
    let losers = task.superseded["status", default: []].compactMap {
      task.workflow.statusWords.word(stored: $0).map(TaskStatus.init)
    }
    let staysClosed = [link.agreed, theirs].allSatisfy { IssueState($0[.state]) != .open }
    let wouldReopen = staysClosed && IssueState(ours[.state]) == .open
    return wouldReopen && losers.contains(where: \.isTerminal)
  }

  private mutating func take(_ value: [String], as field: IssueField, isConflict: Bool) throws {
    let key = field.taskField.key
    let former = StoredField.key(key).text(of: task.stored[key])
    let displacesUnbridgedParent = field == .parent && task.parentID != nil && ours[.parent] == []
    try translator.set(field, to: value, in: &task)
    guard isConflict || displacesUnbridgedParent else { return }
    task.losers.add(former, to: key)
    let fate = " To see yours, which is superseded, run: transit show \(task.handle)"
    let cause =
      doubtful.contains(field)
      ? "Sending the \(field.noun) of \(task.handle) was cut short, and \(issueName) has changed since, so"
      : "Both \(task.handle) and \(issueName) changed the \(field.noun), and"
    conflicts.append("\(cause) the issue's stands.\(fate)")
  }

  private mutating func withoutDeclined(_ wanted: IssueValues, from theirs: IssueValues) throws -> IssueValues {
    var kept = wanted
    for (field, marks) in link.declined {
      let refused = Set(marks.pieces(separatedBy: " "))
      let (value, other) = (wanted[field] ?? theirs[field] ?? [], theirs[field] ?? [])
      let changes = field.isSet ? Set(value).symmetricDifference(other).map { [$0] } : wanted[field].map { [$0] } ?? []
      let still = try changes.filter { try refused.contains($0.mark) }
      link.declined[field] = try still.map { try $0.mark }.sorted().joined(separator: " ").nonEmpty
      guard !still.isEmpty else { continue }
      kept[field] = still.count == changes.count ? nil : Set(value).symmetricDifference(still.joined()).sortedSet
    }
    return bridgeContext.options.isFull ? wanted : kept
  }

  /// Finds what the forge is to rename, and keeps the ids by which a later run can tell.
  private mutating func noteRenames(in issueUpdate: inout IssueUpdate) throws {
    let (before, wanted) = (
      issueUpdate.before[.labels] ?? [], issueUpdate.wanted[.labels] ?? issueUpdate.before[.labels] ?? []
    )
    link.renamedLabels = link.renamedLabels.filter {
      before.contains($0) && !wanted.contains($0) && wanted.contains($1)
    }
    issueUpdate.renamedLabels = link.renamedLabels
    issueUpdate.renamesMilestone =
      issueUpdate.wanted[.milestone] != nil
      && link.milestoneIDs.map { $0.theirs == issue.milestoneID && $0.ours == task.milestoneID } == true
    link.labelIDs = Dictionary(issue.labels.compactMap { label in label.id.map { (label.name, $0) } }) { first, _ in
      first
    }
    guard try link.agreed[.milestone] == translator.values(of: task)[.milestone] else { return }
    link.milestoneIDs = issue.milestoneID.flatMap { theirs in task.milestoneID.map { (theirs, $0) } }
  }

  /// Brings the issue's comments in, and finds those of the task's that are to go out.
  private mutating func pullComments(into issueUpdate: inout IssueUpdate) throws {
    let mirror = bridgeContext.mirror
    try comments.pull(mirror.comments(on: issue.number), areAll: mirror.recounted.contains(issue.number))
    link.sentComments.formUnion(comments.delivered)
    if comments.hasPulled { pulledParts.append("comments") }
    let unsent = comments.unsent(under: link)
    if bridgeContext.options.withComments { link.releasedComments.formUnion(unsent.map(\.id)) }
    let due =
      unsent.filter { $0.addressee == link.issueID || link.releasedComments.contains($0.id) }.map {
        CommentUpdate(comment: $0)
      } + comments.revisions
    let refused = try due.filter { try link.declinedComments[$0.key] == $0.mark }
    link.declinedComments = link.declinedComments.filter { key, _ in refused.contains { $0.key == key } }
    issueUpdate.comments = due.filter { bridgeContext.options.isFull || link.declinedComments[$0.key] == nil }
  }

  private mutating func holdBackWhatCannotGo(in issueUpdate: inout IssueUpdate) throws {
    let isNews = bridgeContext.mirror.discoveries.contains(issue.number)
    if issue.isLocked, isNews || !task.status.isTerminal || !issueUpdate.comments.isEmpty {
      problems.append("\(issueName) is locked. Comments on \(task.handle) stay here until it is unlocked.")
      issueUpdate.comments = []
    }
    guard !bridgeContext.kind.closesBlockedIssues, issue.isOpen, issueUpdate.wanted[.state] != nil else { return }
    let blockers = try task.blockedBy.filter { translator.pairing.issues[$0]?.isOpen == true }
      .compactMap(translator.changes.existingTask)
    guard let blocker = blockers.first(where: { !$0.status.isTerminal }) else { return }
    issueUpdate.wanted[.state] = nil
    problems.append(
      "\(issueName) stays open, since \(bridgeContext.kind.title) does not close a blocked issue. "
        + "Finish \(blocker.handle), or run: transit edit \(task.handle) --unblock \(blocker.handle)")
  }
}
