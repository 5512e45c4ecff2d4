import TransitCore
import TransitGit

/// The repository of the code that the tasks are about: where work is done on branches, and commits mention tasks.
package struct CodeRepository {
  /// Nil where the store is outside git.
  package let layout: RepositoryLayout?
  /// Whether the store's files are on the code's branches.
  let isBesideStore: Bool
  private let repository: StoreRepository

  /// - Parameters:
  ///   - store: The tasks.
  ///   - elsewhere: The code's working tree, where the store is in another repository.
  package init(of store: StoreRepository, elsewhere: RepositoryLayout? = nil) {
    let apart = elsewhere ?? store.location.host
    isBesideStore = apart == nil
    repository = apart.map { StoreRepository(StoreLocation($0), in: store.surroundings) } ?? store
    layout = repository.location.layout
  }

  package var git: Repository { get throws { try repository.git } }

  /// The short name of the checked-out branch; nil if HEAD is detached.
  package var branch: String? { get throws { try git.objects.currentBranch()?.removingPrefix("refs/heads/") } }
}
