/// Changes to a task. What is nil or empty is left as it is.
public struct TaskEdit: Sendable, Equatable {
  /// A new name.
  public var name: String?
  /// A new description. An empty one clears it.
  public var description: String?
  /// A new type.
  public var type: TaskType?
  /// The project to move the task to.
  public var project: ProjectReference?
  /// A new status.
  public var status: TaskStatus?
  /// A new priority. `.some(nil)` clears it.
  public var priority: Priority??
  /// A new assignee. An empty one clears it.
  public var assignee: String?
  /// Metadata to set.
  public var metadata: [String: String] = [:]
  /// Metadata keys to remove.
  public var removedMetadata: [String] = []
  /// Whether to remove every label before adding any.
  public var clearsLabels = false
  /// Labels to add.
  public var addedLabels: [String] = []
  /// Labels to remove.
  public var removedLabels: [String] = []
  /// Whether to remove every blocker before adding any.
  public var clearsBlockers = false
  /// Tasks to wait for.
  public var addedBlockers: [TaskReference] = []
  /// Tasks to stop waiting for.
  public var removedBlockers: [TaskReference] = []

  /// Creates an edit: `TaskEdit { $0.priority = .high }`.
  public init(_ configure: (inout TaskEdit) -> Void = { _ in }) { configure(&self) }

  /// Applies every change that does not refer to another record.
  package func applyValues(to task: inout TaskRecord, at now: Timestamp) throws(TransitError) {
    if let name { task.name = try Limits.line(name, as: "name") }
    if let description { task.description = try Limits.text(description, as: "description").nonEmpty }
    if let type { task.type = type }
    if let status { task.move(to: status, at: now) }
    if let priority { task.priority = priority }
    if let assignee { task.assignee = assignee.trimmed.isEmpty ? nil : try Limits.line(assignee, as: "assignee") }
    for key in removedMetadata { task.metadata[task.metadata[key] == nil ? key.trimmed : key] = nil }
    for (key, value) in metadata {
      let key = try Limits.line(key, as: "metadata key")
      task.metadata[key] = try Limits.text(value, as: "metadata value of \(key.quoted)")
    }
    var labels = Set(clearsLabels ? [] : task.labels).subtracting(removedLabels.map(\.trimmed))
    for label in addedLabels { labels.insert(try Limits.line(label, as: "label")) }
    task.labels = labels.sortedSet
    // Writing a field settles it, even with the value that it has: that is how a person accepts the winner.
    for field in writtenFields { task.superseded[field] = nil }
  }

  private var writtenFields: [String] {
    let fields = [
      "name": name != nil, "description": description != nil, "type": type != nil, "projectId": project != nil,
      "priority": priority != nil, "assignee": assignee != nil,
      "labels": clearsLabels || !addedLabels.isEmpty || !removedLabels.isEmpty,
      "blockedBy": clearsBlockers || !addedBlockers.isEmpty || !removedBlockers.isEmpty,
    ]
    return fields.filter(\.value).map(\.key) + (metadata.keys + removedMetadata).map { "metadata." + $0.trimmed }
  }
}

/// Changes to a project. What is nil is left as it is.
public struct ProjectEdit: Sendable, Equatable {
  /// A new name.
  public var name: String?
  /// A new description, which cannot be empty.
  public var description: String?
  /// A new colour.
  public var color: ProjectColor?
  /// A new repository URL. An empty one clears it.
  public var gitRepo: String?
  /// Whether the project is archived.
  public var isArchived: Bool?

  /// Creates an edit: `ProjectEdit { $0.isArchived = true }`.
  public init(_ configure: (inout ProjectEdit) -> Void = { _ in }) { configure(&self) }

  package func apply(to project: inout Project) throws(TransitError) {
    if let name {
      project.name = try Limits.line(name, as: "project name")
      project.superseded["name"] = nil
    }
    if let description {
      guard !description.trimmed.isEmpty else { throw .invalid("A project needs a description. Say what it is about.") }
      project.description = try Limits.text(description, as: "description")
      project.superseded["description"] = nil
    }
    if let color {
      project.color = color
      project.superseded["color"] = nil
    }
    if let gitRepo {
      project.gitRepo = gitRepo.trimmed.isEmpty ? nil : try Limits.line(gitRepo, as: "repository URL")
      project.superseded["gitRepo"] = nil
    }
    if let isArchived {
      project.isArchived = isArchived
      project.superseded["archived"] = nil
    }
  }
}
