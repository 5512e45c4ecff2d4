import TransitCore
import TransitGit

/// The rules for adding, changing and choosing projects.
extension ChangeSet {
  package func addProject(
    _ name: String, description: String, color: ProjectColor? = nil, gitRepo: String? = nil
  ) throws -> Project {
    let id = try projects.freeID(from: Project.derivedID(for: name), for: .project)
    addedByName.insert(id)
    let color = try color ?? projects.nextColor
    let blank = Project(id: id, name: "", description: "", color: color, creationDate: newDate())
    let edit = ProjectEdit {
      $0.name = name
      $0.description = description
      $0.gitRepo = gitRepo
    }
    return try save(blank, edit)
  }

  @discardableResult
  package func editProject(_ project: ProjectReference, _ edit: ProjectEdit) throws -> Project {
    try save(projects.find(project), edit)
  }

  /// The project for a task that names none: the configured one, the only one, or the one about this repository.
  ///
  /// - Parameter folder: Where the user is, which can be another repository than the store's.
  package func defaultProject(workingIn folder: String? = nil) throws -> ProjectReference {
    let directory = try projects
    let configs = try configs(workingIn: folder)
    if let name = Self.configuredProject(in: configs) { return .named(name) }
    if directory.current.count == 1 { return .id(directory.current[0].id) }
    for config in configs {
      let matches = directory.projects(about: config.remotes.compactMap(config.url(of:)))
      if matches.count == 1 { return .id(matches[0].id) }
    }
    guard !directory.current.isEmpty else {
      throw TransitError(
        .projectNotFound, advising: "A task needs a project, and there is none yet. \(directory.choices)")
    }
    throw TransitError(
      .ambiguousProject,
      advising:
        "\(step: .nameProject). For a default, \(step: .configure, "project", "NAME"). \(directory.choices)")
  }

  /// A project that can take a task. One in an archived project would vanish from the board as it arrived.
  func openProject(_ reference: ProjectReference) throws -> Project {
    let project = try projects.find(reference)
    guard !project.isArchived else {
      throw TransitError.invalid(
        "The project \(project.name.quoted) is archived. \(step: .unarchiveProject, project.name)")
    }
    return project
  }

  private func save(_ old: Project, _ edit: ProjectEdit) throws -> Project {
    var project = old
    try edit.apply(to: &project)
    if !old.isNamed(project.name), let twin = try projects.projects(named: project.name).first {
      let ending: Message = twin.isArchived ? ", or \(step: .unarchiveProject, twin.name)" : "."
      throw TransitError.invalid("There is already a project \(twin.name.quoted). Choose another name\(ending)")
    }
    if project.name != old.name { try tieViews(to: .project, named: old.name) }
    put(project)
    return project
  }

  static func configuredProject(in configs: [GitConfig]) -> String? {
    configs.lazy.compactMap { $0[Setting.project.key]?.nonEmpty }.first
  }

  /// The configuration of the repository where the user is, and then that of the store's.
  func configs(workingIn folder: String?) throws -> [GitConfig] {
    let surroundings = context.store.surroundings
    let location = context.store.location
    let own = try context.store.git.config
    guard let folder = folder ?? context.code.layout?.workTree,
      try surroundings.finder.repository(around: folder) != location.host ?? location.layout
    else {
      return [own]
    }
    return [try GitFolder(folder, variables: surroundings.variables).config(), own]
  }
}
