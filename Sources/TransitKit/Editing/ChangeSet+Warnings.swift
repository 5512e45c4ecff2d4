import TransitCore

/// What is allowed, and still worth a word. It is judged at the end, so the order of a transaction's calls does not count.
extension ChangeSet {
  func noteEnding(of task: TaskRecord, after previous: TaskStatus) {
    if task.status.isTerminal, task.status != previous { endedTasks.append(task.id) }
  }

  /// Notes an active task that is put under a parent which has ended.
  func noteParent(of task: TaskRecord, since old: TaskRecord) throws {
    guard let id = task.parentID, id != old.parentID, !task.status.isTerminal else { return }
    guard let parent = try existingTask(id), parent.status.isTerminal else { return }
    remarks.append("The parent \(parent.handle) is already \(parent.status.rawValue).")
  }

  func warnings() throws -> [Message] {
    var seen: Set<RecordID> = []
    let ended = endedTasks.filter { seen.insert($0).inserted }.compactMap { tasks[$0] }.filter(\.status.isTerminal)
    let finder = ended.isEmpty || context.guest != nil ? nil : try? TodoFinder(in: context.code.git)
    // A search that fails is no reason to refuse the write.
    let todos = ended.compactMap { task in
      (try? finder?.todos(of: task, quickly: true))?.tally.map {
        Message("\(task.handle) is \(task.status.rawValue) with \($0).")
      }
    }
    return try remarks + ended.flatMap(looseEnds(of:)) + todos + milestoneDrafts.changed.compactMap(looseEnds(of:))
  }

  private func looseEnds(of task: TaskRecord) throws -> [Message] {
    var warnings: [Message] = []
    let referrers = try DraftedFiles(self).referrers(to: task.id)
    let active = referrers.filter { $0.parentID == task.id && !$0.status.isTerminal }.map(\.summary)
    if !active.isEmpty {
      warnings.append(
        "\(task.handle) is \(task.status.rawValue) with \(active.count.counted("active subtask")): \(active.handles)."
      )
    }
    let unticked = Checklist.progress(in: task.description).remaining
    if task.status.category == .done, unticked > 0 {
      warnings.append("\(task.handle) is \(task.status) with \(unticked.counted("unticked item")) on its checklist.")
    }
    return warnings
  }

  private func looseEnds(of draft: Draft<Milestone>) throws -> Message? {
    let milestone = draft.current
    guard milestone.hasEnded, draft.original?.record.hasEnded == false else { return nil }
    let active = try DraftedFiles(self).summaries(.active).filter { $0.milestoneID == milestone.id }
    guard !active.isEmpty else { return nil }
    let state = "is \(milestone.status.rawValue) with \(active.count.counted("active task"))"
    return "The milestone \(milestone.name.quoted) \(state): \(active.handles)."
  }
}
