import TransitAPI
import TransitKit

/// The board's forms: their fields, and the change that saving each asks for.
extension Form {
  private static func options(_ words: [String]) -> [Option] { words.map { Option(label: $0, value: $0) } }

  private static func options(_ projects: [Project]) -> [Option] {
    projects.map { Option(label: $0.name, value: $0.id.description, color: $0.color.rgb) }
  }

  private static let none = [Option(label: "none", value: "")]

  private static func field(for field: TaskField, value: String, of sheet: TaskSheet) -> Field {
    let task = sheet.detail.task
    let choices: [Option]? =
      switch field.kind {
      case .word: options(task.workflow.words(of: field)?.names ?? [])
      case .project: options(sheet.projects.all.filter { !$0.isArchived || $0.id == task.projectID })
      case .sprint: options(sheet.projects.sprints.filter { !$0.isClosed }.map(\.name))
      default: nil
      }
    return choices.map { Field(field.title, value, options: (field.entry.presence == .optional ? none : []) + $0) }
      ?? Field(field.title, value)
  }

  /// A mark keeps its label apart from any other, and says what to type.
  private static func label(of field: WorkflowField) -> String {
    field.name + (field.kind == .number ? " #" : field.kind == .date ? " (day)" : " ")
  }

  private static func field(for field: WorkflowField, value: String) -> Field {
    field.kind == .choice
      ? Field(label(of: field), value, options: none + options(field.choices)) : Field(label(of: field), value)
  }

  init(addingTo projects: [Project], in workflow: Workflow, preferring preferred: RecordID?) {
    let project = projects.first { $0.id == preferred } ?? projects.first
    let choice = project.map { [Field("Project", $0.id.description, options: Self.options(projects))] } ?? []
    let details = [
      Field("Name"), Field("Description", multiline: true),
      Field("Type", workflow.usualType.rawValue, options: Self.options(workflow.typeWords.names)),
    ]
    self.init(.addTask, title: "Add a task", fields: choice + details, focus: choice.count)
  }

  init(editing sheet: TaskSheet) {
    let task = sheet.detail.task
    var form = TaskForm(sheet.detail, projects: sheet.projects)
    form.values[.project] = task.projectID.description
    let own = task.workflow.fields
    let others = task.metadata.filter { pair in !own.contains { $0.name == pair.key } }
    let metadata = (others.sorted { $0.key < $1.key }.map { ($0.key, $0.value) } + [("", "")])
      .flatMap { [Field(Self.metadataKey, $0), Field(Self.metadataValue, $1, multiline: true)] }
    var fields = form.fields.map { Self.field(for: $0, value: form.values[$0] ?? "", of: sheet) }
    fields += own.map { Self.field(for: $0, value: task.metadata[$0.name] ?? "") }
    fields.insert(Field("Description", form.description, multiline: true), at: 1)
    self.init(.editTask(task.id, form, own), title: "Edit \(task.handle)", fields: fields + metadata)
  }

  init(commentOn task: TaskSummary) {
    self.init(.comment(task.id), title: "Comment on \(task.handle)", fields: [Field("Comment", multiline: true)])
  }

  init(editing comment: TaskComment) {
    self.init(
      .editComment(comment), title: "Edit the comment", fields: [Field("Comment", comment.text, multiline: true)])
  }

  init(project: Project?, among others: [Project]) {
    let color = project?.color ?? .unused(among: others.map(\.color))
    let colors = ProjectColor.palette.map { Option(label: $0.name, value: $0.color.description, color: $0.color.rgb) }
    var fields = [
      Field("Name", project?.name ?? ""), Field("Description", project?.description ?? "", multiline: true),
      Field("Colour", color.description, options: colors), Field("Other colour"),
      Field("Repository", project?.gitRepo ?? ""),
    ]
    if let project {
      fields.append(Field("Archived", project.isArchived ? "yes" : "no", options: Self.options(["no", "yes"])))
    }
    self.init(
      .project(project), title: project == nil ? "Add a project" : "Edit project",
      fields: fields)
  }

  private subscript(label: String) -> String { fields.first { $0.label == label }?.value ?? "" }

  /// A field's value if the user changed it.
  private func changed(_ label: String) -> String? {
    initial.first { $0.label == label }?.value ?? "" == self[label] ? nil : self[label]
  }

  func change() throws -> Change {
    switch purpose {
    case .addTask:
      var details = TaskEdit()
      details.project = self["Project"].nonEmpty.map { .idText($0) }
      details.description = self["Description"]
      details.type = TaskType(given: self["Type"])
      return .add(name: try Limits.line(self["Name"], as: "name"), details)
    case .editTask(let id, let original, let own):
      var form = original
      for field in form.fields { form.values[field] = self[field.title] }
      form.description = self["Description"]
      form.metadata = own.reduce(into: [:]) { $0[$1.name] = self[Self.label(of: $1)].nonEmpty }
      for (key, value) in zip(fields, fields.dropFirst())
      where key.label == Self.metadataKey && !key.value.trimmed.isEmpty {
        form.metadata[key.value] = value.value
      }
      return .edit(id, try original.edit(to: form))
    case .comment(let id): return .comment(id, self["Comment"])
    case .editComment(let comment): return .changeComment(comment, to: self["Comment"])
    case .project(let project):
      var edit = ProjectEdit()
      edit.name = changed("Name")
      edit.description = changed("Description")
      edit.gitRepo = changed("Repository")
      edit.color = try (changed("Other colour") ?? (project == nil ? self["Colour"] : changed("Colour"))).map {
        try ProjectColor(parsing: $0)
      }
      edit.isArchived = changed("Archived").map { $0 == "yes" }
      return .project(project?.id, edit)
    }
  }
}
