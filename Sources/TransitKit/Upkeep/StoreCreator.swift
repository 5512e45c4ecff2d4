import TransitCore
import TransitGit
import TransitSystem

/// Creates a store, and the repository for it if need be.
struct StoreCreator {
  private let writer: Writer

  init(_ writer: Writer) { self.writer = writer }

  private var store: StoreRepository { writer.store }

  /// The repository around a folder, and whether it had to be made.
  static func repository(at path: String, in surroundings: Surroundings) throws -> (
    layout: RepositoryLayout, isNew: Bool
  ) {
    try Files.createFolder(path)
    if let layout = try surroundings.finder.repository(around: path) { return (layout, false) }
    let git = GitFolder(path, variables: surroundings.variables)
    guard try !git.isInRepository() else {
      throw TransitError(
        .needsGit,
        advising:
          "\(path.printable) is in a repository without a working tree. Clone it, and \(step: .createStore) there.")
    }
    try git.createRepository()
    guard let layout = try surroundings.finder.repository(around: path) else {
      throw TransitError(.gitFailed, advising: "Git made no repository in \(path.printable). \(git: "init") there.")
    }
    let repository = surroundings.open(layout)
    try repository.unflushed.note(tree: layout.gitDirectory)
    try repository.flush()
    return (layout, true)
  }

  /// Creates the store unless there is one, and says whether it did.
  func createStore() throws -> Bool {
    guard !Files.exists(store.location.absolute(StorePath.config)) else {
      try writer.prepareClone()
      return false
    }
    try refuseUnfitRepository()
    try writer.withFiles {
      try $0.apply(store.location.missingFormatFiles(), message: CommitMessage("start tracking tasks with Transit"))
    }
    return true
  }

  private func refuseUnfitRepository() throws {
    let objects = try store.objects
    if try objects.item(at: StorePath.config, in: objects.root(of: objects.resolve("HEAD"))) != nil {
      throw store.surroundings.finder.missingStore(at: store.location.root)
    }
    if let rule = try store.git.ruleIgnoringStore() {
      throw TransitError(
        .needsGit,
        "Git ignores Transit's files, by the rule \(rule). Remove it, or add \"!.transit/\" and \"!.transit/**\" after it."
      )
    }
    if try store.git.isOutsideSparseCone(StorePath.root) {
      throw TransitError(
        .needsGit,
        advising:
          "This sparse checkout would leave out .transit. First \(git: "sparse-checkout", "add", StorePath.root)")
    }
  }
}

extension StoreLocation {
  /// The changes that create whichever of the format's own files are missing.
  func missingFormatFiles() -> [FileChange] {
    let format = format()
    let files = [
      StorePath.attributes: StoreFormat.attributes(of: format), StorePath.config: StoreFormat.config(of: format),
    ]
    return files.filter { !Files.exists(absolute($0.key)) }.sorted { $0.key < $1.key }.map {
      FileChange(path: $0.key, old: nil, new: $0.value.bytes)
    }
  }
}

extension Repository {
  /// The ignore rule that covers the store, as `file:line:pattern`, if there is one.
  func ruleIgnoringStore() throws -> String? { try ignoreRule(for: StorePath.tasks + "/00/task.json")?.printable }
}
