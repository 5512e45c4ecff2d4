import TransitGit
import TransitSystem

extension TaskStore {
  /// Opens the store of the repository that `path` is in, first creating the store, and the repository if need be.
  @discardableResult
  public static func create(at path: String, options: StoreOptions = StoreOptions()) throws -> TaskStore {
    try initialize(at: path, options: options).store
  }

  package static func initialize(at path: String, options: StoreOptions) throws -> (
    store: TaskStore, isNew: Bool, madeRepository: Bool
  ) {
    try translatingErrors {
      try Files.createFolder(path)
      var layout = try repository(around: path, options: options)
      let madeRepository = layout == nil
      if madeRepository {
        let git = GitCommand(directory: path, variables: options.environment)
        guard try !git.process(["rev-parse", "--git-dir"]).run().succeeded else {
          throw TransitError(
            .needsGit,
            "\(path.printable) is in a repository without a working tree. Clone it, and run \"transit init\" there.")
        }
        try git.output(["init", "--quiet"])
        layout = try repository(around: path, options: options)
      }
      guard let layout else {
        throw TransitError(.gitFailed, "Git made no repository in \(path.printable). Try \"git init\" there.")
      }
      let operation = Operation(TaskStore(root: layout.workTree, layout: layout, options: options))
      try operation.recoverIfNeeded()
      let isNew = !Files.exists(operation.absolute(StorePath.config))
      if isNew {
        try operation.refuseUnfitRepository()
        try Writer.run(operation) {
          try $0.apply(operation.missingFormatFiles(), message: CommitMessage("start tracking tasks with Transit"))
        }
      } else {
        try operation.exclusively { _, _ in operation.registerMergeDriver() }
      }
      return (try TaskStore(at: layout.workTree, options: options), isNew, madeRepository)
    }
  }
}

extension Operation {
  /// The changes that create whichever of the format's own files are missing.
  func missingFormatFiles() -> [FileChange] {
    [(StorePath.attributes, StoreFormat.attributes), (StorePath.config, StoreFormat.config)]
      .filter { !Files.exists(absolute($0.0)) }.map { FileChange(path: $0.0, old: nil, new: $0.1.bytes) }
  }

  /// The ignore rule that covers the store, as `file:line:pattern`, if there is one.
  func ignoreRule() throws -> String? {
    let probe = StorePath.tasks + "/00/task.json"
    guard try repository.git.plainProcess(["check-ignore", "--no-index", "--quiet", probe]).run().succeeded else {
      return nil
    }
    return try repository.git.plainProcess(["check-ignore", "--no-index", "--verbose", probe]).run().text.cut(at: "\t")?
      .before.printable
  }

  /// Whether a sparse checkout leaves out the store, in which case git would remove its files.
  var isOutsideSparseCheckout: Bool {
    get throws {
      guard try repository.config.flag("core.sparseCheckout") == true,
        try repository.config.flag("core.sparseCheckoutCone") == true
      else { return false }
      return try !repository.git.lines(["sparse-checkout", "list"]).contains(StorePath.root)
    }
  }

  fileprivate func refuseUnfitRepository() throws {
    if try objects.item(at: StorePath.config, in: objects.root(of: objects.resolve("HEAD"))) != nil {
      throw TaskStore.missing(at: store.root, options: options)
    }
    if let rule = try ignoreRule() {
      throw TransitError(
        .needsGit,
        "Git ignores Transit's files, by the rule \(rule). Remove it, or add \"!.transit/\" and \"!.transit/**\" after it."
      )
    }
    if try isOutsideSparseCheckout {
      throw TransitError(
        .needsGit, "This sparse checkout would leave out .transit. First run: git sparse-checkout add .transit")
    }
  }
}
