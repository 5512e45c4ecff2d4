import TransitCore

/// What the rows of some trackers' CSV mean beyond their headers.
enum TrackerSheets {
  /// A row is a task, a section that the next tasks are in, or a comment on the task above.
  static func todoist(_ content: inout SourceContent) {
    var tasks: [SourceItem] = []
    var depths: [Int] = []
    var section: String?
    var isBelowTask = false
    for var item in content.items {
      let kind = item.type.take()?.folded ?? (item.title == nil ? "blank row" : "task")
      if kind == "note", isBelowTask {
        add(note: item, to: &tasks[tasks.count - 1])
        continue
      }
      guard kind == "task" || kind == "completed" else {
        if kind == "section" {
          section = item.title
          isBelowTask = false
        }
        content.passedOver[kind == "meta" ? "setting" : kind, default: 0] += 1
        continue
      }
      if kind == "completed" { item.status = kind }
      takeLabelsFromTitle(of: &item)
      // Its fourth priority is that of a task without a flag.
      if item.priority == "4" { item.priority = nil }
      item.assignee = item.assignee.map(withoutAccount)
      // With a deadline, the other date is the day that the work is planned for.
      if item.plan.text(of: .dueDate, named: "deadline") != nil {
        item.plan.add(item.plan.take(.dueDate), to: .deferDate)
      }
      item.keep("section", section)
      item.plan.add(String(tasks.count + 1), to: .rank)
      depths.append(item.metadata.removeValue(forKey: "import.indent").flatMap { Int($0) } ?? 1)
      tasks.append(item)
      isBelowTask = true
    }
    nest(&tasks, depths: depths)
    content.items = tasks
  }

  private static func add(note: SourceItem, to task: inout SourceItem) {
    let author = note.metadata["import.author"].map(withoutAccount)
    let written = note.metadata["import.date"] ?? note.plan.text(of: .dueDate)
    let date = written.flatMap { DateReader.isDate($0) ? $0 : nil }
    if date == nil { task.keep("note date", written) }
    task.comments.append(SourceItem.Comment(author: author, date: date, text: note.title ?? ""))
  }

  /// A comment names its author by an account, and other columns pair accounts with names: "Reporter" and "Reporter Id".
  static func jira(_ items: inout [SourceItem], rows: ArraySlice<CSV.Row>, keys: [String]) {
    let columns = Dictionary(grouping: keys.indices) { keys[$0] }
    var names: [String: String] = [:]
    for (key, accounts) in columns.sorted(by: { $0.key < $1.key }) {
      let stems =
        [key.removingSuffix("id")]
        + ["id", "idde", "iddu", "iddel", "iddela", "iddes", "iddo", "idda"].map(key.removingPrefix)
      guard let people = stems.lazy.compactMap({ $0?.nonEmpty.flatMap { columns[$0] } }).first else { continue }
      for row in rows {
        for (account, person) in zip(accounts, people) where max(account, person) < row.cells.count {
          if let name = row.cells[person].trimmed.nonEmpty { names[row.cells[account].trimmed] = name }
        }
      }
    }
    let markup = WikiMarkup(people: names)
    for index in items.indices {
      items[index].description = items[index].description.map(markup.markdown)
      items[index].comments = items[index].comments.map { old in
        var new = old
        new.asExported = (old.author, old.date, old.text)
        new.author = old.author.flatMap { $0.isEmpty ? nil : names[$0] ?? $0 }
        new.text = markup.markdown(old.text)
        return new
      }
    }
  }

  /// What a sheet of any origin can mean.
  static func any(_ items: inout [SourceItem], from format: ImportFormat) {
    // Where work is closed, as in Trac, to accept a task is to take it on.
    let isAcceptingAStart = items.contains { $0.status?.folded == "closed" }
    func converted(_ text: String) -> String {
      format == .azure || text.hasPrefix("<") ? HTMLText.markdown(text) : text
    }
    for index in items.indices {
      if isAcceptingAStart, format != .jira, items[index].status?.folded == "accepted", items[index].ended == nil {
        items[index].statusMeaning = .inProgress
      }
      guard format == .azure || format == .csv else { continue }
      items[index].description = items[index].description.map(converted)
      if format == .azure { items[index].metadata = items[index].metadata.mapValues(converted) }
    }
  }

  static func azure(_ items: inout [SourceItem], depths: [Int]) {
    for index in items.indices {
      guard let (name, address) = items[index].assignee?.cut(at: "<"), !name.trimmed.isEmpty else { continue }
      items[index].assignee = name.trimmed
      items[index].keep("assignee address", address.removingSuffix(">") ?? address)
    }
    nest(&items, depths: depths)
  }

  /// A subtask follows its parent, names it by its title, and has no project of its own.
  static func asana(_ items: inout [SourceItem]) {
    var latest: [String: Int] = [:]
    for index in items.indices {
      items[index].globalID = items[index].id
      if let projects = items[index].project?.commaItems, projects.count > 1 {
        items[index].keep("projects", items[index].project)
        items[index].project = projects[0]
      }
      if let parent = items[index].plan.text(of: .parent, named: "parent task").flatMap({ latest[$0] }) {
        items[index].parentPlace = items[parent].place
        items[index].infer(project: items[parent].project)
      }
      if let title = items[index].title { latest[title] = index }
    }
  }

  /// An issue's address names its project: `https://host/group/project/-/issues/7`.
  static func gitlab(_ items: inout [SourceItem]) {
    for index in items.indices {
      guard let url = items[index].url, case let path = url.pieces(separatedBy: "/"), path.count >= 6 else { continue }
      let project = path.dropLast(2).filter { $0 != "-" }
      // The same issue can be under "issues" or "work_items".
      items[index].globalID = (project + path.suffix(1)).joined(separator: "/").lowercased()
      items[index].infer(project: project.last)
    }
  }

  /// Makes each item a subtask of the nearest above it that is less deep.
  private static func nest(_ items: inout [SourceItem], depths: [Int]) {
    var ancestors: [Int] = []
    for index in items.indices {
      while let last = ancestors.last, depths[last] >= depths[index] { ancestors.removeLast() }
      if let parent = ancestors.last.map({ items[$0] }), items[index].plan.text(of: .parent) == nil {
        items[index].parentPlace = parent.place
        items[index].plan.add(parent.id ?? parent.title, to: .parent)
      }
      ancestors.append(index)
    }
  }

  private static func takeLabelsFromTitle(of item: inout SourceItem) {
    let words = item.title?.pieces(separatedBy: " ") ?? []
    let labels = words.compactMap { $0.removingPrefix("@")?.nonEmpty }
    guard !labels.isEmpty, labels.count < words.count else { return }
    item.labels += labels
    item.title = words.filter { $0.removingPrefix("@")?.nonEmpty == nil }.joined(separator: " ")
  }

  /// Todoist writes a person as "Ana (4815)".
  private static func withoutAccount(_ person: String) -> String {
    person.cut(at: "(")?.before.trimmed.nonEmpty ?? person
  }
}
