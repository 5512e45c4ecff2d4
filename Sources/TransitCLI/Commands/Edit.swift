import TransitAPI
import TransitKit
import TransitSystem
import TransitTerminal

private let removals = TaskField.all(leading: [.metadata]).compactMap(\.removalOption)

extension Command {
  static let edit = Command(
    name: "edit", summary: "Change tasks",
    details: "All changes make one commit. An empty value clears a field. A - reads the tasks from standard input. "
      + "With one task and no option, it opens your editor.",
    operands: [.tasks],
    options: TaskField.ofEdits.map(\.option) + [.item] + removals + [.comment, .matching, .dryRun, .force],
    writes: true,
    example: "edit T-1 --priority high --label auth --assignee \"\""
  ) { call in
    let selection = try call.selection(of: call.operands[...])
    let isOne = call.operands.count == 1 && call.operands[0] != "-"
    let edit = try call.taskEdit()
    guard edit == TaskEdit(), !call.has(.comment) else { return try call.apply(edit, to: selection, isOne: isOne) }
    guard isOne, !call.has(.dryRun) else {
      throw call.arguments.failure("Say what to change, for example with --label.")
    }
    try call.editInEditor()
  }
}

extension Invocation {
  func apply(_ edit: TaskEdit, to task: TaskReference, report: String = "Updated") throws {
    try apply(edit, to: .named([task]), isOne: true, report: report)
  }

  /// `isOne` says that one task was named on the command line, which is then printed whole.
  fileprivate func apply(_ edit: TaskEdit, to selection: TaskSelection, isOne: Bool, report: String = "Updated") throws
  {
    let note = try note()
    try perform(EditTasks(selection, edit, noting: note)) { ids, transaction in
      let changed = has(.dryRun) ? "Would update" : report
      let unchanged = note == nil ? "Nothing to change in" : has(.dryRun) ? "Would comment on" : "Commented on"
      let lines = try ids.map {
        try Line(transaction.hasChanged($0) ? changed : unchanged) + " " + transaction.task($0).headline
      }
      func json() throws -> JSON {
        guard !isOne else { return try transaction.view.json(of: ids[0]) }
        return try transaction.json(listing: ids, for: console.fields)
      }
      try console.print(json: json(), text: lines)
      if ids.isEmpty { console.note("No task matches, so nothing was changed.") }
    }
  }

  fileprivate func editInEditor() throws {
    guard hasEditor else {
      throw arguments.failure(
        "Say what to change, for example with --name. Without an option, edit needs a terminal for your editor.")
    }
    let store = try store
    let (id, form) = try store.read { view in
      let detail = try view.detail(of: task)
      return (detail.task.id, TaskForm(detail, projects: view.projects))
    }
    try store.editInEditor(form.text, fileName: "task.md").using { try apply(form.edit(reading: $0), to: .id(id)) }
  }

  var hasEditor: Bool {
    Descriptor.input.isTerminal || ["GIT_EDITOR", "VISUAL", "EDITOR"].contains { console.variables[$0] != nil }
  }
}
