import TransitAPI
import TransitKit
import TransitTerminal

private let tree = Option("tree", "Put each task's subtasks below it; with --parent, all that is below that task")
private let quiet = Option("quiet", short: "q", "Print only the numbers, one a line")
private let group = Option(
  "group", value: "FIELD", kind: .field(orOneOf: TaskGroup.fields.map(\.queryName)),
  "Group by a field, such as status, label or assignee, or one of your own, with counts")

extension Command {
  static let list = Command(
    name: "list", summary: "List the active tasks, in board order",
    details:
      "A query is terms that must all hold: KEY:VALUE, @NAME, or a word to search for. A comma means either, -KEY: negates, and OR, "
      + "brackets and quotes group. The keys are: \(QueryKey.names.joined(separator: ", ")), meta.KEY and the workflow's own fields. "
      + "is: takes \(QueryState.allCases.map(\.rawValue).joined(separator: ", ")). Dates take <, >, <=, >= and A..B.\n\n"
      + "Repeats of one option are alternatives; different options all apply. It is also called ls, and ready is list --ready.",
    operands: [.query], options: Filters.options + [tree, group, quiet, .at, .branches], pages: true,
    example: "list type:bug,feature -label:later --sort priority"
  ) { call in
    let query = try Filters.query(call)
    var operation = QueryTasks(query, from: try call.viewpoint())
    operation.grouping = try call.groupingField()
    operation.isTree = call.has(tree)
    try call.print(operation, of: query) { call.adviceWhenEmpty(query, in: $0) }
  }

  static let search = Command(
    name: "search", summary: "Find tasks by their words, best match first",
    details:
      "It looks in the numbers, names, descriptions, labels, metadata and comments of all tasks, ended ones too. "
      + "Every word must start a word there; case and accents do not count.",
    operands: [Operand(name: "WORDS", count: 1...Int.max)], options: Filters.ofEveryTask + [quiet, .branches],
    pages: true,
    example: "search login redirect"
  ) { call in
    let words = call.operands.joined(separator: " ")
    let query = try Filters.query(call, includingAll: true)
    var operation = QueryTasks(query, from: try call.viewpoint())
    operation.words = words
    try call.print(operation, of: query) { _ in "No task matches \(words.quoted)." }
  }
}

extension Invocation {
  fileprivate func print(_ operation: QueryTasks, of query: TaskQuery, whenEmpty advice: (StoreView) -> String) throws {
    try store.answer(operation) { output, view in
      if output.groups != nil, console.isJSON {
        try console.print(operation.json(of: output, in: view, for: console.fields))
      } else if let groups = output.groups {
        try console.print(groups, in: view, whenEmpty: advice(view))
      } else if has(quiet) {
        try console.print(numbersOf: output.tasks)
      } else {
        try console.print(output.tasks, depths: output.depths, in: view, whenEmpty: advice(view))
      }
      try hintAtCase(of: query, finding: output.tasks, in: view)
    }
  }

  fileprivate func groupingField() throws -> String? {
    guard let name = self[group] else { return nil }
    if let other = [tree, quiet].first(where: has) {
      throw arguments.failure("--group cannot go with --\(other.name). Give one of them.")
    }
    return name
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
    var headings: [Int: [Line]] = [:]
    var position = 0
    for group in groups {
      let heading =
        Line(group.title, .bold)
        + Line((group.tasks.estimate.map { " Σ\($0)" } ?? "") + " (\(group.tasks.count))", .dim)
      headings[position] = position == 0 ? [heading] : [Line(), heading]
      position += group.tasks.count
    }
    try print(groups.flatMap(\.tasks), headings: headings, in: view, whenEmpty: whenEmpty())
  }
}
