import TransitCore

extension StoreView {
  /// All that a task lacks for a status, each in a few words.
  func unmetRequirements(of status: TaskStatus, by task: TaskRecord) throws -> [String] {
    func active(_ noun: String, _ tasks: [TaskSummary]) -> String? {
      let active = tasks.filter { !$0.status.isTerminal }
      return active.isEmpty ? nil : "\(active.count.counted(noun)) not ended (\(active.handles))"
    }
    return try workflow.requirements(of: status).compactMap { requirement in
      switch requirement {
      case "checklist":
        let left = Checklist.progress(in: task.description).remaining
        return left == 0 ? nil : "\(left.counted("checklist item")) not ticked"
      case "subtasks":
        return active("subtask", try source.referrers(to: task.id).filter { $0.parentID == task.id }.map(\.summary))
      case "blockers":
        let named = try source.summaries(withIDs: Set(task.blockedBy))
        return active("blocker", try named + standIns.of(task.summary, blockedBy: named))
      case "verified":
        return switch try verified(task) {
        case .passed: nil
        case .failed: "its verification failed"
        case .stale: "its verification is stale, since the code has changed"
        case nil: "not verified"
        }
      case "todos":
        return try codeView?.todos.todos(of: task, quickly: false).tally.map {
          showsCode ? $0 : "things left to do in the code"
        }
      default:
        let own = workflow.field(named: requirement).map { field in
          task.metadata[field.name].flatMap(field.place(of:)) != nil
        }
        return own ?? TaskField(queryName: requirement).map { !task.values[$0].isEmpty } ?? true
          ? nil : "no \(requirement)"
      }
    }
  }
}

extension TaskStatus {
  /// What is said of a task that falls short of this status's gate; nil if it lacks nothing.
  func refusal(of task: String, lacking unmet: [String]) -> String? {
    unmet.isEmpty ? nil : "\(task) cannot be \(rawValue) yet: \(unmet.joined(separator: "; "))"
  }
}

extension [TaskSummary] {
  /// The first few, by number.
  package var handles: String {
    let mostShown = 5
    let shown = TaskOrder.number.sorted(self).prefix(mostShown).map(\.handle).joined(separator: ", ")
    return count > mostShown ? shown + " and others" : shown
  }
}

extension [Todo] {
  /// How many are left, and where the first few are; nil for none.
  var tally: String? {
    isEmpty
      ? nil
      : "\(count.counted("TODO")) left in the code (\(prefix(3).map(\.place.printable).joined(separator: ", "))\(count > 3 ? " and others" : ""))"
  }
}
