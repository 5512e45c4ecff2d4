import TransitCore
import TransitGit
import TransitSystem

/// Takes a secret out of a store: out of a shared board's whole history, or beside the code out of the working files.
struct Redactor {
  private let transactor: Transactor
  private var report = RedactionReport()

  private init(_ transactor: Transactor) { self.transactor = transactor }

  private var writer: Writer { transactor.writer }
  private var store: StoreRepository { writer.store }

  /// - Parameters:
  ///   - target: What to take out.
  ///   - transactor: The store.
  ///   - confirm: Is asked before a history is rewritten, and throws to refuse.
  static func run(_ target: RedactionTarget, with transactor: Transactor, confirm: (RedactionReport) throws -> Void)
    throws
    -> RedactionReport
  {
    var redactor = Redactor(transactor)
    return try redactor.run(target, confirm: confirm)
  }

  private mutating func run(_ target: RedactionTarget, confirm: (RedactionReport) throws -> Void) throws
    -> RedactionReport
  {
    guard !store.isSandboxed else { throw TransitError.sandboxed("take out a secret") }
    let isShared = !store.kind.followsCode
    if isShared { try bringUpToDate() }
    let redaction =
      switch target {
      case .text(let secret): Redaction(of: [secret])
      case .attachment(let name, let task): Redaction(of: [], attachments: [try hash(ofAttachment: name, on: task)])
      }
    try isShared ? rewriteHistory(redaction, confirm: confirm) : changeWorkingFiles(redaction)
    try Traces(in: store).remove(of: redaction.scrubber)
    if redaction.scrubber.isInContent(Workflow.current.file ?? []) {
      writer.monitor.warn("The workflow holds that text too, and is left as it is. \(step: .editWorkflow)")
    }
    if case .text = target, report.files.contains(where: StorePath.isAttachment) {
      writer.monitor.inform(
        "An attachment that held it is kept without it if it is UTF-8 text, and is otherwise removed.")
    }
    report.remainingCommits = try commits(holding: redaction)
    return report
  }

  private func bringUpToDate() throws {
    guard writer.commits != false else {
      throw TransitError.invalid(
        "Transit must make and publish commits to take a secret off the board. To go ahead, \(step: .allowCommit)")
    }
    // What is not published yet may hold the secret too.
    _ = try SharedBoardRoute.sync(SyncOptions { $0.publishes = false }, with: transactor)
    guard let head = try store.objects.resolve(SharedBoard.ref), try store.git.isCutShort(head) else { return }
    throw TransitError(
      .needsGit, advising: "This shallow clone lacks some of the board's history. First \(git: "fetch", "--unshallow")")
  }

  private mutating func rewriteHistory(_ redaction: Redaction, confirm: (RedactionReport) throws -> Void) throws {
    let refusal = { (_: String) in
      TransitError(.syncFailed, "The board kept changing, so nothing was taken out. Try again when it is quieter.")
    }
    try OptimisticPush.run(for: .seconds(600), orThrow: refusal) { round in
      if round > 0 { try bringUpToDate() }
      let remote = try SharedBoardRemote.asking(for: store, onFailure: { _ in })
      let published = try remote?.seenTip()
      guard let head = try store.objects.resolve(SharedBoard.ref) else { return .done(()) }
      let rewrite = try HistoryRewrite(of: head, without: redaction, in: store, monitor: writer.monitor)
      guard let tip = rewrite.tip else { return .done(()) }
      let isConfirmed = report.rewrittenCommits > 0
      report.files = rewrite.changedPaths.sortedSet
      report.rewrittenCommits = rewrite.count
      report.remote = published == nil ? nil : remote?.transport.remote.title
      if !isConfirmed { try confirm(report) }
      guard let remote, let published else {
        return try SharedBoardBranch.advance(from: head, to: tip, by: writer) == nil ? .stale : .done(())
      }
      if let reason = try remote.replace(published, with: tip) { return .lost(onto: published, reason: reason) }
      writer.monitor.pointOfNoReturn("rewrite-pushed")
      // This clone follows as any other will, and so keeps what has been written here meanwhile.
      var branch = SharedBoardBranch(writer: writer, remote: remote, onLoss: .accept, seen: head)
      branch.knowsOfLoss = true
      _ = try branch.follow(remote.fetch())
      return .done(())
    }
  }

  /// Each change is a write with a stamp, so that it wins over the old text in every merge.
  private mutating func changeWorkingFiles(_ start: Redaction) throws {
    try writer.withFiles { locked in
      var redaction = start
      let moment = try store.momentOfWrite()
      var changes: [String: FileChange] = [:]
      report.files = []
      for path in Redaction.inOrder(try files(below: StorePath.root), by: \.self) {
        try Interruption.checkSignal()
        guard let file = try StoreFile(path, under: store.location.root, limit: Limits.mergedFileBytes) else {
          continue
        }
        var new = try redaction.scrubbed(file)
        guard new != file else { continue }
        if let plain = new, plain.bytes != file.bytes, let old = try? file.record(), let record = try plain.record() {
          // A key that is removed leaves a stamp under its name.
          let written = record.replacingStamps(with: old.record.stamps).stamped(since: old, at: moment)
          var again = Redaction(of: start.scrubber.secrets)
          new = try again.scrubbed(StoreFile(path: plain.path, bytes: written.record.file))
        }
        if new?.path != path { changes[path] = FileChange(path: path, old: file.bytes, new: nil) }
        if let new {
          changes[new.path] = FileChange(
            path: new.path, old: try Files.read(store.location.absolute(new.path)), new: new.bytes)
        }
        report.files.append(new?.path ?? path)
      }
      try locked.apply(changes.values.sorted { $0.path < $1.path }, message: .redaction)
    }
  }

  private func files(below folder: String) throws -> [String] {
    try Folder.entries(at: store.location.absolute(folder)).filter { !StorePath.isHidden($0.name) }.flatMap { entry in
      let path = folder + "/" + entry.name
      return entry.kind == .folder ? try files(below: path) : entry.kind == .file && StorePath.isOwn(path) ? [path] : []
    }
  }

  /// Every commit of any branch that changed a store, oldest first.
  private func history() throws -> [LogEntry] {
    var query = LogQuery(from: [], paths: [StorePath.root])
    query.includesAllRefs = true
    query.isStrictlyOrdered = true
    return try store.git.log(query).reversed()
  }

  private func commits(holding start: Redaction) throws -> [(commit: String, subject: String)] {
    var redaction = start
    let objects = try store.objects
    return try history().filter { entry in
      try Interruption.check()
      let changed = try Redaction.inOrder(entry.files, by: \.path).filter { file in
        guard let blob = file.new, case let stored = StoreFile(path: file.path, bytes: try objects.read(.blob, blob))
        else { return false }
        // Its stamps alone can differ, where an earlier version held the secret.
        var alone = Redaction(of: start.scrubber.secrets, attachments: Set(redaction.scrubber.attachments.keys))
        return try StorePath.isAttachment(file.path)
          ? redaction.scrubbed(stored) != stored : alone.scrubbed(stored) != stored
      }
      guard changed.isEmpty else { return true }
      let message = try objects.commit(entry.commit).message
      return redaction.scrubbed(message: message) != message
    }.reversed().map { ($0.commit.description, start.scrubbed(message: $0.subject)) }
  }

  /// It may have been taken off its task already, so earlier versions count.
  private func hash(ofAttachment name: String, on reference: TaskReference?) throws -> String {
    let view = try transactor.context.reader.view()
    let only = try reference.map { try view.stored($0).record }
    var versions =
      try only.map { [$0] }
      ?? view.unordered(.all, among: nil).compactMap { try view.source.task(withID: $0.id)?.record }
    func holders() -> [String: TaskRecord] {
      let found = versions.flatMap { task in
        task.attachments.filter { [$0.name, $0.path].contains(name) }.map { ($0.hash, task) }
      }
      return Dictionary(found) { $1 }
    }
    if holders().isEmpty {
      let objects = try store.objects
      versions = try history().flatMap(\.files).compactMap { try objects.record(at: $0.path, in: $0.new)?.task }
        .filter { !$0.attachments.isEmpty && $0.id == only?.id ?? $0.id }
    }
    let found = holders()
    guard let first = found.keys.first else {
      throw TransitError(
        .attachmentNotFound,
        "\(only.map { $0.handle + " has never" } ?? "No task has ever") had an attachment \(name.quoted). Check its name."
      )
    }
    guard found.count == 1 else {
      let list = found.map { "\(StorePath.ofAttachment($0)) on \($1.handle)" }.sorted().prefix(8).joined(
        separator: ", ")
      throw TransitError.invalid(
        "\(found.count) files are called \(name.quoted): \(list). Name the task too, or give the path.")
    }
    return first
  }
}
