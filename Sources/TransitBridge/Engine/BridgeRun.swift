import TransitCore
import TransitGit
import TransitKit

/// One sync or publication with one forge. It can be stopped at any point, and run again.
final class BridgeRun {
  /// Writing to more issues than this needs consent.
  static let mostUnconfirmed = 10
  /// How often an issue that keeps changing is merged again.
  private static let mostRounds = 3

  let transactor: Transactor
  let options: BridgeOptions
  let reader: MirrorReader
  let forgeTurn: ForgeTurn
  var report = BridgeReport()
  /// The tasks that are being published; nil in a sync.
  var published: [RecordID]?
  /// Those of them whose issues this run has created.
  var created: Set<RecordID> = []

  private var bridge: Bridge
  private let account: String?

  init(_ bridge: Bridge, transactor: Transactor, options: BridgeOptions) throws {
    let store = transactor.context.store
    self.bridge = bridge
    self.transactor = transactor
    self.options = options
    options.onProgress("Contacting \(bridge.endpoint.authority)")
    let api = try RepositoryAPI(ForgeClient(for: bridge, in: store, monitor: transactor.writer.monitor))
    let mirror = try Mirror(at: bridge.mirrorFile(in: store.git.layout), identity: api.identity + " " + api.name)
    api.client.creations = mirror.creations
    account = try api.account()
    reader = MirrorReader(api: api, mirror: mirror, progress: options.onProgress)
    forgeTurn = try ForgeTurn(for: reader, transactor: transactor)
    guard bridge.repositoryID != api.id, !options.isDryRun else { return }
    self.bridge.repositoryID = api.id
    try self.bridge.saveID(in: store.git)
  }

  var repository: String { reader.api.name }
  var monitor: Monitor { transactor.writer.monitor }

  var bridgeContext: BridgeContext {
    var accounts = forgeTurn.book.accounts
    if let account { accounts.logins.insert(account) }
    return BridgeContext(
      bridge: bridge, repository: repository, mirror: reader.mirror, receipts: forgeTurn.book.receipts,
      accounts: accounts, published: published, created: created, options: options)
  }

  func sync() throws -> BridgeReport {
    try keepingMirror {
      let plan = try survey()
      let issueUpdates = options.isPullOnly ? [] : plan.issueUpdates
      if options.isDryRun || (issueUpdates.isEmpty && !plan.changesStore) {
        report = plan.report
        report.pushed = issueUpdates.map(change(for:))
      } else if issueUpdates.isEmpty {
        try commit()
      } else {
        try writingAccount()
        try obtainConsent(for: issueUpdates)
        try takingTurn { try exchange(for: Set(issueUpdates.map(\.task.id))) }
      }
    }
  }

  /// Reads the forge and the authority, and works out what a merge would do.
  func survey() throws -> Reconciliation {
    if !options.isDryRun { try transactor.writer.refuseIfBusy() }
    try reader.open(fully: options.isFull)
    // An account is in the book before it writes, so the book is read last.
    try forgeTurn.consult()
    if !options.isDryRun { try forgeTurn.handIn() }
    return try rehearse()
  }

  /// Works out what a merge would do, after reading any issue of which the store knows more than the mirror.
  func rehearse() throws -> Reconciliation {
    let first = try transactor.rehearse { try Reconciliation(bridgeContext, recording: [], in: $0) }
    let pairing = first.pairing
    let outdated = pairing.pairs.filter { pairing.isOutdated($0) || pairing.mayHaveLostBlockers($0) }.map(
      \.issue.number)
    let (short, doubtful) = (Set(first.shortOfComments), Set(pairing.unseenNumbers + outdated + first.shortOfComments))
    guard !doubtful.isEmpty else { return first }
    for number in doubtful.sorted() { try reader.reread(number, withComments: short.contains(number)) }
    return try transactor.rehearse { try Reconciliation(bridgeContext, recording: [], in: $0) }
  }

  /// Merges and sends, for the tasks that were in the plan.
  func exchange(for tasks: Set<RecordID>) throws {
    var issueUpdates = try commit().filter { tasks.contains($0.task.id) }
    for _ in 0..<Self.mostRounds where !issueUpdates.isEmpty {
      let issueSender = IssueSender(reader: reader, forgeTurn: forgeTurn, monitor: monitor)
      let outcome = Result { try issueSender.deliver(issueUpdates) }
      // GitLab answers a write with only the names of labels. If this fails, the next run learns their ids.
      let isUnsure = issueUpdates.contains {
        reader.mirror.issues[$0.issue.number]?.labels.contains { $0.id == nil } == true
      }
      if isUnsure, case .success = outcome { try? reader.readCatalog() }
      let left = try record(issueSender)
      try outcome.get()
      if let denial = issueSender.denial { throw denial }
      issueUpdates = issueSender.wasOvertaken ? left.filter { tasks.contains($0.task.id) } : []
    }
  }

  /// Runs `body` as the only clone that writes to the repository, with a mirror that has the others' writes.
  func takingTurn(_ body: () throws -> Void) throws {
    let account = try writingAccount()
    options.onProgress("Waiting for a turn at \(repository)")
    try forgeTurn.takeTurn(as: account)
    defer { endTurn() }
    try monitor.checkpoint("turn-taken")
    reader.api.client.beforeWrite = forgeTurn.keepTurn
    try reader.refresh()
    try body()
  }

  /// Saves what `body` has read even if it fails, so that the next run goes on from there.
  func keepingMirror(_ body: () throws -> Void) throws -> BridgeReport {
    let outcome = Result { try body() }
    reader.mirror.creations = reader.api.client.creations
    try reader.mirror.save()
    if case .failure = outcome {
      for sentence in report.conflicts + report.problems { monitor.warn(Message(sentence)) }
    }
    try outcome.get()
    return report
  }

  /// Merges the mirror into the store, and returns what is left to send.
  @discardableResult
  func commit(recording deliveries: [Delivery] = []) throws -> [IssueUpdate] {
    let outcome = try transactor.run(as: .relay) { try Reconciliation(bridgeContext, recording: deliveries, in: $0) }
    var news = outcome.value.report
    // New tasks have their numbers only now.
    for index in news.pulled.indices {
      news.pulled[index].task = try outcome.changes.task(news.pulled[index].task.id).summary
    }
    report.add(news)
    return outcome.value.issueUpdates
  }

  func change(for issueUpdate: IssueUpdate) -> BridgeReport.Change {
    BridgeReport.Change(issueUpdate.task, issue: issueUpdate.issue, in: repository, parts: issueUpdate.parts)
  }

  @discardableResult
  private func writingAccount() throws -> String {
    if let account { return account }
    let client = reader.api.client
    let scope = client.credential.map { "The token from \($0.source) may not read its own user. Give it that scope." }
    let cause = scope ?? "No token was found. \(client.tokenAdvice)"
    let alternative = published == nil ? " To only bring issues in, add --pull-only." : ""
    throw TransitError(.syncFailed, "There are changes for \(repository), and none was sent. \(cause)\(alternative)")
  }

  private func record(_ issueSender: IssueSender) throws -> [IssueUpdate] {
    var news = BridgeReport()
    news.problems = issueSender.problems
    news.pushed = issueSender.deliveries.filter { !$0.parts.isEmpty }.map {
      BridgeReport.Change($0.issueUpdate.task, issue: $0.issueUpdate.issue, in: repository, parts: $0.parts)
    }
    report.add(news)
    return try commit(recording: issueSender.deliveries)
  }

  private func obtainConsent(for issueUpdates: [IssueUpdate]) throws {
    let rewrites = issueUpdates.count { !$0.wanted.isEmpty }
    if rewrites > Self.mostUnconfirmed {
      try options.confirm(
        issueUpdates.map(change(for:)), "This sync would close or rewrite \(rewrites) issues of \(repository).")
    } else if !bridge.isConfirmed {
      try options.confirm(
        issueUpdates.map(change(for:)), "This is the clone's first sync that would write to \(repository).")
    }
    guard !bridge.isConfirmed else { return }
    bridge.isConfirmed = true
    try bridge.save(in: transactor.context.store.git)
  }

  /// What was sent is recorded in the store, so a failure here must not look like the run's own.
  private func endTurn() {
    do {
      try translatingErrors(forgeTurn.endTurn)
    } catch {
      monitor.warn(
        "Other clones cannot write to \(repository) for ten minutes. \(TransitError(wrapping: error).message)")
    }
  }
}
