import TransitCore

/// Finds imported tasks by what their source called them.
struct SourceNames {
  private struct Name: Hashable {
    let source: String?
    let text: String
  }

  private var byID: [Name: [TaskRecord]] = [:]
  private var byTitle: [Name: [TaskRecord]] = [:]

  init(_ tasks: [TaskRecord]) {
    for task in tasks {
      guard let source = task.metadata[ImportKeys.source] else { continue }
      let id = task.metadata[OldName.reusedKey] == nil ? task.metadata[ImportKeys.id] : nil
      // Backlog.md's older files say task-12 for BACK-12, and Jira names a parent by a number of its own.
      let older =
        source == ImportFormat.backlog.rawValue ? id.flatMap(BacklogReader.number(in:)).map { "task-" + $0 } : nil
      let numbers = task.metadata.filter { $0.key.removingPrefix(ImportKeys.prefix)?.folded == "issueid" }.values.map(
        \.trimmed)
      for text in Set(([id, older].compactMap { $0 } + numbers).map { $0.lowercased() }) {
        byID[Name(source: source, text: text), default: []].append(task)
      }
      byTitle[Name(source: source, text: task.name.lowercased()), default: []].append(task)
    }
  }

  /// The tasks that fit, in the asking task's project or else in any; nil if there is none.
  func tasks(named text: String, by asking: TaskRecord) -> [TaskRecord]? {
    let name = Name(source: asking.metadata[ImportKeys.source], text: text.trimmed.lowercased())
    guard let all = byID[name] ?? byTitle[name] else { return nil }
    let near = all.filter { $0.projectID == asking.projectID }
    return near.isEmpty ? all : near
  }
}

extension ChangeSet {
  /// The stored tasks that earlier imports brought from the same kinds of source as some tasks, without those.
  func earlierImports(beside tasks: [TaskRecord]) throws -> [TaskRecord] {
    let ids = Set(tasks.map(\.id))
    return try tasks.compactMap { $0.metadata[ImportKeys.source] }.sortedSet.flatMap { source in
      var indexFilter = IndexFilter.all
      indexFilter.metadata = [ImportKeys.source: [source]]
      return try files.summaries(indexFilter).filter { !ids.contains($0.id) }.compactMap {
        try files.task(withID: $0.id)?.record
      }
    }
  }
}
