import TransitGit

extension Transaction {
  /// Adds a project. A name that is taken is refused. Without a colour it gets an unused one from the palette.
  @discardableResult
  public func addProject(_ name: String, description: String, color: ProjectColor? = nil, gitRepo: String? = nil) throws
    -> Project
  {
    try addProject(name, description: description, color: color, gitRepo: gitRepo, id: nil)
  }

  func addProject(_ name: String, description: String, color: ProjectColor?, gitRepo: String?, id: RecordID?) throws
    -> Project
  {
    let identity = newIdentity()
    let color = try color ?? .unused(among: translatingErrors { try projects }.current.map(\.color))
    let blank = Project(id: id ?? identity.id, name: "", description: "", color: color, creationDate: identity.date)
    return try save(
      blank,
      ProjectEdit {
        $0.name = name
        $0.description = description
        $0.gitRepo = gitRepo
      })
  }

  /// Changes a project's fields, or archives it.
  @discardableResult
  public func editProject(_ project: ProjectReference, _ edit: ProjectEdit) throws -> Project {
    try save(translatingErrors { try projects }.find(project), edit)
  }

  private func save(_ old: Project, _ edit: ProjectEdit) throws -> Project {
    var project = old
    try edit.apply(to: &project)
    if !old.isNamed(project.name), let twin = try projects.all.first(where: { $0.isNamed(project.name) }) {
      let advice =
        twin.isArchived ? ", or bring it back with: transit project unarchive \(twin.name.printable.shellWord)" : "."
      throw TransitError.invalid("There is already a project \(twin.name.quoted). Choose another name\(advice)")
    }
    put(project)
    return project
  }

  /// A project that can take a task. One in an archived project would vanish from the board as it arrived.
  func openProject(_ reference: ProjectReference) throws -> Project {
    let project = try projects.find(reference)
    guard !project.isArchived else {
      throw TransitError.invalid(
        "The project \(project.name.quoted) is archived. Bring it back with: transit project unarchive "
          + project.name.printable.shellWord)
    }
    return project
  }

  /// The project for a task that names none: the configured one, the only one, or the one about this repository.
  ///
  /// - Parameter folder: Where the user is, which can be another repository than the store's.
  package func defaultProject(workingIn folder: String? = nil) throws -> ProjectReference {
    let directory = try projects
    var configs = [try operation.repository.config]
    if let folder, try TaskStore.repository(around: folder, options: operation.options) != operation.store.layout {
      configs.insert(
        try GitConfig(reading: GitCommand(directory: folder, variables: operation.options.environment)), at: 0)
    }
    if let name = configs.lazy.compactMap({ $0[Setting.project.key]?.nonEmpty }).first { return .named(name) }
    if directory.current.count == 1 { return .id(directory.current[0].id) }
    for config in configs {
      let matches = directory.projects(about: config.remotes.compactMap(config.url(of:)))
      if matches.count == 1 { return .id(matches[0].id) }
    }
    guard !directory.current.isEmpty else {
      throw TransitError(.projectNotFound, "A task needs a project, and there is none yet. \(directory.choices)")
    }
    throw TransitError(
      .ambiguousProject,
      "Say which project with -p NAME, or set a default with \"transit config project NAME\". \(directory.choices)")
  }
}
