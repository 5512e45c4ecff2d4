import TransitAPI
import TransitKit

/// The board's forms: their fields, and the change that saving each asks for.
extension Form {
  private static func options(_ words: [String]) -> [Option] { words.map { Option(label: $0, value: $0) } }

  private static func options(_ projects: [Project]) -> [Option] {
    projects.map { Option(label: $0.name, value: $0.id.description, color: $0.color.rgb) }
  }

  private static func field(for field: TaskField, value: String, projects: [Project]) -> Field {
    let none = field.entry.presence == .optional ? [Option(label: "none", value: "")] : []
    if let words = field.kind.words { return Field(field.title, value, options: none + options(words)) }
    if field.kind.target == .project { return Field(field.title, value, options: none + options(projects)) }
    return Field(field.title, value)
  }

  init(addingTo projects: [Project], preferring preferred: RecordID?) {
    let project = projects.first { $0.id == preferred } ?? projects.first
    let choice = project.map { [Field("Project", $0.id.description, options: Self.options(projects))] } ?? []
    let details = [
      Field("Name"), Field("Description", multiline: true),
      Field("Type", TaskType.feature.rawValue, options: Self.options(TaskType.words)),
    ]
    self.init(.addTask, title: "Add a task", fields: choice + details, focus: choice.count)
  }

  init(editing sheet: TaskSheet) {
    let task = sheet.detail.task
    var form = TaskForm(sheet.detail, projects: sheet.projects)
    form.values[.project] = task.projectID.description
    let metadata = (task.metadata.sorted { $0.key < $1.key }.map { ($0.key, $0.value) } + [("", "")])
      .flatMap { [Field(Self.metadataKey, $0), Field(Self.metadataValue, $1, multiline: true)] }
    let projects = sheet.projects.all.filter { !$0.isArchived || $0.id == task.projectID }
    var fields = form.fields.map { Self.field(for: $0, value: form.values[$0] ?? "", projects: projects) }
    fields.insert(Field("Description", form.description, multiline: true), at: 1)
    self.init(.editTask(task.id, form), title: "Edit \(task.handle)", fields: fields + metadata)
  }

  init(commentOn task: TaskSummary) {
    self.init(.comment(task.id), title: "Comment on \(task.handle)", fields: [Field("Comment", multiline: true)])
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
      details.type = try TaskType(parsing: self["Type"])
      return .add(name: try Limits.line(self["Name"], as: "name"), details)
    case .editTask(let id, let original):
      var form = original
      for field in form.fields { form.values[field] = self[field.title] }
      form.description = self["Description"]
      form.metadata = [:]
      for (key, value) in zip(fields, fields.dropFirst())
      where key.label == Self.metadataKey && !key.value.trimmed.isEmpty {
        form.metadata[key.value] = value.value
      }
      return .edit(id, try original.edit(to: form))
    case .comment(let id): return .comment(id, self["Comment"])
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
