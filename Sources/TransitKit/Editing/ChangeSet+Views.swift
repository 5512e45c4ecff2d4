import TransitCore

/// The rules for saved views and labels, which reach beyond one task.
extension ChangeSet {
  package func saveView(_ givenName: String, query text: String) throws -> SavedView {
    let name = try Limits.line(givenName, as: "view's name")
    let query = try QueryExpression(parsing: text.trimmed)
    guard !query.isEmpty else {
      throw TransitError.invalid("The query is empty. Give one, such as: assignee:me is:active")
    }
    let existing = try viewEntries.views(in: projects).first { $0.id == name.lowercased() }
    if existing?.name != name || existing?.query != query.description || existing?.superseded != [] {
      try addEntry(for: name, query: query.description)
    }
    let views = try viewEntries.views(in: projects)
    try view.verify(QueryExpression(parsing: "view:" + name.queryValue).root.expanding { views })
    return try views.find(name)
  }

  package func removeView(_ name: String) throws -> SavedView {
    let views = try viewEntries.views(in: projects)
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
    for summary in tasks {
      try edit(summary, renaming)
      guard case var task = try task(summary), task.isLinkedToIssue else { continue }
      task.noteRenaming(ofLabel: old.trimmed, to: label)
      try put(task)
    }
    try renameInViews(label: old.trimmed, to: label)
    return tasks.map(\.id)
  }

  /// A query matches a label in any letter case, so it keeps the old name while some task has another spelling of that.
  private func renameInViews(label old: String, to new: String) throws {
    let isStillUsed = try view.labelCounts().contains { $0.name != new && $0.name.lowercased() == old.lowercased() }
    var entry = try nextEntry(for: "", query: nil, replacing: [])
    entry.renaming = [old] + (isStillUsed ? [old, new] : [new])
    addedViewEntries.append(entry)
  }

  /// Before a project or a milestone is renamed: saves again each view that knows it only by its name.
  func tieViews(to field: TaskField, named name: String) throws {
    guard !name.isEmpty else { return }
    let entries = try viewEntries
    for saved in try entries.views(in: projects) {
      guard let entry = entries.named(saved.name).unseen.first, let query = entry.query else { continue }
      let meant = try QueryNames(in: query, of: projects)[field, name]
      if !Set(meant).isSubset(of: entry.names[field, name]) { try addEntry(for: saved.name, query: saved.query) }
    }
  }

  /// Puts a view back as it was before an entry, by adding another. To remove a file would not survive every merge.
  package func reverse(viewEntryAt path: String) throws {
    let all = try files.viewEntries { _ in }
    let found = all.first { $0.file.path == path }?.entry
    if let found, found.name.isEmpty {
      return addedViewEntries.append(try nextEntry(for: "", query: nil, replacing: [found.id]))
    }
    guard let entry = found, case let entries = all.map(\.entry).named(entry.name), entries.first?.query == entry.query
    else { throw TransitError(.preconditionFailed, "Cannot undo: that view has been changed or removed since.") }
    let previous = entries.first { entry.replaced?.contains($0.id) ?? ($0.date < entry.date) }
    try addEntry(for: previous?.name ?? entry.name, query: previous?.query(in: projects, after: viewEntries.renamings))
  }

  private var viewEntries: [ViewEntry] { get throws { try files.viewEntries() + addedViewEntries } }

  private func addEntry(for name: String, query: String?) throws {
    let all = try viewEntries
    var entry = try nextEntry(for: name, query: query, replacing: all.named(name).unseen.map(\.id))
    entry.names = try QueryNames(in: query ?? "", of: projects)
    entry.knownRenamings = query?.lowercased().contains("label") == true ? all.renamings.map(\.id) : []
    addedViewEntries.append(entry)
  }

  /// An entry is always later than those that it replaces, whatever the clocks say.
  private func nextEntry(for name: String, query: String?, replacing replaced: [RecordID]) throws -> ViewEntry {
    let now = try context.store.timeOfWrite()
    let date =
      try viewEntries.named(name).first.map { max(now, Timestamp(milliseconds: $0.date.milliseconds + 1)) } ?? now
    return ViewEntry(id: newIdentity().id, name: name, query: query, date: date, replacing: replaced)
  }
}
