import TransitCore

/// Finds or adds the projects that an import names, in time that does not grow with their number.
final class ImportProjects {
  /// The projects and milestones from before the import.
  let stored: ProjectDirectory
  private let changes: ChangeSet
  private let format: ImportFormat
  private var byName: [String: [RecordID]]

  init(in changes: ChangeSet, from format: ImportFormat) throws {
    self.changes = changes
    self.format = format
    stored = try changes.projects
    byName = Dictionary(grouping: stored.all, by: \.name.caseless).mapValues { $0.map(\.id) }
  }

  /// The project that has a name in any letter case, or that had it when an import added it.
  func existing(named name: String) throws -> RecordID? {
    guard let ids = byName[name.caseless] else { return try stored[Project.derivedID(for: name)]?.id }
    return ids.count == 1 ? ids[0] : try stored.find(.named(name)).id
  }

  /// The project with a name, added if need be with the id that any other clone would give it.
  func project(named name: String) throws -> RecordID {
    if let id = try existing(named: name) { return id }
    let project = Project(
      id: try Project.derivedID(for: name), name: try Limits.line(name, as: "name"),
      description: "Imported from \(format.title).", color: try changes.projects.nextColor, creationDate: changes.now)
    changes.put(project)
    byName[name.caseless] = [project.id]
    return project.id
  }

  /// The same for a user's choice, which can be an id.
  func project(chosenAs text: String) throws -> RecordID {
    do { return try stored.find(.named(text)).id } catch let error where error.code == .projectNotFound {
      return try project(named: text)
    }
  }

  /// A task in an archived project would vanish as it arrived.
  func refuseArchived(among projectsOfNewTasks: some Sequence<RecordID>) throws {
    guard let project = projectsOfNewTasks.compactMap({ stored[$0] }).first(where: \.isArchived) else { return }
    throw TransitError.invalid(
      "Nothing was imported: the project \(project.name.quoted) is archived, so its new tasks would be hidden. "
        + "To put them elsewhere, \(step: .nameProject). To use it, \(step: .unarchiveProject, project.name)")
  }
}

extension String {
  /// The same for "Straße" and "STRASSE".
  var caseless: String { trimmed.uppercased().lowercased() }
}
