import TransitCore
import TransitGit
import TransitSystem

/// Finds the store or the repository around a folder.
struct StoreFinder {
  private let variables: [String: String]

  init(variables: [String: String]) { self.variables = variables }

  /// The store of the repository that a folder is in; nil if it has none.
  func store(around path: String) throws -> StoreLocation? {
    for folder in try searchPath(from: path) {
      let layout = RepositoryLayout(workTree: folder)
      if Files.exists(folder + "/" + StorePath.config) { return StoreLocation(root: folder, layout: layout) }
      if layout != nil { break }
    }
    return nil
  }

  func repository(around path: String) throws -> RepositoryLayout? {
    try searchPath(from: path).lazy.compactMap(RepositoryLayout.init(workTree:)).first
  }

  /// The folder that git config `transit.dir` names.
  func configuredFolder(around path: String) throws -> String? {
    guard let folder = try GitFolder(path, variables: variables).configuredPath(Setting.dir.key)?.nonEmpty else {
      return nil
    }
    // The worktrees of a clone share the setting, and a relative one may fit only the first.
    let trees = try repository(around: path)?.worktrees.prefix(2).map(\.workTree) ?? [path]
    let places = trees.map(folder.resolved(against:))
    return places.first(where: Files.exists) ?? places.first
  }

  /// Refuses a location without a store, or with one that this release cannot honour.
  func verifyFormat(at location: StoreLocation) throws {
    guard let config = try location.config() else { throw missingStore(at: location.root) }
    try StoreFormat.verify(config: config, at: StorePath.config)
  }

  /// Says why there is no store at a path.
  func missingStore(at path: String) -> TransitError {
    let layout = try? repository(around: path)
    let place = (layout?.workTree ?? Files.realPath(path) ?? path).printable
    if let kind = Files.status(place + "/" + StorePath.root)?.kind, kind != .folder {
      return TransitError(
        .notAStore, "\(place)/.transit is a link or a file, and Transit needs a real folder. Remove it.")
    }
    let notCheckedOut = "Git has a Transit store for \(place), but it is not checked out."
    let state = try? layout.map { try GitFolder($0.workTree, variables: variables).indexState(of: StorePath.root) }
    let message: Message =
      switch state {
      case .tracked: "\(notCheckedOut) \(git: "restore", StorePath.root)"
      case .outsideSparseCheckout: "\(notCheckedOut) \(git: "sparse-checkout", "add", StorePath.root)"
      case .absent, nil: "There is no Transit store in \(place). \(step: .createStore) there, or \(step: .nameStore)"
      }
    return TransitError(.notAStore, advising: message)
  }

  private func searchPath(from path: String) throws -> [String] {
    guard let start = Files.realPath(path), Files.status(start)?.kind == .folder else {
      throw TransitError(.notAStore, "There is no folder \(path.quoted). Check the path.")
    }
    return RepositoryLayout.searchPath(from: start, variables: variables)
  }
}
