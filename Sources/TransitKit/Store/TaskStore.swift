import TransitGit
import TransitSystem

/// The tasks and projects of a git repository: in `.transit` beside the code, or on its shared board.
///
/// A store is a value that holds no file, lock or C handle between calls. Share it freely between threads and tasks:
/// every call sees the files as they are at that moment, and writers wait their turn. Every failure is a
/// `TransitError`, or what your own closure threw.
public struct TaskStore: Sendable {
  /// The options that the store's calls use.
  public var options: StoreOptions
  private let found: StoreLocator.Found
  /// The working tree from which `transit.dir` led to the store.
  private var code: RepositoryLayout?

  var location: StoreLocation { found.location }

  /// The folder that holds `.transit`: the root of the working tree, or for a shared board one in the git directory.
  public var root: String { location.root }

  /// The same, for use after this process has ended. A clone that cannot be written to has no such folder for a board.
  package func lastingRoot() throws -> String {
    guard found.lease != nil else { return root }
    throw TransitError(
      .preconditionFailed,
      advising: "This clone cannot be written to, so the shared board has no folder in it. Make its git directory "
        + "writable, or export the tasks to search them.")
  }

  /// Whether only the working tree can be written to.
  package var isSandboxed: Bool { StoreRepository(location, in: options.surroundings).isSandboxed }

  /// Whether the store's files are on the code's branches.
  var isBesideCode: Bool { code == nil && location.host == nil }

  /// The working tree of the code.
  func codeLayout() throws -> RepositoryLayout {
    try code ?? location.host
      ?? translatingErrors { try StoreRepository(location, in: options.surroundings).git.layout }
  }

  /// Where the store lived when it was opened.
  public var mode: StoreMode { location.kind.mode }

  /// Opens the store of the repository that `path` is in. Where it knows of none, it asks the remote for a shared board.
  public init(at path: String, options: StoreOptions = StoreOptions()) throws {
    let finder = options.finder
    let found = try translatingErrors { try finder.store(around: path) ?? finder.fetchedStore(around: path) }
    guard let found else { throw finder.missingStore(at: path) }
    try self.init(found, options: options)
  }

  /// Opens the store of the repository that `path` is in, or else the one that its git config `transit.dir` names.
  public init(near path: String, options: StoreOptions = StoreOptions()) throws {
    if let found = try translatingErrors({ try options.finder.store(around: path) }) {
      try self.init(found, options: options)
      return
    }
    let finder = options.surroundings.finder
    let configured = try translatingErrors { try finder.configuredFolder(around: path) }
    try self.init(at: configured ?? path, options: options)
    if configured != nil { code = try finder.repository(around: path) }
  }

  init(_ found: StoreLocator.Found, options: StoreOptions) throws {
    self.found = found
    self.options = options
    try translatingErrors { try options.surroundings.finder.verifyFormat(at: found.location) }
  }

  /// Runs one call, after clearing up behind any that was killed.
  func withParts<Value>(
    finishingMove: Bool = false, outbox: Parts.OutboxUse = .takeUncommitted, _ body: (Parts) throws -> Value
  ) throws -> Value {
    try translatingErrors {
      try Interruption.check()
      let current = try current()
      let parts = Parts(current.location, code: code, options: options)
      try parts.recover()
      try options.surroundings.finder.verifyFormat(at: current.location)
      if !finishingMove { parts.warnOfUnfinishedMove() }
      defer { withExtendedLifetime(current) {} }
      return try Workflow.serving(current.location.root) {
        current.location.adoptWorkflow()
        defer { parts.refreshIfDue() }
        try parts.takeOutboxes(outbox)
        let value = try parts.locatingDamage { try body(parts) }
        try parts.publishIfAsked()
        return value
      }
    }
  }

  /// The same for a call that only reads, and whose answer is worth a short wait for the latest.
  func reading<Value>(_ body: (Parts) throws -> Value) throws -> Value {
    try withParts { parts in
      parts.freshen()
      if parts.code.isBesideStore { try parts.transactor.showOutbox() }
      return try body(parts)
    }
  }

  /// The commit at which the clone got its copy of the board as this store was opened. It answers only once.
  func takeJoinedCommit() -> ObjectID? { found.joined?.commit.withLock { $0.take() } }

  /// Where the store is now. Since it was opened, it may have been shared or unshared, or its folder deleted.
  private func current() throws -> StoreLocator.Found {
    guard try location.role() != .store, found.lease == nil, let tree = location.host ?? location.layout else {
      return found
    }
    // A write that was killed can leave a marker, or take one away, until it is undone.
    try Parts(StoreLocation(tree), options: options).recover()
    return try options.finder.store(around: tree.workTree) ?? found
  }
}
