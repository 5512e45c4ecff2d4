import TransitCore
import TransitGit

/// A store's files with the branch and the index that track them, for the length of one call on one thread.
///
/// Every part reaches the store through this, and none knows whether that branch also holds the user's code.
package final class StoreRepository {
  package let location: StoreLocation
  package let surroundings: Surroundings
  private var knownRepository: Repository?

  package init(_ location: StoreLocation, in surroundings: Surroundings) {
    self.location = location
    self.surroundings = surroundings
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
      let repository = surroundings.open(layout)
      knownRepository = repository
      return repository
    }
  }

  package var objects: any ObjectStore { get throws { try git.objects } }
  package var settings: Settings { get throws { try Settings(git.config) } }

  /// The short name of the branch that commits go to; nil if HEAD is detached.
  package var branch: String? { get throws { try objects.currentBranch()?.removingPrefix("refs/heads/") } }

  /// The store's own files that differ from HEAD. Anything else that lies in `.transit` is the user's to commit.
  package func pendingPaths() throws -> [String] {
    try git.changedPaths(under: StorePath.root).filter(StorePath.isOwn).sortedSet
  }
}
