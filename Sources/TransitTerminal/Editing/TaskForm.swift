import TransitCore

/// A task's fields as text for a person to edit, in an editor or on a board.
///
/// Only what the person changed becomes the edit, so it never overwrites what someone else changed meanwhile.
package struct TaskForm: Sendable, Equatable {
  /// The fields that take one line each. The description and the metadata have places of their own, and a rank is not typed.
  package let fields: [TaskField]
  package var values: [TaskField: String] = [:]
  package var description: String
  package var metadata: [String: String]
  private let original: FieldValues

  package init(_ detail: TaskDetail, projects: ProjectDirectory) {
    let task = detail.task
    let stored = TaskField.allCases.filter { ![.description, .metadata, .rank].contains($0) }
    fields = TaskField.all(leading: [.name, .status, .type, .project]).filter(stored.contains)
    for field in fields {
      let text = field.text(task.values[field]) { id in
        field.kind.target == .task ? detail.named[id]?.handle ?? id.short : projects.name(ofRecord: id)
      }
      values[field] = text?.printable.trimmed ?? ""
    }
    description = task.description ?? ""
    metadata = task.metadata
    original = task.values
  }

  /// The edit that takes this form to a changed copy of it.
  package func edit(to new: TaskForm) throws -> TaskEdit {
    var edit = TaskEdit()
    for field in fields {
      guard let text = new.values[field]?.trimmed, text != values[field] else { continue }
      if field.kind.hasItems { try changeItems(of: field, to: text, in: &edit) } else { try edit.give(text, to: field) }
    }
    edit.description = new.description == description ? nil : new.description
    edit.metadata = new.metadata.filter { metadata[$0.key] != $0.value }
    edit.removedMetadata = metadata.keys.filter { new.metadata[$0] == nil }
    return edit
  }

  private func changeItems(of field: TaskField, to text: String, in edit: inout TaskEdit) throws {
    let before = (values[field] ?? "").commaItems
    let after = text.commaItems
    for item in after where !before.contains(item) { try edit.give(item, to: field) }
    var gone = before.filter { !after.contains($0) }
    if !field.kind.isReference {
      // An item with a comma in it reads as two, and goes if either does.
      gone = original[field].texts.filter { $0.printable.commaItems.contains(where: gone.contains) }
    }
    for item in gone { try edit.remove(item, from: field) }
  }
}
