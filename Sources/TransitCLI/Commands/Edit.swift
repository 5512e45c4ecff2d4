import TransitBoard
import TransitKit
import TransitSystem

private let newName = Option("name", value: "NAME", "A new name")
private let newStatus = Option("status", short: "s", value: "STATUS", kind: .status, "A new status")
private let unsetMeta = Option("unset-meta", value: "KEY", repeats: true, "Remove a metadata key")
private let unlabel = Option("unlabel", value: "LABEL", kind: .label, repeats: true, "Remove a label")
private let unblock = Option("unblock", value: "TASK", kind: .task, repeats: true, "Stop waiting for a task")

extension Command {
  static let edit = Command(
    name: "edit", summary: "Change a task",
    details: "All changes make one commit. An empty value clears a field. With no option, it opens your editor.",
    operands: [Operand(name: "TASK", kind: .task)],
    options: [newName, newStatus] + Option.ofTasks + [unsetMeta, unlabel, unblock], writes: true,
    example: "edit T-1 --priority high --label auth --assignee \"\""
  ) { call in
    var edit = try call.taskEdit()
    edit.name = call[newName]
    edit.status = try call.word(newStatus)
    edit.removedMetadata += call.arguments.all(unsetMeta)
    edit.removedLabels = call.arguments.all(unlabel)
    edit.removedBlockers = try call.tasks(unblock)
    if edit == TaskEdit() { try call.editInEditor() } else { try call.apply(edit, to: call.task) }
  }
}

extension Invocation {
  fileprivate func apply(_ edit: TaskEdit, to task: TaskReference) throws {
    try changeTask("Updated", unchanged: "Nothing to change in") { transaction in
      let id = try transaction.task(task).id
      try transaction.edit(id, edit)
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
      throw TransitError(error.code, "\(error.hint) What you wrote is kept in \(edited.path).")
    }
    edited.discard()
  }
}
