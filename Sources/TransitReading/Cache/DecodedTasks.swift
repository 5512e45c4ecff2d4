import Synchronization
import TransitCore

/// The summaries of one listing's tasks, each decoded when it is first wanted.
final class DecodedTasks: Sendable {
  private let byPosition = Mutex<[TaskSummary?]>([])

  /// - Parameters:
  ///   - task: What to decode.
  ///   - position: Which of the listing's tasks it is.
  func summary(of task: PackedTask, at position: Int) -> TaskSummary {
    byPosition.withLock { known in
      if position >= known.count { known += repeatElement(nil, count: position + 1 - known.count) }
      if let summary = known[position] { return summary }
      let summary = task.summary
      known[position] = summary
      return summary
    }
  }
}
