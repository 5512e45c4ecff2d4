import TransitAPI
import TransitKit
import TransitTerminal

private let tree = Option("tree", "Put each task's subtasks below it; with --parent, all that is below that task")
private let quiet = Option("quiet", short: "q", "Print only the numbers, one a line")
private let group = Option(
  "group", value: "FIELD", choices: TaskGroup.fields.map(\.queryName),
  "Group by a field, such as status, label or assignee, with counts")

extension Command {
  static let list = Command(
    name: "list", summary: "List the active tasks, in board order",
    details:
      "A query is terms that must all hold: KEY:VALUE, @NAME, or a word to search for. A comma means either, -KEY: negates, and OR, "
      + "brackets and quotes group. The keys are: \(QueryKey.names.joined(separator: ", ")) and meta.KEY. "
      + "is: takes \(QueryState.allCases.map(\.rawValue).joined(separator: ", ")). Dates take <, >, <=, >= and A..B.\n\n"
      + "Repeats of one option are alternatives; different options all apply. It is also called ls, and ready is list --ready.",
    operands: [.query], options: Filters.options + [tree, group, quiet, .at, .branches], pages: true,
    example: "list type:bug,feature -status:done --sort priority"
  ) { call in
    let query = try Filters.query(call)
    let field = try call.groupingField()
    try call.read { view in
      let rows = call.has(tree) ? try view.tree(matching: query).rows : nil
      let tasks = try rows?.map(\.task) ?? view.tasks(matching: query)
      if let field {
        try call.console.print(
          view.groups(of: tasks, by: field), in: view, whenEmpty: call.adviceWhenEmpty(query, in: view))
      } else if call.has(quiet) {
        try call.console.print(numbersOf: tasks)
      } else {
        try call.console.print(
          tasks, depths: rows?.map(\.depth), in: view, whenEmpty: call.adviceWhenEmpty(query, in: view))
      }
      try call.hintAtCase(of: query, finding: tasks, in: view)
    }
  }

  static let search = Command(
    name: "search", summary: "Find tasks by their words, best match first",
    details:
      "It looks in the numbers, names, descriptions, labels, metadata and comments of all tasks, ended ones too. "
      + "Every word must start a word there; case and accents do not count.",
    operands: [Operand(name: "WORDS", count: 1...Int.max)], options: Filters.options + [quiet, .branches], pages: true,
    example: "search login redirect"
  ) { call in
    let words = call.operands.joined(separator: " ")
    let query = try Filters.query(call, includingAll: true)
    try call.read { view in
      let tasks = try view.search(words, within: query)
      guard !call.has(quiet) else { return try call.console.print(numbersOf: tasks) }
      try call.console.print(tasks, in: view, whenEmpty: "No task matches \(words.quoted).")
      try call.hintAtCase(of: query, finding: tasks, in: view)
    }
  }
}

extension Invocation {
  fileprivate func groupingField() throws -> TaskField? {
    guard let name = self[group] else { return nil }
    if let other = [tree, quiet].first(where: has) {
      throw arguments.failure("--group cannot go with --\(other.name). Give one of them.")
    }
    if let field = TaskField(queryName: name), TaskGroup.fields.contains(field) { return field }
    return try choice(group).flatMap(TaskField.init(queryName:))
  }

  fileprivate func adviceWhenEmpty(_ query: TaskQuery, in view: StoreView) -> String {
    let hasOr = query.expression?.root.terms.contains { $0.key == .text && $0.value == "or" } ?? false
    if hasOr { return "No task matches. The word \"or\" was searched for; for either of two terms, write OR." }
    guard !has(.at), query == TaskQuery() || query == .all else { return "No task matches." }
    return "There are no \(query.includesAll ? "" : "active ")tasks. Add one with: transit add \"Its name\""
  }

  /// `--label` matches exactly, so a label that finds nothing may be in use in another case.
  fileprivate func hintAtCase(of query: TaskQuery, finding tasks: [TaskSummary], in view: StoreView) throws {
    let unmatched = query.labels.filter { label in !tasks.contains { $0.labels.contains(label) } }
    guard !unmatched.isEmpty else { return }
    let known = try view.labelCounts().map(\.name)
    for label in unmatched where !known.contains(label) {
      guard let other = known.first(where: { $0.lowercased() == label.lowercased() }) else { continue }
      console.note(
        "No task has the label \(label.quoted), but \(other.quoted) differs only in case. The query label:\(label.queryValue) matches both."
      )
    }
  }
}

extension Console {
  fileprivate func print(numbersOf tasks: [TaskSummary]) throws {
    try print(
      json: .array(tasks.map { $0.number.map { JSON($0) } ?? JSON($0.id) }), text: tasks.map { Line($0.handle) })
  }

  fileprivate func print(_ groups: [TaskGroup], in view: StoreView, whenEmpty: @autoclosure () -> String) throws {
    guard !isJSON else {
      return try print(
        .array(
          groups.map {
            ["group": JSON($0.value), "count": JSON($0.tasks.count), "tasks": try view.json($0.tasks, for: fields)]
          }))
    }
    var headings: [Int: [Line]] = [:]
    var position = 0
    for group in groups {
      let heading = Line(group.title, .bold) + Line(" (\(group.tasks.count))", .dim)
      headings[position] = position == 0 ? [heading] : [Line(), heading]
      position += group.tasks.count
    }
    try print(groups.flatMap(\.tasks), headings: headings, in: view, whenEmpty: whenEmpty())
  }
}
