import TransitGit
import TransitStorage
import TransitSystem
import TransitUpkeep

/// The tasks and projects in the `.transit` folder of a git repository.
///
/// A store is a value that holds no file, lock or C handle between calls. Share it freely between threads and tasks:
/// every call sees the files as they are at that moment, and writers wait their turn. Every failure is a
/// `TransitError`, or what your own closure threw.
public struct TaskStore: Sendable {
  /// The options that the store's calls use.
  public var options: StoreOptions
  let location: StoreLocation

  /// The root of the working tree, which holds `.transit`.
  public var root: String { location.root }

  /// Opens the store of the repository that `path` is in.
  public init(at path: String, options: StoreOptions = StoreOptions()) throws {
    let finder = options.surroundings.finder
    self.options = options
    location = try translatingErrors {
      guard let location = try finder.store(around: path) else { throw finder.missingStore(at: path) }
      try finder.verifyFormat(at: location)
      return location
    }
  }

  /// Opens the store of the repository that `path` is in, or else the one that its git config `transit.dir` names.
  public init(near path: String, options: StoreOptions = StoreOptions()) throws {
    let finder = options.surroundings.finder
    let configured = try translatingErrors {
      try finder.store(around: path) == nil ? finder.configuredFolder(around: path) : nil
    }
    try self.init(at: configured ?? path, options: options)
  }

  /// Opens the store of the repository that `path` is in, first creating the store, and the repository if need be.
  @discardableResult
  public static func create(at path: String, options: StoreOptions = StoreOptions()) throws -> TaskStore {
    try initialize(at: path, options: options).store
  }

  /// A store, with what had to be made for it.
  package struct Creation {
    package let store: TaskStore
    package let madeStore: Bool
    package let madeRepository: Bool
  }

  package static func initialize(at path: String, options: StoreOptions) throws -> Creation {
    try translatingErrors {
      let repository = try Founder.repository(at: path, in: options.surroundings)
      let parts = Parts(StoreLocation(repository.layout), options: options)
      try parts.recover()
      let madeStore = try Founder(parts.writer).createStore()
      let store = try TaskStore(at: repository.layout.workTree, options: options)
      return Creation(store: store, madeStore: madeStore, madeRepository: repository.isNew)
    }
  }

  /// Runs one call, after clearing up behind any that was killed.
  func withParts<Value>(_ body: (Parts) throws -> Value) throws -> Value {
    try translatingErrors {
      try Interruption.check()
      let parts = Parts(location, options: options)
      try parts.recover()
      try options.surroundings.finder.verifyFormat(at: location)
      return try body(parts)
    }
  }
}
