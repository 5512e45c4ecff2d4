import TransitCore
import TransitGit

/// The repository of the code that the tasks are about: where work is done on branches, and commits mention tasks.
package struct CodeRepository {
  /// Nil where the store is outside git.
  package let layout: RepositoryLayout?
  private let open: () throws -> Repository

  /// The code that shares a branch with a store.
  package init(beside store: StoreRepository) {
    layout = store.location.layout
    open = { try store.git }
  }

  package var git: Repository { get throws { try open() } }

  /// The short name of the checked-out branch; nil if HEAD is detached.
  package var branch: String? { get throws { try git.objects.currentBranch()?.removingPrefix("refs/heads/") } }
}
