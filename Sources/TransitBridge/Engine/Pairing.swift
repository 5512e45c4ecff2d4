import TransitCore
import TransitKit
import TransitSystem

/// Which task each issue belongs to. Every clone finds the same, which is why nothing is ever doubled.
struct Pairing {
  enum Origin {
    /// The task's file names the issue.
    case linked(IssueLink)
    /// The issue was created for the task, and this branch has no record of that.
    case published(TaskMarker?)
    /// An import brought the issue.
    case imported
    /// The task is yet to be added.
    case new
  }

  struct Pair {
    let task: RecordID
    let issue: ForgeIssue
    let origin: Origin
  }

  private(set) var pairs: [Pair] = []
  private(set) var issues: [RecordID: ForgeIssue] = [:]
  private(set) var tasks: [Int: RecordID] = [:]
  /// The links of tasks to issues of this repository that are not there.
  private(set) var broken: [RecordID: IssueLink] = [:]
  private(set) var problems: [String] = []

  private let bridgeContext: BridgeContext
  let records: [RecordID: TaskRecord]
  /// The unlinked tasks that an import from this kind of forge brought, by the number of their issue.
  private let imports: [String?: [TaskRecord]]
  private let unlinkedIssues: Set<String>
  private let receiptHolders: [Int: [RecordID]]

  init(_ bridgeContext: BridgeContext, in changes: ChangeSet) throws {
    let all = try Self.everyTask(in: changes).sorted { ($0.creationDate, $0.id) < ($1.creationDate, $1.id) }
    let imported = all.filter {
      $0.metadata[ImportKeys.source] == bridgeContext.kind.importSource && $0.unknown[BridgeKeys.issue] == nil
    }
    self.bridgeContext = bridgeContext
    records = Dictionary(uniqueKeysWithValues: all.map { ($0.id, $0) })
    imports = Dictionary(grouping: imported) { $0.metadata[ImportKeys.id] ?? $0.metadata[ImportKeys.url]?.lastPathName }
    unlinkedIssues = Set(all.flatMap { $0.unknown[BridgeKeys.formerIssues]?.strings ?? [] })
    receiptHolders = Dictionary(grouping: bridgeContext.receipts.keys.sorted()) {
      bridgeContext.receipts[$0]?.number ?? 0
    }
    for task in all { followLink(of: task) }
    for issue in bridgeContext.mirror.sortedIssues where tasks[issue.number] == nil { try place(issue) }
  }

  /// The issues that tasks or receipts name, and that no list has shown.
  var unseenNumbers: [Int] {
    let receipted = bridgeContext.receipts.filter { records[$0.key] != nil && issues[$0.key] == nil }.map(
      \.value.number)
    let named = Set(broken.values.map(\.number) + receipted)
    return named.filter { bridgeContext.mirror.issues[$0] == nil && bridgeContext.mirror.absences[$0] == nil }.sorted()
  }

  /// Whether some clone has seen a later state of a pair's issue than the mirror has.
  func isOutdated(_ pair: Pair) -> Bool {
    guard case .linked(let link) = pair.origin else { return false }
    let dates = [link.issueUpdated, bridgeContext.receipt(of: pair.task, for: pair.issue)?.issueUpdated]
    return dates.compactMap { $0 }.contains { $0 > pair.issue.updated }
  }

  /// Whether a task had blockers that its issue is only assumed to have lost.
  func mayHaveLostBlockers(_ pair: Pair) -> Bool {
    guard case .linked(let link) = pair.origin else { return false }
    return pair.issue.areBlockersAssumed && link.agreed[.blockedBy]?.isEmpty == false
  }

  /// A damaged file stops the bridge, which might otherwise give its issue a second task.
  private static func everyTask(in changes: ChangeSet) throws -> [TaskRecord] {
    var damage: FileProblem?
    let ids = try WorkingFiles(changes.files.location, skip: { damage = damage ?? $0 }).taskIDs()
    if let damage { throw damage }
    return try ids.sorted().compactMap(changes.existingTask)
  }

  private mutating func pair(_ task: RecordID, with issue: ForgeIssue, _ origin: Origin) {
    pairs.append(Pair(task: task, issue: issue, origin: origin))
    issues[task] = issue
    tasks[issue.number] = task
    broken[task] = nil
  }

  private mutating func followLink(of task: TaskRecord) {
    guard let link = IssueLink(of: task) else { return }
    guard let issue = bridgeContext.mirror.issues[link.number], link.names(issue, on: bridgeContext.kind) else {
      if bridgeContext.isAbout(link) { broken[task.id] = link }
      return
    }
    guard let first = tasks[issue.number].flatMap({ records[$0] }) else {
      return pair(task.id, with: issue, .linked(link))
    }
    problems.append(
      "\(task.handle) and \(first.handle) both name \(bridgeContext.name(ofIssue: issue.number)), and only \(first.handle) is "
        + "bridged. Remove \(BridgeKeys.issue.quoted) from the other's file.")
  }

  private mutating func place(_ issue: ForgeIssue) throws {
    guard !unlinkedIssues.contains(IssueLink(to: issue, in: bridgeContext.repository, on: bridgeContext.kind).issueKey)
    else { return }
    let marker = issue.marker(trusting: bridgeContext.accounts)?.marker
    let receipted = receiptHolders[issue.number]?.first { bridgeContext.receipt(of: $0, for: issue) != nil }
    let derivedID = try RecordID(derivedFrom: bridgeContext.kind.identifyingWords(ofIssueAt: issue.url))
    let imports = ImportedCandidates(for: issue, among: unpairedImports(numbered: issue.number))
    if let task = imports.match, marker == nil {
      pair(task.id, with: issue, .imported)
    } else if let owner = receipted ?? marker?.task, owner != derivedID, issues[owner] == nil {
      adopt(issue, for: owner, marker: marker, wasRecorded: receipted != nil)
    } else if let task = records[derivedID] {
      try place(issue, beside: task)
    } else if let task = try imports.lookAlike() {
      askAbout(task, and: issue)
    } else if bridgeContext.published == nil {
      pair(derivedID, with: issue, .new)
    }
  }

  /// Pairs an issue with the task that it was created for, unless the commit that does so is on its way.
  private mutating func adopt(_ issue: ForgeIssue, for owner: RecordID, marker: TaskMarker?, wasRecorded: Bool) {
    let name = bridgeContext.name(ofIssue: issue.number)
    guard let task = records[owner] else {
      return report("\(name) belongs to a task that this branch lacks (\(owner.short)). It waits until that arrives.")
    }
    guard task.unknown[BridgeKeys.issue] == nil || broken[owner] != nil else {
      return report("\(name) was created for \(task.handle), whose file names another issue. It is left alone.")
    }
    // Any app's marker counts once an app has bridged, which is too little proof to let a task's changes out on.
    let wasCutShort = !wasRecorded && bridgeContext.accounts.logins.contains(issue.author.lowercased())
    guard wasCutShort || bridgeContext.published?.contains(owner) == true else {
      return report(
        "\(task.handle) was published as \(name) in a commit that this branch lacks. Run \"transit sync\" here and "
          + "where it was published. If that commit is lost, run: transit bridge publish \(task.handle)")
    }
    pair(owner, with: issue, .published(marker))
  }

  /// Places an issue whose address some task's id was derived from.
  private mutating func place(_ issue: ForgeIssue, beside task: TaskRecord) throws {
    let isUnlinked = task.unknown[BridgeKeys.issue] == nil
    if isUnlinked, issue.mayBeSource(of: task) { return pair(task.id, with: issue, .imported) }
    guard isUnlinked || IssueLink(of: task) != nil else {
      return report(
        "\(BridgeKeys.issue.quoted) in the file of \(task.handle) cannot be read. Remove it to link the task afresh."
      )
    }
    // The repository was made anew, and this is another issue at the same address.
    let id = try RecordID(
      derivedFrom: bridgeContext.kind.identifyingWords(ofIssueAt: issue.url) + [issue.created.description])
    if records[id] == nil, bridgeContext.published == nil { pair(id, with: issue, .new) }
  }

  private func unpairedImports(numbered number: Int) -> [TaskRecord] {
    imports[String(number), default: []].filter { issues[$0.id] == nil }
  }

  /// To link the two could make a task public, and to add a task could double one.
  private mutating func askAbout(_ task: TaskRecord, and issue: ForgeIssue) {
    let link = "transit edit \(task.handle) --meta \("import.url=\(issue.url.printable)".shellWord)"
    let part = "transit edit \(task.handle) --unset-meta import.source"
    report(
      "\(bridgeContext.name(ofIssue: issue.number)) waits, because \(task.handle) was imported with its number and title, "
        + "perhaps from another repository. If they are the same, run \"\(link)\". If not, run \"\(part)\".")
  }

  private mutating func report(_ problem: String) {
    if bridgeContext.published == nil { problems.append(problem) }
  }
}
