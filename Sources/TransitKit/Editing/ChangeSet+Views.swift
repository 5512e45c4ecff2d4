import TransitCore

/// The rules for saved views and labels, which reach beyond one task.
extension ChangeSet {
  package func saveView(_ givenName: String, query text: String) throws -> SavedView {
    let name = try Limits.line(givenName, as: "view's name")
    let query = try QueryExpression(parsing: text.trimmed)
    guard !query.isEmpty else {
      throw TransitError.invalid("The query is empty. Give one, such as: assignee:me is:active")
    }
    let existing = try viewEntries.views.first { $0.id == name.lowercased() }
    if existing?.name != name || existing?.query != query.description || existing?.superseded != [] {
      try addEntry(for: name, query: query.description)
    }
    let views = try viewEntries.views
    try view.verify(QueryExpression(parsing: "view:" + name.queryValue).root.expanding { views })
    return try views.find(name)
  }

  package func removeView(_ name: String) throws -> SavedView {
    let views = try viewEntries.views
    let removed = try views.find(name)
    let users = views.filter { other in
      let terms = (try? QueryExpression(parsing: other.query))?.root.terms ?? []
      return terms.contains { $0.key == .view && $0.value.lowercased() == removed.id }
    }
    for user in users {
      remarks.append("The view \(user.name.quoted) refers to \(removed.name.quoted). Save it again without that.")
    }
    try addEntry(for: removed.name, query: nil)
    return removed
  }

  /// Gives every task that has one label another in its place, and returns those tasks.
  package func renameLabel(_ old: String, to new: String) throws -> [RecordID] {
    let label = try Limits.line(new, as: "label")
    let tasks = try view.tasks(
      matching: TaskQuery {
        $0.includesAll = true
        $0.labels = [old.trimmed]
        $0.order = .number
      })
    guard !tasks.isEmpty else {
      let suggestion = Suggestion.sentence(for: old, among: try view.labelCounts().map(\.name))
      throw TransitError.invalid("No task has the label \(old.quoted).\(suggestion.nonEmpty ?? " Check its spelling.")")
    }
    var renaming = TaskEdit()
    renaming[.labels].removed = [.text(old)]
    renaming[.labels].added = [.text(label)]
    for task in tasks { try edit(task, renaming) }
    return tasks.map(\.id)
  }

  /// Puts a view back as it was before an entry, by adding another. To remove a file would not survive every merge.
  package func reverse(viewEntryAt path: String) throws {
    let all = try files.viewEntries { _ in }
    guard let entry = all.first(where: { $0.file.path == path })?.entry,
      case let entries = all.map(\.entry).named(entry.name), entries.first?.query == entry.query
    else { throw TransitError(.preconditionFailed, "Cannot undo: that view has been changed or removed since.") }
    let previous = entries.first { entry.replaced?.contains($0.id) ?? ($0.date < entry.date) }
    try addEntry(for: previous?.name ?? entry.name, query: previous?.query)
  }

  private var viewEntries: [ViewEntry] { get throws { try files.viewEntries() + addedViewEntries } }

  /// An entry is always later than those that it replaces, whatever the clocks say.
  private func addEntry(for name: String, query: String?) throws {
    let entries = try viewEntries.named(name)
    let now = try context.store.timeOfWrite()
    let date = entries.first.map { max(now, Timestamp(milliseconds: $0.date.milliseconds + 1)) } ?? now
    addedViewEntries.append(
      ViewEntry(id: newIdentity().id, name: name, query: query, date: date, replacing: entries.unseen.map(\.id)))
  }
}
