import TransitCore
import TransitEditing
import TransitGit
import TransitStorage

/// Closes the tasks that a commit on the code's default branch says it closes.
package struct MergedTasks {
  private let code: CodeRepository
  private let transactor: Transactor

  package init(in code: CodeRepository, transactor: Transactor) {
    self.code = code
    self.transactor = transactor
  }

  private var monitor: Monitor { transactor.writer.monitor }

  /// Moves them to done in one commit. One whose status changed after its commit has been reopened, and stays.
  package func close() throws -> [TaskRecord] {
    monitor.warnIfShallow(code.layout)
    let closers = try closers()
    let outcome = try transactor.run { changes in
      var closed: [TaskRecord] = []
      for task in TaskOrder.number.sorted(try changes.files.summaries(.active)) {
        guard let number = task.number, let closer = closers[number] else { continue }
        if try hasMoved(task, since: closer) {
          monitor.inform(
            "Left \(task.handle) \(task.status.rawValue): its status changed after \(closer.id.short) closed it.")
          continue
        }
        try changes.move(task, to: .done)
        closed.append(try changes.task(task))
      }
      return closed
    }
    return outcome.value
  }

  /// The newest commit that closes each number.
  private func closers() throws -> [Int: FoundCommit] {
    let tips = try code.git.defaultBranchTips().map(\.id)
    var closers: [Int: FoundCommit] = [:]
    for commit in try code.git.commits(matching: "(clos|fix|resolv)[a-z]*[^a-z]+T-[0-9]", in: tips).reversed() {
      for mention in Mentions.all(in: commit.message) where mention.closes { closers[mention.number] = commit }
    }
    return closers
  }

  /// The files say whether the status changed. The dates only rule out a change that was made earlier on another branch.
  private func hasMoved(_ task: TaskSummary, since commit: FoundCommit) throws -> Bool {
    let objects = try code.git.objects
    let then = try objects.find(task.id, .task, in: Snapshot(of: commit.id, in: objects).store)?.task
    let differs = then?.status != task.status || then?.lastStatusChangeDate != task.lastStatusChangeDate
    return differs && task.lastStatusChangeDate.seconds >= commit.committerSeconds
  }
}
