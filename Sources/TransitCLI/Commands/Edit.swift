import TransitBoard
import TransitKit
import TransitPresentation
import TransitSystem

private let removals = TaskField.all(leading: [.metadata]).compactMap(\.removalOption)

extension Command {
  static let edit = Command(
    name: "edit", summary: "Change a task",
    details: "All changes make one commit. An empty value clears a field. With no option, it opens your editor.",
    operands: [Operand(name: "TASK", kind: .task)],
    options: TaskField.ofEdits.map(\.option) + [.item] + removals + [.comment], writes: true,
    example: "edit T-1 --priority high --label auth --assignee \"\""
  ) { call in
    let edit = try call.taskEdit()
    guard edit != TaskEdit() || call.has(.comment) else { return try call.editInEditor() }
    try call.apply(edit, to: call.task)
  }
}

extension Invocation {
  func apply(_ edit: TaskEdit, to task: TaskReference, report: String = "Updated") throws {
    let note = try comment()
    try changeTask(report, unchanged: note == nil ? "Nothing to change in" : "Commented on") { transaction in
      let id = try transaction.task(task).id
      try transaction.edit(id, edit)
      if let note { try transaction.comment(on: id, note) }
      return id
    }
  }

  fileprivate func editInEditor() throws {
    guard
      Descriptor.input.isTerminal
        || ["GIT_EDITOR", "VISUAL", "EDITOR"].contains(where: { console.variables[$0] != nil })
    else {
      throw arguments.failure(
        "Say what to change, for example with --name. Without an option, edit needs a terminal for your editor.")
    }
    let store = try store
    let (id, form) = try store.read { view in
      let detail = try view.detail(of: task)
      return (detail.task.id, TaskForm(detail, projects: view.projects))
    }
    let edited = try store.editInEditor(form.text, fileName: "task.md")
    do {
      try apply(form.edit(reading: edited.text), to: .id(id))
    } catch let error as TransitError {
      throw TransitError(error.code, advising: "\(error.message) What you wrote is kept in \(edited.path).")
    }
    edited.discard()
  }
}
