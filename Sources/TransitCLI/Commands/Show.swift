import TransitAPI
import TransitKit
import TransitTerminal

private let raw = Option("raw", "Show Markdown as it was written")

extension Command {
  static let show = Command(
    name: "show", summary: "Show a task, with its comments, commits, files, pull requests and releases",
    details: "Name a task as T-42, 42, by 8 or more characters of its id, or as . for the current branch's.",
    operands: [Operand(name: "TASK", kind: .task)],
    options: [raw, .at, .branches], pages: true, example: "show T-1"
  ) { call in
    let task = try call.task
    let console = call.console
    let operation = GetTask(task, from: try call.viewpoint())
    try call.store.answer(operation) { record, view in
      guard !console.isJSON else { return try console.print(operation.json(of: record, in: view, for: nil)) }
      var sheet = try TaskSheet(task, in: view)
      if !call.has(.at) { sheet.background = try call.store.background(of: sheet.detail.task) }
      if !call.has(.at), sheet.detail.task.status.category == .working, sheet.detail.task.assignee != nil {
        // The task itself can be shown without git.
        sheet.claim = try? call.store.claims(asking: false).first { $0.id == sheet.detail.task.id }
      }
      try console.print(sheet.lines(width: call.has(raw) ? nil : console.terminalWidth, palette: console.palette))
    }
  }
}
