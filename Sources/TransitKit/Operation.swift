import TransitGit
import TransitSystem

/// What one call on a store shares between its steps. It is never shared between threads.
final class Operation {
  let store: TaskStore
  private var knownRepository: Repository?
  private var reportedProblems: Set<FileProblem> = []

  init(_ store: TaskStore) { self.store = store }

  var options: StoreOptions { store.options }

  var repository: Repository {
    get throws {
      if let knownRepository { return knownRepository }
      guard let layout = store.layout else {
        throw TransitError(
          .needsGit,
          "\(store.root.printable) is not the root of a git repository. Move .transit to one, or run \"git init\" here."
        )
      }
      let now = options.now
      let repository = Repository(layout, variables: options.environment, mayPrompt: options.allowsPrompts) {
        now().seconds
      }
      knownRepository = repository
      return repository
    }
  }

  var objects: any ObjectStore { get throws { try repository.objects } }
  var settings: Settings { get throws { try Settings(repository.config) } }

  /// Who comments and claims.
  var actor: String {
    get throws {
      let named = options.actor?.trimmed.nonEmpty ?? options.environment["TRANSIT_ACTOR"]?.trimmed.nonEmpty
      return try Limits.line(named ?? repository.identity().author.name, as: "author")
    }
  }

  /// The short name of the checked-out branch; nil if HEAD is detached.
  var branch: String? { get throws { try objects.currentBranch()?.removingPrefix("refs/heads/") } }

  func absolute(_ path: String) -> String { store.root + "/" + path }

  func warn(_ text: String) { options.onNotice(Notice(text)) }
  func inform(_ text: String) { options.onNotice(Notice(text, isWarning: false)) }

  /// Names a file that is being skipped, once.
  func report(_ problem: FileProblem) {
    guard reportedProblems.insert(problem).inserted else { return }
    options.onNotice(Notice("Skipped \(problem). \(problem.wayOut)", problem: problem))
  }

  func checkpoint(_ name: String) throws {
    try Interruption.check()
    try options.checkpoint(name)
  }
}

extension RepositoryLayout {
  /// Transit's own files for this worktree: the caches and the journal.
  var privateFolder: String { gitDirectory + "/transit" }
  /// Transit's own files for the whole clone: the locks, and what is known of the remote.
  var sharedFolder: String { commonDirectory + "/transit" }
}
