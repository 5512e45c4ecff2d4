import TransitCore
import TransitEditing
import TransitGit
import TransitStorage
import TransitWriting

/// One sync or publication with one forge. It can be stopped at any point, and run again.
final class BridgeRun {
  /// Writing to more issues than this needs consent.
  static let mostUnconfirmed = 10
  /// How often an issue that keeps changing is merged again.
  private static let mostRounds = 3

  let transactor: Transactor
  let options: BridgeOptions
  let reader: MirrorReader
  let authority: Authority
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
    let mirror = try Mirror(at: bridge.mirrorFile(in: store.git.layout), identity: api.identity)
    account = try api.account()
    reader = MirrorReader(api: api, mirror: mirror, progress: options.onProgress)
    authority = try Authority(for: api.name, on: bridge.kind, transactor: transactor)
  }

  var repository: String { reader.api.name }
  var monitor: Monitor { transactor.writer.monitor }

  var scene: Scene {
    var accounts = authority.book.accounts
    if let account { accounts.logins.insert(account) }
    return Scene(
      bridge: bridge, repository: repository, mirror: reader.mirror, receipts: authority.book.receipts,
      accounts: accounts, published: published, created: created, options: options)
  }

  func sync() throws -> BridgeReport {
    try keepingMirror {
      let plan = try survey()
      let parcels = options.isPullOnly ? [] : plan.parcels
      if options.isDryRun || (parcels.isEmpty && !plan.changesStore) {
        report = plan.report
        report.pushed = parcels.map(change(for:))
      } else if parcels.isEmpty {
        try commit()
      } else {
        try writingAccount()
        try obtainConsent(for: parcels)
        try takingTurn { try exchange(for: Set(parcels.map(\.task.id))) }
      }
    }
  }

  /// Reads the forge and the authority, and works out what a merge would do.
  func survey() throws -> Reconciliation {
    if !options.isDryRun { try transactor.writer.refuseIfBusy() }
    try reader.open(fully: options.isFull)
    // An account is in the book before it writes, so the book is read last.
    try authority.consult()
    if !options.isDryRun { try authority.handIn() }
    return try rehearse()
  }

  /// Works out what a merge would do, after reading any issue of which the store knows more than the mirror.
  func rehearse() throws -> Reconciliation {
    let first = try transactor.rehearse { try Reconciliation(scene, recording: [], in: $0) }
    let pairing = first.pairing
    let doubtful = pairing.unseenNumbers + pairing.pairs.filter(pairing.isOutdated).map(\.issue.number)
    guard !doubtful.isEmpty else { return first }
    for number in doubtful { try reader.reread(number) }
    return try transactor.rehearse { try Reconciliation(scene, recording: [], in: $0) }
  }

  /// Merges and sends, for the tasks that were in the plan.
  func exchange(for tasks: Set<RecordID>) throws {
    var parcels = try commit().filter { tasks.contains($0.task.id) }
    for _ in 0..<Self.mostRounds where !parcels.isEmpty {
      let courier = Courier(reader: reader, authority: authority, monitor: monitor)
      let outcome = Result { try courier.deliver(parcels) }
      let left = try record(courier)
      try outcome.get()
      if let denial = courier.denial { throw denial }
      parcels = courier.wasOvertaken ? left.filter { tasks.contains($0.task.id) } : []
    }
  }

  /// Runs `body` as the only clone that writes to the repository, with a mirror that has the others' writes.
  func takingTurn(_ body: () throws -> Void) throws {
    let account = try writingAccount()
    options.onProgress("Waiting for a turn at \(repository)")
    try authority.takeTurn(as: account)
    defer { endTurn() }
    try monitor.checkpoint("turn-taken")
    reader.api.client.beforeWrite = authority.keepTurn
    try reader.refresh()
    try body()
  }

  /// Saves what `body` has read even if it fails, so that the next run goes on from there.
  func keepingMirror(_ body: () throws -> Void) throws -> BridgeReport {
    let outcome = Result { try body() }
    try reader.mirror.save()
    if case .failure = outcome {
      for sentence in report.conflicts + report.problems { monitor.warn(Message(sentence)) }
    }
    try outcome.get()
    return report
  }

  /// Merges the mirror into the store, and returns what is left to send.
  @discardableResult
  func commit(recording deliveries: [Delivery] = []) throws -> [Parcel] {
    let outcome = try transactor.run { try Reconciliation(scene, recording: deliveries, in: $0) }
    var news = outcome.value.report
    // New tasks have their numbers only now.
    for index in news.pulled.indices {
      news.pulled[index].task = try outcome.changes.task(news.pulled[index].task.id).summary
    }
    report.add(news)
    return outcome.value.parcels
  }

  func change(for parcel: Parcel) -> BridgeReport.Change {
    BridgeReport.Change(parcel.task, issue: parcel.issue, in: repository, parts: parcel.parts)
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

  private func record(_ courier: Courier) throws -> [Parcel] {
    var news = BridgeReport()
    news.problems = courier.problems
    news.pushed = courier.deliveries.filter { !$0.parts.isEmpty }.map {
      BridgeReport.Change($0.parcel.task, issue: $0.parcel.issue, in: repository, parts: $0.parts)
    }
    report.add(news)
    return try commit(recording: courier.deliveries)
  }

  private func obtainConsent(for parcels: [Parcel]) throws {
    let rewrites = parcels.count { !$0.wanted.isEmpty }
    if rewrites > Self.mostUnconfirmed {
      try options.confirm(
        parcels.map(change(for:)), "This sync would close or rewrite \(rewrites) issues of \(repository).")
    } else if !bridge.isConfirmed {
      try options.confirm(
        parcels.map(change(for:)), "This is the clone's first sync that would write to \(repository).")
    }
    guard !bridge.isConfirmed else { return }
    bridge.isConfirmed = true
    try bridge.save(in: transactor.context.store.git)
  }

  /// What was sent is recorded in the store, so a failure here must not look like the run's own.
  private func endTurn() {
    do {
      try translatingErrors(authority.endTurn)
    } catch {
      monitor.warn(
        "Other clones cannot write to \(repository) for ten minutes. \(TransitError(wrapping: error).message)")
    }
  }
}
