import TransitCore
import TransitGit

/// The commits that changed a store or one task, and the code commits that mention it.
struct TaskLog {
  private let store: StoreRepository
  private let code: CodeRepository
  private let reader: StoreReader
  private let monitor: Monitor

  init(of store: StoreRepository, code: CodeRepository, reader: StoreReader, monitor: Monitor) {
    self.store = store
    self.code = code
    self.reader = reader
    self.monitor = monitor
  }

  /// Newest first.
  func entries(about reference: TaskReference?, matching filter: LogFilter) throws -> [HistoryEntry] {
    let view = try reader.view()
    try store.warnIfCutShort(monitor)
    guard let reference else { return try history(of: nil, in: view, matching: filter) }
    let task = try view.stored(reference)
    var entries = try history(of: task, in: view, matching: filter)
    let mentions = try mentions(of: task.record).filter { filter.passes(date: $0.date, names: [$0.author]) }
    for mention in mentions where !entries.contains(where: { $0.commit == mention.commit }) {
      entries.insert(mention, at: entries.firstIndex { $0.date < mention.date } ?? entries.endIndex)
    }
    return Array(entries.prefix(max(0, filter.limit ?? .max)))
  }

  /// The task itself can be shown without git, so a failure is a warning.
  func background(of task: TaskRecord) -> TaskBackground {
    var background =
      (try? CodeView(of: code, in: store.surroundings, monitor: monitor))?.background(of: task) ?? TaskBackground()
    do {
      background.abandonedFrom = try translatingErrors { try statusBeforeAbandoning(task) }
    } catch {
      monitor.warnOnce("Its history is left out. \(TransitError(wrapping: error).message)")
    }
    return background
  }

  private func statusBeforeAbandoning(_ task: TaskRecord) throws -> TaskStatus? {
    guard task.status.category == .abandoned, store.location.layout != nil else { return nil }
    let view = try reader.view()
    guard let stored = try view.source.task(withID: task.id) else { return nil }
    // Usually the last commit is the one, and git can stop there.
    for limit in [1, nil] {
      let changes = try history(of: stored, in: view, matching: LogFilter { $0.limit = limit }).flatMap {
        $0.diff?.tasks ?? []
      }.compactMap(
        \.change)
      let versions = changes.flatMap { [$0.new?.task, $0.old?.task] }.compactMap { $0 }
      let earlier = versions.filter {
        $0.status.category != .abandoned && $0.lastStatusChangeDate <= task.lastStatusChangeDate
      }
      if let before = earlier.max(by: { $0.lastStatusChangeDate < $1.lastStatusChangeDate }) { return before.status }
    }
    return nil
  }

  private func mentions(of task: TaskRecord) throws -> [HistoryEntry] {
    code.layout == nil || !reader.showsCode ? [] : try CodeTrail(of: code, monitor: monitor).mentions(of: task)
  }

  private func history(of task: Stored<TaskRecord>?, in view: StoreView, matching filter: LogFilter) throws
    -> [HistoryEntry]
  {
    let limit = filter.limit
    guard let head = try store.objects.resolve("HEAD") else { return [] }
    var query = LogQuery(
      from: [head], paths: task.map(Self.paths(of:)) ?? StorePath.recordFolders + [StorePath.workflow])
    query.isStrictlyOrdered = true
    query.committedSince = filter.since?.seconds
    // A merge that settles no conflict is listed with no files, so it may take more commits than are wanted.
    query.page = limit.map { $0 <= 1 ? 0..<1 : 0..<min($0, 1 << 24) * 3 }
    var entries: [HistoryEntry] = []
    while entries.count < limit ?? .max {
      let log = try store.git.log(query)
      for entry in log where entries.count < limit ?? .max {
        guard try passes(entry, filter) else { continue }
        let described = try describe(entry, in: view) { task == nil || $0.comment?.taskID ?? $0.id == task?.record.id }
        if let described { entries.append(described) }
      }
      guard let page = query.page, log.count == page.count else { break }
      query.page = page.upperBound..<page.upperBound + page.count * 8
    }
    return entries
  }

  private func passes(_ entry: LogEntry, _ filter: LogFilter) throws -> Bool {
    let actor = filter.author == nil ? nil : CommitMessage.actor(in: try store.objects.commit(entry.commit).message)
    return filter.passes(
      date: Timestamp(seconds: entry.author.seconds), names: [entry.author.name, entry.author.email, actor])
  }

  /// Where a task and its comments are, or may have been.
  private static func paths(of task: Stored<TaskRecord>) -> [String] {
    let own = task.files.flatMap { [$0.path, ($0.path.removingSuffix(".json") ?? $0.path) + StorePath.commentsSuffix] }
    let folder = StorePath.folder(forTask: task.record.id)
    let hasFirstName = task.path.hasPrefix(folder) && task.path.hasSuffix("-\(task.record.id.short).json")
    // The earlier name of a renamed file is not known, but its earlier folder is.
    return hasFirstName ? own : own + [folder]
  }

  /// Nil if the commit changed none of the records that are wanted.
  func describe(_ entry: LogEntry, in view: StoreView, keeping isWanted: (AnyRecord) -> Bool) throws -> HistoryEntry? {
    let changes = try store.objects.recordChanges(in: entry).filter { isWanted($0.latest) }
    var diff = try StoreDiff(changes) { id, kind in
      guard kind == .task else { return view.projects.record(id) }
      return try view.source.task(withID: id).map { .task($0.record) }
    }
    if let file = entry.files.first(where: { $0.path == StorePath.workflow }) {
      let sides = try [file.inFirstParent, file.new].map { try $0.map { try store.objects.read(.blob, $0) } }
      diff.noteWorkflow(from: sides[0], to: sides[1])
    }
    guard !diff.isEmpty else { return nil }
    var described = HistoryEntry(
      commit: entry.commit.description, author: entry.author.name, date: Timestamp(seconds: entry.author.seconds),
      subject: entry.subject, diff: diff)
    described.actor = CommitMessage.actor(in: try store.objects.commit(entry.commit).message)
    return described
  }
}
