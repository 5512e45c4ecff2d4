import TransitKit
import TransitPresentation

private let tree = Option("tree", "Put each task's subtasks below it; with --parent, all that is below that task")

extension Command {
  static let list = Command(
    name: "list", summary: "List the active tasks, in board order",
    details: "Repeats of one filter are alternatives; different filters all apply.",
    options: Filters.options + [tree, .at, .branches],
    example: "list -p Website --type bug --sort priority"
  ) { call in
    let query = try Filters.query(call)
    try call.read { view in
      let advice =
        call.has(.at) || (query != TaskQuery() && query != .all)
        ? "No task matches."
        : view.projects.all.isEmpty
          ? "There are no tasks, and no project to put one in. \(view.projects.choices.commandLineText)"
          : "There are no \(query.includesAll ? "" : "active ")tasks. Add one with: transit add \"Its name\""
      guard call.has(tree) else {
        return try call.console.print(view.tasks(matching: query), in: view, whenEmpty: advice)
      }
      let rows = try view.tree(matching: query).rows
      try call.console.print(rows.map(\.task), depths: rows.map(\.depth), in: view, whenEmpty: advice)
    }
  }

  static let search = Command(
    name: "search", summary: "Find tasks by their words, best match first",
    details: "It looks in the names, descriptions, labels, metadata and comments of all tasks, ended ones too. "
      + "Every word must start a word there; case and accents do not count.",
    operands: [Operand(name: "WORDS", count: 1...Int.max)], options: Filters.options + [.branches],
    example: "search login redirect"
  ) { call in
    let words = call.operands.joined(separator: " ")
    let query = try Filters.query(call, includingAll: true)
    try call.read {
      try call.console.print($0.search(words, within: query), in: $0, whenEmpty: "No task matches \(words.quoted).")
    }
  }
}
