import TransitAPI
import TransitKit
import TransitTerminal

private let format = Option("format", value: "FORMAT", choices: ["text", "markdown"], "text or markdown")
private let since = Option("since", value: "DATE", kind: .pastDate, "The start of the period; the default is 4w")
private let logSince = Option("since", value: "DATE", kind: .pastDate, "Only commits since 2026-02-08, yesterday or 7d")
private let author = Option(
  "author", value: "NAME", "Only commits whose author, email or actor holds this; @me for yours")
private let milestone = Option("milestone", value: "MILESTONE", kind: .milestone, repeats: true, "Only this milestone")
private let oneline = Option("oneline", "One line for each commit")

extension Command {
  static let log = Command(
    name: "log", summary: "Show who changed what, and when",
    details:
      "For one task it shows everything, and the code commits that mention it. For the whole store it shows the latest 30 commits, unless --limit or --since says otherwise.",
    operands: [Operand(name: "TASK", kind: .task, count: 0...1)], options: [logSince, author, oneline, .limit],
    pages: true, example: "log T-1"
  ) { call in
    let task = call.operands.isEmpty ? nil : try call.task
    let query = QueryHistory(of: task, since: call[logSince], by: call[author], limit: try call.count(.limit))
    let entries = try query.run(on: call.store)
    let prefix = call.has(oneline) ? try call.store.settings.value(of: .commitPrefix) : nil
    try call.console.print(
      json: .array(entries.map(\.json)),
      text: call.has(oneline)
        ? table(entries.map { $0.cells(withoutPrefix: prefix) })
        : Array(entries.map { $0.lines(namingTasks: task == nil) }.joined(separator: [Line()])))
    if entries.isEmpty, !call.console.isJSON {
      call.console.note(
        call.has(logSince) || call.has(author) ? "No commit matches." : "No change has been committed yet.")
    }
    if entries.count == query.limit, !call.has(.limit) {
      call.console.note("Those are the latest \(entries.count) commits. For more, add --limit COUNT.")
    }
  }

  static let diff = Command(
    name: "diff", summary: "Say what changed in the tasks",
    details:
      "The default is this branch against its merge base with the default branch. A, A..B and A...B mean what they do for git diff.\n\n"
      + "On a shared board, or with transit.dir, it gives the tasks that those code commits mention or close, with their checklists.",
    operands: [Operand(name: "RANGE", kind: .branch, count: 0...1)], options: [format], pages: true,
    example: "diff main...HEAD --format markdown"
  ) { call in
    let isMarkdown = try call.choice(format) == "markdown"
    let diff = ShowDiff(of: call.operands.first)
    guard call.console.isJSON || !isMarkdown else {
      return try call.console.print(document: MarkdownDiff.text(diff.run(on: call.store)))
    }
    try call.run(diff) { $0.isEmpty ? ["No tasks changed."] : $0.lines }
  }

  static let undo = Command(
    name: "undo", summary: "Reverse your last change, as a new commit",
    details:
      "Again goes further back. Undoing an add abandons the task. It refuses if a field has changed since. With --as, or TRANSIT_ACTOR, it undoes only that actor's changes.",
    options: [.force], writes: true, example: "undo"
  ) { call in
    try call.run(UndoChange()) { ["Undone:"] + $0.lines }
  }

  static let report = Command(
    name: "report", summary: "Show what was finished, how long it took, the weekly throughput and a burn-up",
    options: [since, .inProjects, milestone, format], pages: true,
    example: "report --since 12w --format markdown"
  ) { call in
    let isMarkdown = try call.choice(format) == "markdown"
    let report = ShowReport(
      since: call[since], in: call.arguments.all(.inProjects), milestones: call.arguments.all(milestone))
    guard call.console.isJSON || !isMarkdown else {
      return try call.console.print(document: report.run(on: call.store).markdown)
    }
    try call.run(report, text: \.lines)
  }
}
