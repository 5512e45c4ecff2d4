import TransitCore
import TransitGit
import TransitSystem

/// Has a long history indexed by a process of its own, so that the first `show` in a clone need not wait for that.
struct BackgroundIndexing {
  /// The hidden command that such a process runs.
  static let verb = "__index"

  let program: String
  let layout: RepositoryLayout
  let variables: [String: String]

  /// It is there from the start of a process until that has succeeded, and locked while it runs.
  private static func lockFile(in layout: RepositoryLayout) -> String { layout.privateFolder + "/indexing" }

  /// Starts a process for a task's mentions unless one is running, and says whether one is now.
  ///
  /// Where an earlier one failed, or was killed along with its command, the caller had better do the work itself.
  func start(for task: RecordID) -> Bool {
    let file = Self.lockFile(in: layout)
    let wasTried = Files.exists(file)
    do {
      guard let lock = try FileLock(file, patience: .zero) else { return true }
      guard !wasTried else { return false }
      let arguments = [Self.verb, task.description, "-C", layout.workTree]
      try Detached.start(Subprocess(program, arguments, variables: variables), holding: lock)
      return true
    } catch {
      return false
    }
  }

  /// For the started process, before it opens anything.
  static func begin() -> FileLock { Detached.begin(endingWithin: 300) }

  static func noteSuccess(in layout: RepositoryLayout) throws { try Files.remove(lockFile(in: layout)) }
}
