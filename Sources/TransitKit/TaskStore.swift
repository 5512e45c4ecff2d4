import TransitGit
import TransitSystem

/// The tasks and projects in the `.transit` folder of a git repository.
///
/// A store is a value that holds no file, lock or C handle between calls. Share it freely between threads and tasks:
/// every call sees the files as they are at that moment, and writers wait their turn. Every failure is a
/// `TransitError`, or what your own closure threw.
public struct TaskStore: Sendable {
  /// The root of the working tree, which holds `.transit`.
  public let root: String
  /// The options that the store's calls use.
  public var options: StoreOptions
  /// Nil for a copy of the files outside git, which can be read but not changed.
  let layout: RepositoryLayout?

  /// Opens the store of the repository that `path` is in.
  public init(at path: String, options: StoreOptions = StoreOptions()) throws {
    guard let store = try Self.search(from: path, options: options) else {
      throw Self.missing(at: path, options: options)
    }
    self = store
    try verifyFormat()
  }

  init(root: String, layout: RepositoryLayout?, options: StoreOptions) {
    self.root = root
    self.layout = layout
    self.options = options
  }

  /// Opens the store around `path`, or else the one that git config `transit.dir` names.
  package init(near path: String, options: StoreOptions) throws {
    guard try Self.search(from: path, options: options) == nil,
      let configured = try GitCommand(directory: path, variables: options.environment)
        .optionalLine(["config", "--type=path", "transit.dir"])?.nonEmpty
    else {
      try self.init(at: path, options: options)
      return
    }
    let base = try Self.repository(around: path, options: options)?.workTree ?? path
    try self.init(at: configured.resolved(against: base), options: options)
  }

  /// Runs one operation, after clearing up behind any that was killed.
  func operate<Value>(_ body: (Operation) throws -> Value) throws -> Value {
    try translatingErrors {
      let operation = Operation(self)
      try operation.recoverIfNeeded()
      try verifyFormat()
      return try body(operation)
    }
  }

  private func verifyFormat() throws {
    try translatingErrors {
      guard Files.status(root + "/" + StorePath.root)?.kind == .folder,
        let config = try Files.read(root + "/" + StorePath.config, limit: Limits.fileBytes)
      else { throw Self.missing(at: root, options: options) }
      try StoreFormat.verify(config: config, at: StorePath.config)
    }
  }

  private static func search(from path: String, options: StoreOptions) throws -> TaskStore? {
    for folder in try searchPath(from: path, options: options) {
      let layout = RepositoryLayout(workTree: folder)
      if Files.exists(folder + "/" + StorePath.config) {
        return TaskStore(root: folder, layout: layout, options: options)
      }
      if layout != nil { break }
    }
    return nil
  }

  static func repository(around path: String, options: StoreOptions) throws -> RepositoryLayout? {
    try searchPath(from: path, options: options).lazy.compactMap(RepositoryLayout.init(workTree:)).first
  }

  private static func searchPath(from path: String, options: StoreOptions) throws -> [String] {
    guard let start = Files.realPath(path), Files.status(start)?.kind == .folder else {
      throw TransitError(.notAStore, "There is no folder \(path.quoted). Check the path.")
    }
    return RepositoryLayout.searchPath(from: start, variables: options.environment)
  }

  /// Says why there is no store at a path.
  static func missing(at path: String, options: StoreOptions) -> TransitError {
    let layout = try? repository(around: path, options: options)
    let place = (layout?.workTree ?? Files.realPath(path) ?? path).printable
    if let kind = Files.status(place + "/" + StorePath.root)?.kind, kind != .folder {
      return TransitError(
        .notAStore, "\(place)/.transit is a link or a file, and Transit needs a real folder. Remove it.")
    }
    let git = layout.map { GitCommand(directory: $0.workTree, variables: options.environment) }
    guard let entry = try? git?.lines(["ls-files", "-t", "--sparse", "--", StorePath.root]).first else {
      return TransitError(
        .notAStore, "There is no Transit store in \(place). Run \"transit init\" there, or name one with -C DIR.")
    }
    let command = entry.hasPrefix("S") ? "git sparse-checkout add .transit" : "git restore .transit"
    return TransitError(.notAStore, "Git has a Transit store for \(place), but it is not checked out. Run: \(command)")
  }
}

/// Turns the errors of the layers below into a `TransitError`.
func translatingErrors<Value>(_ body: () throws -> Value) throws -> Value {
  do {
    return try body()
  } catch let error as GitError {
    throw TransitError(error.kind == .locked ? .repositoryBusy : .gitFailed, error.description)
  } catch let error as SystemError {
    let isGitMissing = error.action == "run" && error.path == "git" && error.isMissing
    throw TransitError(
      .gitFailed, isGitMissing ? "Cannot find git. Install it, and put it on the PATH." : error.description)
  } catch let error as TransportError {
    throw TransitError(.syncFailed, error.description)
  } catch let problem as FileProblem {
    throw problem.error
  }
}
