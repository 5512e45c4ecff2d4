import TransitGit

/// What changed between two versions of a store, worked out from the files alone.
package struct StoreDiff: Sendable {
  /// All that happened to one task.
  package struct TaskChange: Sendable {
    /// The task as it is afterwards, or as it was if it was removed.
    package let task: TaskRecord
    /// Nil if only its comments changed.
    package let change: RecordChange?
    package var comments: [RecordChange] = []
  }

  package private(set) var tasks: [TaskChange] = []
  package private(set) var projects: [RecordChange] = []
  /// The names of the projects and the handles of the tasks that the changes refer to.
  package private(set) var names: [RecordID: String] = [:]

  package var isEmpty: Bool { tasks.isEmpty && projects.isEmpty }

  /// - Parameter context: Finds a record that the changes refer to but do not hold.
  init(_ changes: [RecordChange], context: (RecordID, StorePath.Kind) throws -> AnyRecord?) throws {
    projects = changes.filter { $0.latest.project != nil }
    tasks = changes.compactMap { change in change.latest.task.map { TaskChange(task: $0, change: change) } }
    var positions = Dictionary(tasks.enumerated().map { ($1.task.id, $0) }) { first, _ in first }
    for change in changes {
      guard let id = change.latest.comment?.taskID else { continue }
      if positions[id] == nil, let task = try context(id, .task)?.task {
        positions[id] = tasks.count
        tasks.append(TaskChange(task: task, change: nil))
      }
      if let position = positions[id] { tasks[position].comments.append(change) }
    }
    tasks.removeAll { $0.comments.isEmpty && $0.change?.fields.isEmpty != false }
    tasks.sort { ($0.task.number ?? .max, $0.task.creationDate) < ($1.task.number ?? .max, $1.task.creationDate) }

    for change in changes { names[change.latest.id] = change.latest.task?.handle ?? change.latest.project?.name }
    for task in changes.flatMap({ [$0.old?.task, $0.new?.task] }).compactMap({ $0 }) {
      if names[task.projectID] == nil {
        names[task.projectID] = try context(task.projectID, .project)?.project?.name ?? task.projectID.short
      }
      for id in task.blockedBy where names[id] == nil { names[id] = try context(id, .task)?.task?.handle ?? id.short }
    }
  }
}

extension TaskStore {
  /// What changed in a range, which means what it does for `git diff`. Without one, this branch against its merge base
  /// with the default branch.
  package func diff(_ range: String?) throws -> StoreDiff {
    try operate { operation in
      let objects = try operation.objects
      let (from, to) = try operation.stores(in: range)
      let files = try objects.storeChanges(from: from, to: to)
      let changes = try operation.changes(in: files.map { ($0.path, $0.old?.blob, $0.new?.blob) })
      return try StoreDiff(changes) { try objects.find($0, $1, in: to) ?? objects.find($0, $1, in: from) }
    }
  }
}

extension Operation {
  /// The changes to records in some changed files. A file that is damaged afterwards is named, and left out.
  func changes(in files: [(path: String, old: ObjectID?, new: ObjectID?)], reportingDamage: Bool = true) throws
    -> [RecordChange]
  {
    var old: [AnyRecord] = []
    var new: [AnyRecord] = []
    for file in files where StorePath.kind(of: file.path) != nil {
      let after = try file.new.map { StoreFile(path: file.path, bytes: try objects.read(.blob, $0)) }
      do throws(FileProblem) {
        if let record = try after?.record() { new.append(record) }
      } catch {
        if reportingDamage { report(error) }
        continue
      }
      if let record = try objects.record(at: file.path, in: file.old) { old.append(record) }
    }
    return try RecordChange.pairing(old: old, new: new)
  }

  fileprivate func stores(in range: String?) throws -> (from: ObjectID?, to: ObjectID?) {
    func store(_ commit: ObjectID) throws -> ObjectID? { try Snapshot(of: commit, in: objects).store }
    guard let range else {
      let head = try commit(named: "HEAD")
      let tips = try defaultBranch()
      let current = try objects.currentBranch()
      // On the default branch itself, what is of interest is what the remote does not have.
      let others = tips.filter { $0.name != current }
      guard let first = others.first else { return (try store(head), try store(head)) }
      return (
        try store(forkPoint(of: head, from: others.map(\.id), named: first.name.shortRefName)), try store(head)
      )
    }
    guard let dots = range.firstRange(of: "...") ?? range.firstRange(of: "..") else {
      return (try store(commit(named: range)), try workingStore())
    }
    let names = [range[..<dots.lowerBound], range[dots.upperBound...]].map { String($0).nonEmpty ?? "HEAD" }
    let left = try commit(named: names[0])
    let right = try commit(named: names[1])
    return (
      try store(range[dots].count == 3 ? forkPoint(of: right, from: [left], named: names[0]) : left), try store(right)
    )
  }

  /// The working files as a tree.
  private func workingStore() throws -> ObjectID? {
    var edits: [String: Tree.Item?] = [:]
    for path in try pendingPaths() {
      edits[path] = .some(try StoreFile(path, under: store.root).map { .file(try objects.write(.blob, $0.bytes)) })
    }
    return try objects.tree(objects.writeTree(from: objects.root(of: objects.resolve("HEAD")), changing: edits)).folder(
      StorePath.root)
  }
}

extension ObjectStore {
  /// A task or project in a `.transit` tree, looked for where Transit would have written it.
  func find(_ id: RecordID, _ kind: StorePath.Kind, in store: ObjectID?) throws -> AnyRecord? {
    let folder = kind == .task ? StorePath.folder(forTask: id) : StorePath.projects
    guard let item = try item(at: String(folder.dropFirst(StorePath.root.count + 1)), in: store), item.isFolder else {
      return nil
    }
    let ending = "-\(id.short).json".bytes
    let entries = try tree(item.id).items.map {
      (name: $0.key, item: $0.value, fits: $0.key.suffix(ending.count).elementsEqual(ending))
    }
    for entry in entries.filter(\.fits) + entries.filter({ !$0.fits }) {
      if let record = try record(at: folder + "/" + String(bytes: entry.name), in: entry.item.blob), record.id == id {
        return record
      }
    }
    return nil
  }
}
