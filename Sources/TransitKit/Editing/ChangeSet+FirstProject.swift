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
    let name = try repositoryName()
    let project = Project.first(named: name, id: try Project.derivedID(for: name))
    put(project)
    firstProject = project
  }

  /// The remote names the repository alike for every clone, whatever their folders are called. Forges take a URL in
  /// any letter case, so the name is in lower case.
  private func repositoryName() throws -> String {
    let config = try context.store.git.config
    let preferred = [config[Setting.remote.key], "origin"].compactMap { $0 }
    let url = (preferred + config.remotes).lazy.compactMap(config.url(of:)).first
    let location = context.store.location
    let gitFolder = (location.host ?? location.layout)?.commonDirectory
    let names = [url, gitFolder.map { "file://" + $0 }].compactMap { $0.flatMap { RepositoryAddress($0).name } }
    let usable = names.map { $0.printable.trimmed.shortened(to: Limits.nameLength) }.first { !$0.isEmpty }
    return usable ?? "tasks"
  }
}
