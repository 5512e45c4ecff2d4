import TransitCore
import TransitGit

/// The repository of the code that the tasks are about: where work is done on branches, and commits mention tasks.
package struct CodeRepository {
  /// Nil where the store is outside git.
  package let layout: RepositoryLayout?
  /// Whether the store's files are on the code's branches.
  let isBesideStore: Bool
  /// Whether it is another repository than the store's, which may then serve several.
  let isForeign: Bool
  private let repository: StoreRepository
  private let store: StoreRepository

  /// - Parameters:
  ///   - store: The tasks.
  ///   - elsewhere: The code's working tree, where the store is in another repository.
  package init(of store: StoreRepository, elsewhere: RepositoryLayout? = nil) {
    let apart = elsewhere ?? store.location.host
    self.store = store
    isBesideStore = apart == nil
    isForeign = elsewhere.map { $0.commonDirectory != store.location.layout?.commonDirectory } ?? false
    repository = apart.map { StoreRepository(StoreLocation($0), in: store.surroundings) } ?? store
    layout = repository.location.layout
  }

  package var git: Repository { get throws { try repository.git } }

  /// The short name of the checked-out branch; nil if HEAD is detached. Of jj's bookmarks, the default one comes last.
  package var branch: String? {
    get throws {
      let names = try git.currentBranchNames()
      return try names.count < 2 ? names.first : names.first { try $0 != git.defaultBranchName() }
    }
  }

  /// The branch for a task: one that is named for it, here or on a remote, or else the name for a new one.
  func branch(for task: TaskRecord) throws -> (name: String, exists: Bool, isLocal: Bool) {
    let local = try git.refs(under: ["refs/heads"]).map(\.name.shortRefName)
    // Git makes a branch from a remote's one of the same name.
    let remote = try git.refs(under: ["refs/remotes"]).compactMap { $0.name.shortRefName.cut(at: "/")?.after }
    let existing = (local + remote).filter {
      TaskBranch.task(namedBy: $0)?.matches(id: task.id, number: task.number) == true
    }
    let name = try existing.first { try $0 == branch } ?? existing.first ?? TaskBranch.name(for: task)
    return (name, !existing.isEmpty, local.contains(name))
  }

  /// What a board that serves several repositories calls this one.
  var name: String { get throws { try repository.repositoryName } }

  /// The same for the repository that holds the store. A claim that names none is of that one.
  var homeName: String { get throws { try store.repositoryName } }

  /// Whether a claim or a task that names a repository, or none, is of this one.
  func isMeant(by named: String?) throws -> Bool { try named.map { try $0.lowercased() == name } ?? !isForeign }

  /// The remote whose branches the work is on.
  var remote: String? { get throws { try repository.settings.remote(preferring: nil) } }
}

extension StoreRepository {
  /// The remote names a repository alike for every clone, whatever their folders are called. Forges take a URL in any
  /// letter case, so the name is in lower case.
  var repositoryName: String {
    get throws {
      let config = try git.config
      let preferred = [config[Setting.remote.key], "origin"].compactMap { $0 }
      let url = (preferred + config.remotes).lazy.compactMap(config.url(of:)).first
      let gitFolder = (location.host ?? location.layout)?.commonDirectory
      let names = [url, gitFolder.map { "file://" + $0 }].map { $0.flatMap { RepositoryAddress($0).name } }
      let usable = ([config[Setting.repo.key]?.lowercased()] + names).compactMap {
        $0?.printable.trimmed.shortened(to: Limits.nameLength)
      }
      return usable.first { !$0.isEmpty } ?? "tasks"
    }
  }
}
