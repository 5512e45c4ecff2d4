import TransitCore

/// The workflow's gates. They are judged at the end, so the order of a transaction's calls does not count.
extension ChangeSet {
  func noteMove(of task: TaskRecord, from previous: TaskStatus?) {
    guard task.status != previous, !task.workflow.requirements(of: task.status).isEmpty else { return }
    moves[task.id] = Move(status: task.status, isForced: isForced, actor: callsActor)
  }

  /// Refuses every move that falls short, and leaves a comment on each that was forced.
  func enforceGates() throws {
    guard !moves.isEmpty else { return }
    let view = try view
    var refusals: [String] = []
    for summary in TaskOrder.number.sorted(moves.keys.compactMap { tasks[$0]?.summary }) {
      guard let task = tasks[summary.id], let move = moves.removeValue(forKey: task.id), move.status == task.status,
        case let unmet = try view.unmetRequirements(of: task.status, by: task),
        case let name = tasks.draft(task.id)?.original == nil ? task.name.quoted : task.handle,
        let refusal = task.status.refusal(of: name, lacking: unmet)
      else { continue }
      guard move.isForced else {
        refusals.append(refusal + ".")
        continue
      }
      var note = try comment(
        on: task, "Forced to \(task.status.rawValue), with \(unmet.joined(separator: "; ")).", author: move.actor)
      note.unknown = [TaskComment.forcedKey: .string(task.status.rawValue)]
      comments.put(note)
    }
    guard !refusals.isEmpty else { return }
    throw TransitError(
      .gateFailed,
      advising: "\(refusals.joined(separator: " ")) Nothing was changed. To go ahead anyway, \(step: .force).")
  }
}

extension TaskComment {
  /// Marks the comment that a forced move leaves, with the status.
  static let forcedKey = "forcedTo"
}
