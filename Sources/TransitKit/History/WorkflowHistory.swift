import TransitCore
import TransitGit

/// The workflows that a store has had, for reading a status as it was meant at the time.
struct WorkflowHistory {
  /// Earliest first.
  private var versions: [(since: Timestamp, workflow: Workflow)] = []
  private let today = Workflow.current

  init(of store: StoreRepository) throws {
    guard today.file != nil, store.location.layout != nil, let head = try store.objects.resolve("HEAD") else { return }
    let objects = try store.objects
    versions = try store.git.log(LogQuery(from: [head], paths: [StorePath.workflow])).reversed().map {
      (Timestamp(seconds: try objects.commit($0.commit).author?.seconds ?? 0), try objects.workflow(at: $0.commit))
    }
    versions.sort { $0.since < $1.since }
  }

  var changes: [Timestamp] { versions.map(\.since) }

  func workflow(at time: Timestamp) -> Workflow {
    versions.last { $0.since <= time }?.workflow ?? (versions.isEmpty ? today : .standard)
  }

  /// What a stored status stood for at a time. One that has only been renamed since goes by its present name.
  func meaning(of status: TaskStatus, at time: Timestamp) -> TaskStatus {
    let then = workflow(at: time).statusWords
    guard let word = then.word(stored: status.word.stored) else { return today.nearest(to: status) }
    guard let successor = today.statusWords.word(stored: word.name) else { return TaskStatus(word: word) }
    let isRenamed = then.word(named: successor.name) == nil && successor.category == word.category
    return TaskStatus(word: isRenamed ? successor : word)
  }
}
