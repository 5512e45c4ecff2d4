import TransitCore
import TransitGit

/// A store's files with the branch and the index that track them, for the length of one call on one thread.
///
/// Every part reaches the store through this, and none knows whether that branch also holds the user's code.
package final class StoreRepository {
  package let location: StoreLocation
  package let surroundings: Surroundings
  /// Whether this call has made a commit that nothing has been asked to publish yet.
  var hasFreshCommit = false
  /// Whether that commit is the only one, and does nothing but show a claim.
  var hasOnlyClaimed = false
  /// Whether the user asked for a sync, which may use the network whatever the settings say.
  package var isSyncing = false
  /// Whether this call is a write that commits, even if it has found nothing to change.
  var wasAskedToCommit = false
  private var knownRepository: Repository?

  package init(_ location: StoreLocation, in surroundings: Surroundings) {
    self.location = location
    self.surroundings = surroundings
  }

  /// Notes that the call's writes so far need no more publishing.
  func forgetWrites() {
    hasFreshCommit = false
    wasAskedToCommit = false
  }

  package var git: Repository {
    get throws {
      if let knownRepository { return knownRepository }
      guard let layout = location.layout else {
        throw TransitError(
          .needsGit,
          advising:
            "\(location.root.printable) is not the root of a git repository. Move .transit to one, or \(git: "init") here."
        )
      }
      let repository = surroundings.open(layout, home: location.host)
      knownRepository = repository
      return repository
    }
  }

  package var kind: StoreKind { location.kind }
  package var objects: any ObjectStore { get throws { try git.objects } }
  package var settings: Settings { get throws { try Settings(git.config) } }

  /// The short name of the branch that commits go to; nil if HEAD is detached.
  package var branch: String? {
    get throws { try kind.ownBranch?.name ?? objects.currentBranch()?.removingPrefix("refs/heads/") }
  }

  /// Whether jj makes the commits here. One of Transit's would strand its working change.
  var isKeptByJujutsu: Bool { get throws { try kind.followsCode && location.layout != nil && git.jujutsu != nil } }

  /// A message as the store's commits have it.
  package func text(of message: CommitMessage) throws -> String {
    var message = message
    message.subject += kind.subjectEnding
    return message.text(prefix: try settings[.commitPrefix])
  }

  /// Warns if a shallow clone lacks some of the store's history. It often has all of a shared board's.
  func warnIfCutShort(_ monitor: Monitor) throws {
    guard location.layout?.isShallow == true,
      try kind.followsCode || objects.resolve("HEAD").map(git.isCutShort) == true
    else { return }
    monitor.warnIfShallow(location.layout)
  }

  /// The store's own files that differ from HEAD. Anything else that lies in `.transit` is the user's to commit.
  func pendingPaths() throws -> [String] {
    try git.changedPaths(under: StorePath.root).filter(StorePath.isOwn).sortedSet
  }

  /// The `.transit` tree that the working files come to.
  func workingTree() throws -> ObjectID? {
    let objects = try objects
    var edits: [String: Tree.Item?] = [:]
    for path in try pendingPaths() {
      let blob = try StoreFile(path, under: location.root).map { try objects.write(.blob, $0.bytes) }
      edits[path] = .some(blob.map(Tree.Item.file))
    }
    let root = try objects.writeTree(from: objects.root(of: objects.resolve("HEAD")), changing: edits)
    return try objects.tree(root).folder(StorePath.root)
  }
}
