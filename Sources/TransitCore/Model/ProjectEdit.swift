/// Changes to a project. What is nil is left as it is.
public struct ProjectEdit: Sendable, Hashable {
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
      project.losers["name"] = nil
    }
    if let description {
      guard !description.trimmed.isEmpty else { throw .invalid("A project needs a description. Say what it is about.") }
      project.description = try Limits.text(description, as: "description")
      project.losers["description"] = nil
    }
    if let color {
      project.color = color
      project.losers["color"] = nil
    }
    if let gitRepo {
      project.gitRepo = gitRepo.trimmed.isEmpty ? nil : try Limits.line(gitRepo, as: "repository URL")
      project.losers["gitRepo"] = nil
    }
    if let isArchived {
      project.isArchived = isArchived
      project.losers["archived"] = nil
    }
  }
}
