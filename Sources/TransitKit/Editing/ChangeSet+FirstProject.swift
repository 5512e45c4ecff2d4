import TransitCore
import TransitGit
import TransitSystem

/// The project that is made for a store's first task or milestone.
extension ChangeSet {
  /// Adds a project that is named for the repository, if the store has none and no setting names one.
  package func addFirstProjectIfNeeded(workingIn folder: String?) throws {
    guard try projects.all.isEmpty, Self.configuredProject(in: try configs(workingIn: folder)) == nil else { return }
    // A project whose file is damaged is still there to be mended.
    guard try Folder.entries(at: files.location.absolute(StorePath.projects)).allSatisfy({ $0.name.hasPrefix(".") })
    else { return }
    let name = try context.store.repositoryName
    let project = Project.first(named: name, id: try Project.derivedID(for: name))
    put(project)
    firstProject = project
  }
}
