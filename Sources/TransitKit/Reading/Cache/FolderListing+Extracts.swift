import TransitCore

extension FolderListing {
  /// How much of a listing is at hand. A large board keeps the smaller ones too, so that a list loads only what it needs.
  enum Extent: String, CaseIterable {
    case whole = "listings"
    /// The active tasks in board order, then what ended subtasks add to their parents' progress.
    case active = "active_listings"
    /// The first of those tasks.
    case first = "first_listings"
  }

  /// Whether it holds neither damage, which is never taken on trust, nor a task that may have a twin.
  var isPlain: Bool {
    var isPlain = true
    visit { if $0.kind == .damaged || $0.kind == .strayTask { isPlain = false } }
    return isPlain
  }

  /// The smaller extents of a whole listing. Their entries have no names.
  var extracts: [Extent: FolderListing] {
    var payloads: [RecordID: [UInt8]] = [:]
    var tasks: [TaskSummary] = []
    var endedSubtasks: [[UInt8]] = []
    visit { entry in
      guard entry.isTask, case let task = entry.task else { return }
      if !task.status.isTerminal {
        tasks.append(task.summary)
        payloads[task.id] = Array(entry.payload)
      } else if task.parentID != nil {
        endedSubtasks.append(Array(entry.payload.prefix(PackedTask.outlineSize)))
      }
    }
    let active = TaskOrder.board.sorted(tasks).compactMap { payloads[$0.id] }
    return [.active: extract(of: active + endedSubtasks), .first: extract(of: active.prefix(1))]
  }

  /// The active tasks, as they come, up to a count.
  func activeTasks(atMost count: Int = .max) -> [TaskSummary] {
    var tasks: [TaskSummary] = []
    visit { entry in
      guard tasks.count < count, entry.isTask, case let task = entry.task, !task.status.isTerminal else { return }
      tasks.append(task.summary)
    }
    return tasks
  }

  private func extract(of payloads: some Sequence<[UInt8]>) -> FolderListing {
    var builder = Builder(stamp: stamp)
    for payload in payloads { builder.add("", .task, payload: payload) }
    return builder.finish(path: path)
  }
}
