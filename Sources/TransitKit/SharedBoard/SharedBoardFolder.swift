import TransitCore
import TransitGit
import TransitSystem

/// The clone's copy of a shared board: a ref, and a working tree for it inside the git directory.
struct SharedBoardFolder {
  let host: RepositoryLayout
  private let surroundings: Surroundings
  private let path: String

  init(in host: RepositoryLayout, surroundings: Surroundings) {
    self.init(at: Self.usualPath(in: host), in: host, surroundings: surroundings)
  }

  private init(at path: String, in host: RepositoryLayout, surroundings: Surroundings) {
    self.host = host
    self.surroundings = surroundings
    self.path = path
  }

  static func usualPath(in layout: RepositoryLayout) -> String { layout.sharedFolder + "/shared" }

  private var tree: HiddenWorkTree { HiddenWorkTree(at: path, of: host) }
  var location: StoreLocation { StoreLocation(board: tree.layout, host: host) }
  var exists: Bool { Files.exists(path) }

  /// Whether it can be used as it is. A board without a folder of tasks may have lost it.
  private func isWhole() throws -> Bool {
    guard tree.isLinked, Files.exists(location.absolute(StorePath.config)) else { return false }
    let missing = [StorePath.tasks, StorePath.projects].filter { !Files.exists(location.absolute($0)) }
    guard !missing.isEmpty else { return true }
    let objects = try StoreRepository(location, in: surroundings).objects
    let root = try objects.root(of: objects.resolve(SharedBoard.ref))
    return try missing.allSatisfy { try objects.item(at: $0, in: root) == nil }
  }

  /// Brings back whatever of it has been deleted.
  func restoreIfNeeded() throws {
    guard try !isWhole() else { return }
    try exclusively { if try !isWhole() { try writeFiles(of: SharedBoard.ref) } }
  }

  /// Starts the clone's copy at a commit, unless it has one. `remote` is nil if no remote has that commit.
  func create(at commit: ObjectID, heldBy remote: SharedBoardRemote?) throws {
    let repository = try StoreRepository(StoreLocation(host), in: surroundings).git
    try exclusively {
      if try repository.objects.resolve(SharedBoard.ref) == nil {
        // An index that is left from another copy says nothing about this one.
        try Files.remove(tree.layout.indexFile)
        if remote != nil { try repository.setRef(SharedBoard.seenRef, to: commit, reason: "transit: join") }
        let state = RefreshState(of: host)
        state.seenAt = nil
        remote?.noteAsSeen()
        state.lastRefresh = state.lastRefresh ?? remote?.timeOfUsersFetch
        try repository.setRef(SharedBoard.ref, to: commit, reason: "transit: join")
      }
      if try !isWhole() { try writeFiles(of: SharedBoard.ref) }
    }
  }

  /// Forgets the clone's copy. The folder goes first and whole, since the refs alone can bring it back.
  ///
  /// - Parameter isSpent: Is asked while nothing can write to the board. If it says no, the board stays.
  func remove(if isSpent: () throws -> Bool) throws {
    let repository = try StoreRepository(StoreLocation(host), in: surroundings).git
    try exclusively {
      guard try isSpent() else { return }
      let discarded = path + "-discarded"
      try Files.removeTree(discarded)
      if exists { try Files.move(path, to: discarded) }
      try repository.deleteRefs([SharedBoard.ref, SharedBoard.seenRef])
      try Files.removeTree(discarded)
    }
  }

  /// A copy of a ref's files outside the git directory, for a clone that cannot be written to.
  func temporaryCopy(of ref: String) throws -> (location: StoreLocation, lease: TemporaryFolder) {
    let usual = surroundings.variables["TMPDIR"]?.nonEmpty ?? "/tmp"
    let lease = try TemporaryFolder(in: access(usual, W_OK) == 0 ? usual : host.workTree)
    try Files.write("*\n".bytes, to: lease.path + "/.gitignore")
    let copy = SharedBoardFolder(at: lease.path, in: host, surroundings: surroundings)
    try copy.writeFiles(of: ref)
    return (copy.location, lease)
  }

  private func writeFiles(of ref: String) throws {
    try tree.link(to: ref, variables: surroundings.variables)
    let repository = try StoreRepository(location, in: surroundings).git
    try repository.restoreMissingFiles(of: StorePath.root)
    if try repository.objects.resolve(ref).map(repository.objects.startsNoBuild) == true {
      try Files.write(BuildSwitch.content, to: location.absolute(BuildSwitch.path))
    }
  }

  private func exclusively(_ body: () throws -> Void) throws { try WriteLock.holding(in: host) { _ in try body() } }
}

/// A private folder that is removed with its last reference.
final class TemporaryFolder: Sendable {
  let path: String

  init(in parent: String) throws {
    let made = try Files.createTemporaryFolder(prefix: parent + "/transit-")
    path = Files.realPath(made) ?? made
  }

  deinit { try? Files.removeTree(path) }
}
