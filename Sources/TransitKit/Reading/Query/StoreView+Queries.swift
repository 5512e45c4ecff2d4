import TransitCore

extension WorkingFiles {
  /// Every saving and removal of a view, with its file.
  ///
  /// - Parameter skip: Receives each file that is damaged, which is left out.
  func viewEntries(skip: (FileProblem) -> Void) throws -> [(entry: ViewEntry, file: StoreFile)] {
    try paths(below: StorePath.views, depth: 0).compactMap { path in
      do throws(FileProblem) {
        guard let file = try file(at: path) else { return nil }
        return (try ViewEntry(file: file.bytes, at: path), file)
      } catch {
        skip(error)
        return nil
      }
    }
  }

  func viewEntries() throws -> [ViewEntry] { try viewEntries(skip: skip).map(\.entry) }
}

extension StoreView {
  /// The views of the working files, whatever this view shows.
  package func savedViews() throws -> [SavedView] {
    try (files.viewEntries() + source.unsavedViewEntries).views(in: projects)
  }

  /// Throws if a query, with its views expanded, names something that the store lacks.
  package func verify(_ query: QueryNode) throws {
    let tests = TermTests(in: self)
    for term in query.terms where term.key != .text && ![QueryTerm.currentTask, Sprint.current].contains(term.value) {
      do { _ = try tests.test(for: term) } catch let error as TransitError { throw term.place.blaming(error) }
    }
  }

  package func groups(of tasks: [TaskSummary], by field: TaskField) throws -> [TaskGroup] {
    TaskGroup.all(of: tasks, by: field, projects: projects, named: try self.tasks(namedBy: field, of: tasks))
  }

  /// The same for a field as a person names it, which can be one of the workflow's own.
  package func groups(of tasks: [TaskSummary], byName name: String) throws -> [TaskGroup] {
    if let field = TaskField(queryName: name), TaskGroup.fields.contains(field) {
      return try groups(of: tasks, by: field)
    }
    if let field = workflow.field(named: name) { return TaskGroup.all(of: tasks, by: field) }
    let names = TaskGroup.fields.map(\.queryName) + workflow.fields.map(\.name)
    throw TransitError.invalid(
      "Tasks cannot be grouped by \(name.quoted).\(Suggestion.sentence(for: name, among: names)) Expected one of: \(names.joined(separator: ", "))."
    )
  }

  package func tasks(namedBy field: TaskField, of tasks: [TaskSummary]) throws -> [RecordID: TaskSummary] {
    guard field.kind.target == .task else { return [:] }
    let named = try source.summaries(withIDs: Set(tasks.flatMap { $0.values[field].ids }))
    return Dictionary(named.map { ($0.id, $0) }) { first, _ in first }
  }

  /// Each label with the tasks that have it, in the order of their names.
  package func labelCounts() throws -> [LabelCount] {
    var counts: [String: LabelCount] = [:]
    for task in try source.summaries(.all) {
      for label in task.labels { counts[label, default: LabelCount(name: label)].count(task) }
    }
    return counts.values.sorted { ($0.name.lowercased(), $0.name) < ($1.name.lowercased(), $1.name) }
  }
}
