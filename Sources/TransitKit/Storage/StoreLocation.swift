import TransitCore
import TransitGit
import TransitSystem

/// Where a store's files are, and which git directory has the branch and the index that track them.
package struct StoreLocation: Sendable, Equatable {
  /// The folder that holds `.transit`.
  package let root: String
  /// Nil for a copy of the files outside git, which can be read but not changed.
  package let layout: RepositoryLayout?

  /// For a shared board, the working tree of the user's from which it is reached.
  package private(set) var host: RepositoryLayout?

  package init(root: String, layout: RepositoryLayout?) {
    self.root = root
    self.layout = layout
  }

  /// The store at the root of a working tree.
  package init(_ layout: RepositoryLayout) { self.init(root: layout.workTree, layout: layout) }

  /// A shared board, in a working tree of its own.
  package init(board: RepositoryLayout, host: RepositoryLayout) {
    self.init(board)
    self.host = host
  }

  package var kind: StoreKind { host == nil ? .besideCode : .sharedBoard }

  /// The folder that holds a shared board's `.transit`; nil for any other store.
  var boardRoot: String? { host == nil ? nil : root }

  /// Where caches can be kept; nil outside git.
  var cacheFolder: String? { layout?.privateFolder }

  /// The same store in the other working trees of the clone.
  var otherWorktrees: [StoreLocation] {
    kind.followsCode ? layout?.worktrees.dropFirst().map(StoreLocation.init) ?? [] : []
  }

  package func absolute(_ path: String) -> String { root + "/" + path }

  /// The bytes of `config.json`; nil if there is no store here.
  package func config() throws -> [UInt8]? {
    guard Files.status(absolute(StorePath.root))?.kind == .folder else { return nil }
    // Upgrades to two formats conflict where git has no driver, and the store must open for that to be resolved.
    return try Files.read(absolute(StorePath.config), limit: Limits.fileBytes).map {
      StoreFormat.merged(conflicted: $0, at: StorePath.config) ?? $0
    }
  }

  /// What `config.json` says of the files here; nil if there is none.
  func role() throws -> SharedBoard.Role? { try config().map(SharedBoard.role) }

  /// The format that `config.json` names. Where that is missing or damaged, which opening a store reports, the latest.
  package func format() -> Int {
    (try? config().map { try StoreFormat.verify(config: $0, at: StorePath.config) }) ?? StoreFormat.version
  }
}

extension RepositoryLayout {
  /// Transit's own files for this worktree: the caches and the journal.
  var privateFolder: String { gitDirectory + "/transit" }
  /// Transit's own files for the whole clone: the locks, and what is known of the remote.
  package var sharedFolder: String { commonDirectory + "/transit" }

  /// What the clone knows of the forges that it is bridged to.
  package var bridgeFolder: String { sharedFolder + "/bridge" }
}
