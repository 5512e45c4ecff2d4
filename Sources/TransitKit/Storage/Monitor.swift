import TransitCore
import TransitGit
import TransitSystem

/// Where one call reports what a person should know and how far it has got, and learns that it should stop.
package final class Monitor {
  /// The folder that the paths of problems start from, where the call is on a shared board.
  var boardRoot: String?
  private let onNotice: (Notice) -> Void
  private let onProgress: (StoreProgress) -> Void
  private let onCheckpoint: (String) throws -> Void
  private var reportedProblems: Set<FileProblem> = []
  private var givenWarnings: Set<Message> = []

  package init(
    onNotice: @escaping (Notice) -> Void, onProgress: @escaping (StoreProgress) -> Void,
    onCheckpoint: @escaping (String) throws -> Void
  ) {
    self.onNotice = onNotice
    self.onProgress = onProgress
    self.onCheckpoint = onCheckpoint
  }

  package func warn(_ message: Message) { onNotice(Notice(message)) }
  func warnOnce(_ message: Message) {
    if givenWarnings.insert(message).inserted { warn(message) }
  }

  package func inform(_ message: Message) { onNotice(Notice(message, isWarning: false)) }

  /// Names a file that is being skipped, once.
  package func report(_ problem: FileProblem) {
    guard reportedProblems.insert(problem).inserted else { return }
    onNotice(
      Notice("Skipped \(problem.placed(under: boardRoot)). \(problem.wayOut(under: boardRoot))", problem: problem))
  }

  package func report(_ overrides: [MergeOverride]) {
    for override in overrides { warn("\(override)") }
  }

  func warnIfShallow(_ layout: RepositoryLayout?) {
    guard layout?.isShallow == true else { return }
    warn("This is a shallow clone, so its history is cut short. For all of it, \(git: "fetch", "--unshallow")")
  }

  package func progress(_ stage: StoreProgress.Stage, completed: Int = 0, of total: Int? = nil) {
    onProgress(StoreProgress(stage, completed: completed, total: total))
  }

  /// A point at which the call can stop and be undone. Tests inject their faults here.
  package func checkpoint(_ name: String) throws {
    try Interruption.check()
    try onCheckpoint(name)
  }

  /// A point past the last at which the call can stop. Tests can still kill it here.
  func pointOfNoReturn(_ name: String) { try? onCheckpoint(name) }
}
