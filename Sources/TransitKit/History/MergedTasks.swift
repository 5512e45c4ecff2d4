import TransitGit

extension TaskStore {
  /// Moves to done the active tasks that a commit on the default branch says it closes, in one commit.
  ///
  /// A task whose status changed after that commit is left alone: someone has reopened it.
  package func closeMergedTasks() throws -> [TaskRecord] {
    try operate { operation in
      operation.warnIfShallow()
      let arguments = [
        "rev-list", "--no-commit-header", "--format=%x00%H %ct%n%B", "--regexp-ignore-case", "--extended-regexp",
        "--grep=(clos|fix|resolv)[a-z]*[^a-z]+T-[0-9]",
      ]
      let tips = try operation.defaultBranch().map(\.id.description)
      var closers: [Int: (commit: ObjectID, seconds: Int64)] = [:]
      for entry in try operation.repository.git.fields(arguments + tips + ["--"]).reversed() {
        guard let (header, message) = entry.cut(at: "\n"), let (name, time) = header.cut(at: " "),
          let commit = ObjectID(name)
        else { continue }
        for mention in Mentions.all(in: message) where mention.closes {
          closers[mention.number] = (commit, Int64(time) ?? 0)
        }
      }
      return try operation.transact { transaction in
        try TaskOrder.number.sorted(transaction.files.summaries(.active)).compactMap { task -> TaskRecord? in
          guard let closer = task.number.flatMap({ closers[$0] }) else { return nil }
          let objects = try operation.objects
          let then = try objects.find(task.id, .task, in: Snapshot(of: closer.commit, in: objects).store)?.task
          // The files say whether it changed; the dates only rule out a change that was made earlier on another branch.
          let hasChanged = then?.status != task.status || then?.lastStatusChangeDate != task.lastStatusChangeDate
          if hasChanged, task.lastStatusChangeDate.seconds >= closer.seconds {
            operation.inform(
              "Left \(task.handle) \(task.status.rawValue): its status changed after \(closer.commit.short) closed it.")
            return nil
          }
          try transaction.move(task, to: .done)
          return try transaction.task(task)
        }
      }.value
    }
  }
}
