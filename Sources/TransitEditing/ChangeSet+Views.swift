import TransitCore
import TransitReading

/// The rules for saved views and labels, which reach beyond one task.
extension ChangeSet {
  package func saveView(_ givenName: String, query text: String) throws -> SavedView {
    guard format > 1 else { throw StoreFormat.tooOld(for: "views") }
    let name = try Limits.line(givenName, as: "view's name")
    let query = try QueryExpression(parsing: text.trimmed)
    guard !query.isEmpty else {
      throw TransitError.invalid("The query is empty. Give one, such as: assignee:me is:active")
    }
    let existing = try viewEntries.views.first { $0.id == name.lowercased() }
    if existing?.name != name || existing?.query != query.description {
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

  private var viewEntries: [ViewEntry] { get throws { try files.viewEntries() + addedViewEntries } }

  /// An entry is always later than those that it replaces, whatever the clocks say.
  private func addEntry(for name: String, query: String?) throws {
    let (id, now) = newIdentity()
    let latest = try viewEntries.filter { $0.name.lowercased() == name.lowercased() }.map(\.date).max()
    let date = latest.map { max(now, Timestamp(milliseconds: $0.milliseconds + 1)) } ?? now
    addedViewEntries.append(ViewEntry(id: id, name: name, query: query, date: date))
  }
}
