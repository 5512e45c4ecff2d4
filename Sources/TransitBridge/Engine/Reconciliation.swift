import TransitCore
import TransitKit

/// Merges the mirror into the store, and finds what is left to send. It uses no network.
struct Reconciliation {
  let pairing: Pairing
  private(set) var report = BridgeReport()
  private(set) var issueUpdates: [IssueUpdate] = []
  private(set) var changesStore = false
  /// The issues that seem to have lost a comment, which only a new list of their comments can prove.
  private(set) var shortOfComments: [Int] = []

  private let bridgeContext: BridgeContext
  private let changes: ChangeSet

  /// - Parameters:
  ///   - bridgeContext: The forge's side.
  ///   - deliveries: What has just been sent, and is recorded first.
  ///   - changes: The store.
  init(_ bridgeContext: BridgeContext, recording deliveries: [Delivery], in changes: ChangeSet) throws {
    self.bridgeContext = bridgeContext
    self.changes = changes
    for delivery in deliveries { try Self.record(delivery, in: changes) }
    pairing = try Pairing(bridgeContext, in: changes)
    report.problems = pairing.problems
    if bridgeContext.published == nil {
      report.renames = try Renames(pairing: pairing, catalog: bridgeContext.mirror.catalog, changes: changes).follow()
    }
    // Every task has to be there before any can name another.
    for pair in pairing.pairs { try addTaskIfNew(pair) }
    for pair in pairing.pairs where isInScope(pair.task) { try merge(pair) }
    try reportBrokenLinks()

    let touched = Set(changes.tasks.changed.map(\.current.id) + changes.comments.changed.map(\.current.taskID))
    changesStore = !touched.isEmpty || !report.renames.isEmpty
    changes.message = CommitMessage(
      bridging: touched.count, with: bridgeContext.repository, on: bridgeContext.kind.rawValue)
  }

  private func isInScope(_ task: RecordID) -> Bool { bridgeContext.published?.contains(task) ?? true }

  private static func record(_ delivery: Delivery, in changes: ChangeSet) throws {
    guard var task = try changes.existingTask(delivery.issueUpdate.task.id), var link = IssueLink(of: task),
      link.number == delivery.issueUpdate.issue.number
    else { return }
    delivery.apply(to: &link)
    link.write(to: &task, asOf: delivery.issue)
    try changes.put(task)
  }

  /// A new task depends on nothing but its issue, so every clone that adds it writes the same file.
  private func addTaskIfNew(_ pair: Pairing.Pair) throws {
    guard case .new = pair.origin else { return }
    guard try changes.projects[bridgeContext.bridge.projectID]?.isArchived == false else {
      throw TransitError(
        .projectNotFound,
        "The project for the issues of \(bridgeContext.repository) is archived, or is not on this branch. Bring it back, or "
          + "add the bridge again with -p PROJECT.")
    }
    let issue = pair.issue
    let values = issue.values(on: bridgeContext.kind, trusting: bridgeContext.accounts, ours: [:], agreed: [:])
    var task = TaskRecord(
      id: pair.task, name: values[.title]?.first ?? "", type: TaskType(suggestedBy: issue.labels.map(\.name)),
      projectID: bridgeContext.bridge.projectID, creationDate: issue.created)
    task.move(to: (IssueState(values[.state]) ?? .open).status, at: issue.closed ?? issue.updated)
    try changes.put(task)
  }

  private mutating func merge(_ pair: Pairing.Pair) throws {
    guard let task = try changes.existingTask(pair.task) else { return }
    guard !pairing.isOutdated(pair) else {
      let name = bridgeContext.name(ofIssue: pair.issue.number)
      return report.problems.append(
        "The forge gave an older \(name) than \(task.handle) knows. It waits for a newer one.")
    }
    var merge = try PairMerge(
      pair, task: task, bridgeContext: bridgeContext, translator: TaskTranslator(changes: changes, pairing: pairing))
    try merge.run()
    try changes.put(merge.task)
    if merge.isShortOfComments { shortOfComments.append(pair.issue.number) }
    report.conflicts += merge.conflicts
    report.problems += merge.problems
    if !merge.pulledParts.isEmpty {
      report.pulled.append(
        BridgeReport.Change(merge.task, issue: pair.issue, in: bridgeContext.repository, parts: merge.pulledParts))
    }
    if let issueUpdate = merge.issueUpdate { issueUpdates.append(issueUpdate) }
  }

  /// Says so in every sync while a task is active, and once if it has ended.
  private mutating func reportBrokenLinks() throws {
    for (id, link) in pairing.broken.sorted(by: { $0.value.number < $1.value.number })
    where bridgeContext.published == nil {
      guard let task = try changes.existingTask(id) else { continue }
      guard !task.status.isTerminal || bridgeContext.mirror.discoveries.contains(link.number) else { continue }
      let absence = bridgeContext.mirror.absences[link.number]
      let advice = absence == .deleted ? " For a new issue, run: transit bridge publish \(task.handle)" : ""
      report.problems.append(
        "\(bridgeContext.name(ofIssue: link.number)) \(absence?.phrase ?? "is now another issue"). "
          + "\(task.handle) is kept, and nothing is sent for it.\(advice)")
    }
  }
}
