/// A place to read tasks from: the working files, a commit, or either with other branches laid over it.
protocol TaskSource: AnyObject {
  func projects() throws -> [Stored<Project>]
  /// The tasks that pass a sieve, in no order.
  func summaries(_ sieve: Sieve) throws -> [TaskSummary]
  /// How many tasks of each project pass a sieve.
  func counts(_ sieve: Sieve) throws -> [RecordID: Int]
  /// Every task that a reference fits.
  func tasks(fitting reference: TaskReference) throws -> [Stored<TaskRecord>]
  /// A task's comments, in no order.
  func comments(on task: Stored<TaskRecord>) throws -> [TaskComment]
}

/// The filters that a source can apply without decoding a task.
struct Sieve: Sendable {
  var accepts: @Sendable (_ status: TaskStatus, _ completionDate: Timestamp?) -> Bool = { _, _ in true }
  /// Any of these values of each key will do; none means no filter.
  var metadata: [String: [String]] = [:]
  var ids: Set<RecordID>?

  static var active: Sieve { Sieve { status, _ in !status.isTerminal } }

  func passes(_ task: TaskRecord) -> Bool {
    accepts(task.status, task.completionDate) && ids?.contains(task.id) != false
      && (metadata.isEmpty || metadata.contains { key, values in task.metadata[key].map(values.contains) ?? false })
  }
}

extension TaskSource {
  func counts(_ sieve: Sieve) throws -> [RecordID: Int] {
    try summaries(sieve).reduce(into: [:]) { $0[$1.projectID, default: 0] += 1 }
  }

  /// The task with an id; nil if it is missing or damaged.
  func task(withID id: RecordID) throws -> Stored<TaskRecord>? {
    do { return try tasks(fitting: .id(id)).first } catch is FileProblem { return nil }
  }
}

extension TaskReference {
  /// The one task among those that fit.
  func only(of tasks: [TaskRecord]) throws(TransitError) -> TaskRecord {
    guard let first = tasks.first else {
      throw TransitError(.taskNotFound, "There is no task \(self). See every task with: transit list --all")
    }
    guard tasks.count == 1 else {
      let candidates = tasks.sorted { $0.id < $1.id }.map { "\($0.id) (\($0.name.quoted))" }.joined(separator: ", ")
      let repair = if case .number = key { ", or run \"transit sync\" to give each its own number" } else { "" }
      throw TransitError(
        .ambiguousTask, "\(self) fits \(tasks.count) tasks: \(candidates). Name one by its id\(repair).")
    }
    return first
  }
}
