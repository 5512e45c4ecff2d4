import TransitGit

/// A task as another tracker has it.
package struct ImportedTask: Sendable {
  package var record: TaskRecord
  package var comments: [TaskComment] = []

  /// Where its marks are kept. A trip through Transit's own CSV must not disturb those of the tracker that it came from.
  let marksKey: String

  package init(_ record: TaskRecord, isFromTransit: Bool) {
    self.record = record
    marksKey = isFromTransit ? "csvMarks" : "importMarks"
  }
}

/// What an import did to the tasks.
package struct ImportCounts: Sendable, Equatable {
  package var created = 0
  package var updated = 0
  package var unchanged = 0
  /// Fields that changed both at the source and here. Ours stay, and the source's are kept as superseded.
  package var contested = 0

  package init() {}
}

extension RecordID {
  /// The id that the same words give in every clone and release, which is what makes an import repeatable.
  package init(derivedFrom words: [String]) throws {
    let bytes = try translatingErrors { try ObjectID(ofBlob: words.joined(separator: "\n").bytes).bytes }
    func word(_ part: ArraySlice<UInt8>) -> UInt64 { part.reduce(0) { $0 << 8 | UInt64($1) } }
    self.init(high: word(bytes[0..<8]), low: word(bytes[8..<16]), version: 8)
  }
}

extension Transaction {
  /// The project with a name, created if need be with the id that any other clone would give it.
  package func importProject(named name: String, from source: String) throws -> RecordID {
    let id = try RecordID(derivedFrom: ["project", name.trimmed.lowercased()])
    do {
      return try projects.find(.named(name)).id
    } catch let error as TransitError where error.code == .projectNotFound {
      // It may be here under a new name.
      return try projects[id]?.id
        ?? addProject(name, description: "Imported from \(source).", color: nil, gitRepo: nil, id: id).id
    }
  }

  /// Adds tasks with their own statuses and dates, and updates those that an earlier import added.
  package func importTasks(_ imported: [ImportedTask], from source: String) throws -> ImportCounts {
    var counts = ImportCounts()
    let existing = try existingIDs()
    for item in imported {
      var task = item.record
      var comments = item.comments
      if existing.contains(task.id), let ours = try existingTask(task.id) {
        task = SourceMarks.update(ours, from: task, key: item.marksKey, contested: &counts.contested)
        comments = try newComments(among: comments, on: task.id)
        if task == ours && comments.isEmpty { counts.unchanged += 1 } else { counts.updated += 1 }
      } else {
        task.unknown[item.marksKey] = SourceMarks.of(task)
        counts.created += 1
      }
      tasks.put(task)
      for comment in comments { self.comments.put(comment) }
    }
    describe(counts, from: source)
    return counts
  }

  /// The ids of the tasks in the store. A damaged file stops an import, which might otherwise give it a twin.
  func existingIDs() throws -> Set<RecordID> {
    var ids: Set<RecordID> = []
    var damage: FileProblem? = nil
    let all = WorkingFiles(root: files.root, cacheFolder: operation.store.layout?.privateFolder) {
      damage = damage ?? $0
    }
    try all.visit(Sieve(), packed: { ids.insert($0.id) }, joined: { ids.insert($0.id) })
    if let damage { throw damage }
    return ids
  }

  func newComments(among comments: [TaskComment], on id: RecordID) throws -> [TaskComment] {
    guard !comments.isEmpty, let stored = tasks.draft(id)?.original else { return comments }
    let known = Set(try files.comments(on: stored).map(\.id))
    return comments.filter { !known.contains($0.id) }
  }

  func describe(_ counts: ImportCounts, from source: String) {
    message = CommitMessage("import \((counts.created + counts.updated).counted("task")) from \(source)")
  }
}

extension TaskStore {
  /// Runs a transaction's closure and throws its changes away. It takes no lock and claims no number.
  package func rehearse<Value>(_ body: (Transaction) throws -> Value) throws -> Value {
    try operate { operation in
      let transaction = Transaction(operation, ids: IDSupply(random: options.random))
      let value = try body(transaction)
      _ = try transaction.fileChanges()
      return value
    }
  }
}
