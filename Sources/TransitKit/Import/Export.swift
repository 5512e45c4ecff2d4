import TransitCore

/// Tasks for a spreadsheet, and for reading.
struct Export {
  private let tasks: [TaskRecord]
  private let comments: [RecordID: [TaskComment]]
  private let projects: ProjectDirectory

  init(_ records: [ArchivedRecord]) {
    tasks = records.compactMap(\.record.task)
    comments = Dictionary(
      grouping: records.compactMap(\.record.comment).filter { !$0.isDeleted }.sorted {
        ($0.creationDate, $0.id) < ($1.creationDate, $1.id)
      },
      by: \.taskID)
    projects = ProjectDirectory(
      records.compactMap(\.record.project), milestones: records.compactMap(\.record.milestone),
      sprints: records.compactMap(\.record.sprint))
  }

  /// One column of the CSV.
  private enum Column {
    case field(TaskField)
    case other(String, (TaskRecord) -> String?)
  }

  /// A field that is not named here comes last, so that no column of an earlier release moves.
  private var columns: [Column] {
    let first: [TaskField] = [.name, .status, .type, .project, .priority, .assignee, .labels, .description]
    let later: [TaskField] = [.blockedBy, .metadata]
    var columns: [Column] = [.other("displayId") { $0.number.map(String.init) }]
    columns += first.map(Column.field)
    columns.append(.other("creationDate") { $0.creationDate.description })
    columns.append(.other("lastStatusChangeDate") { $0.lastStatusChangeDate.description })
    columns.append(.other("completionDate") { $0.completionDate?.description })
    columns += later.map(Column.field)
    columns.append(.other("comments") { comments[$0.id].map { JSON.array($0.map(\.json)).compactText } })
    columns.append(.other("taskId") { $0.id.description })
    let others = TaskField.allCases.filter { !(first + later + [.attachments]).contains($0) }
    columns += others.filter { field in !field.isLeftOutUnlessUsed || tasks.contains { !$0.values[field].isEmpty } }
      .map(Column.field)
    columns += Workflow.current.fields.map { field in .other(field.name) { $0.metadata[field.name] } }
    return columns + [.other("exportMarks") { SourceMarks.of($0).string }]
  }

  /// It starts with a byte order mark, without which Excel takes UTF-8 for Windows-1252.
  var csv: String {
    let columns = columns
    let header = columns.map { column in
      switch column {
      case .field(let field): field.columnName
      case .other(let name, _): name
      }
    }
    let rows = tasks.map { task in CSV.line(columns.map { cell($0, of: task) ?? "" }) }
    return "\u{FEFF}" + CSV.line(header) + rows.joined()
  }

  private func cell(_ column: Column, of task: TaskRecord) -> String? {
    switch column {
    case .other(_, let text): return text(task)
    case .field(let field):
      let value = task.values[field]
      let needsJSON = value.texts.contains { $0.utf8.contains(.comma) || $0.utf8.first == .openBracket }
      if needsJSON { return field.json(value).compactText }
      return field.text(value) { field.kind.target == .task ? $0.description : projects.name(ofRecord: $0) }
    }
  }

  var markdown: String {
    let handles = Dictionary(tasks.map { ($0.id, $0.handle) }) { first, _ in first }
    let groups = Dictionary(grouping: tasks, by: \.projectID).sorted {
      (projects.name(of: $0.key), $0.key) < (projects.name(of: $1.key), $1.key)
    }
    var text = "# Tasks\n"
    for (project, tasks) in groups {
      text += "\n## \(Markdown.inline(projects.name(of: project)))\n"
      for task in tasks { text += section(for: task) { handles[$0] ?? projects.name(ofRecord: $0) } }
    }
    return text
  }

  private func section(for task: TaskRecord, naming name: (RecordID) -> String) -> String {
    var facts: [(label: String, text: String?)] = []
    var prose: [String] = []
    var pairs: [(label: String, text: String?)] = []
    for field in TaskField.allCases where ![.name, .project, .rank].contains(field) {
      let value = task.values[field]
      switch field.kind {
      case .lines where field == .attachments:
        facts.append((field.title, task.attachments.map(\.name).joined(separator: ", ").nonEmpty))
      case .prose: prose += value.text.map { [$0] } ?? []
      case .pairs: pairs += value.pairs.sorted { $0.key < $1.key }.map { ("\(field.title) \($0.key)", $0.value) }
      default: facts.append((field.title, field.text(value, naming: name)))
      }
    }
    facts += [("Created", task.creationDate.civil.dateText), ("Ended", task.completionDate?.civil.dateText)]

    var text = "\n### \(task.handle) \(Markdown.inline(task.name))\n\n"
    for case (let label, let value?) in facts + pairs {
      text += "- \(Markdown.inline(label)): \(Markdown.inline(value))\n"
    }
    for passage in prose { text += "\n" + Markdown.block(passage.lines, language: "text", indent: 0) }
    for comment in comments[task.id] ?? [] {
      text += "\nComment by \(Markdown.inline(comment.author)), \(comment.creationDate.civil.dateText):\n\n"
      text += Markdown.block(comment.text.lines, language: "text", indent: 0)
    }
    return text
  }
}

extension TaskField {
  /// Its header in Transit's own CSV, where a project or a milestone goes by its name.
  var columnName: String { kind.isReference && kind.target != .task ? title.lowercased() : key }
}

extension StoreView {
  /// The tasks that match a query, by number unless it says otherwise, with their comments and projects.
  package func export(_ query: TaskQuery, as format: ExportFormat) throws -> String {
    var ordered = query
    ordered.order = query.order ?? .number
    let records = try archive(tasks(matching: ordered), allProjects: query == .all)
    switch format.kind {
    case .json:
      var seen: Set<String> = []
      let contents = try records.compactMap(\.record.task).flatMap { task in
        try task.attachments.filter { seen.insert($0.hash).inserted }.map { ($0.path, try content(of: $0, on: task)) }
      }
      return String(bytes: ArchiveFormat.write(records, attachments: contents))
    case .csv: return Export(records).csv
    case .markdown: return Export(records).markdown
    }
  }
}
