import TransitCore

/// The tasks that carry on an abandoned blocker's work: the one that it duplicates, and any that supersedes it.
///
/// What waited for the abandoned task waits for those. No file says so, so it holds in whatever order the link, the
/// blocker and the status were written, and in whichever clones.
final class StandIns {
  private let source: any TaskSource
  private var known: [RecordID: [TaskSummary]] = [:]

  init(in source: any TaskSource) { self.source = source }

  /// Those that a task waits for through some of its blockers, but for any that in turn waits for it.
  func of(_ task: TaskSummary, blockedBy blockers: [TaskSummary]) throws -> [TaskSummary] {
    var seen = Set(task.blockedBy)
    return try blockers.flatMap(successors).filter {
      try seen.insert($0.id).inserted && dependencies.chain(from: .finish($0.id), to: .start(task.id)) == nil
    }
  }

  /// The tasks that wait for one as a stand-in.
  func waiting(for task: TaskRecord, namedBy referrers: [TaskRecord]) throws -> [TaskSummary] {
    var replaced: [RecordID: TaskRecord] = [:]
    var frontier = try predecessors(of: task, namedBy: referrers)
    var waiting: [RecordID: TaskSummary] = [:]
    while let earlier = frontier.popLast() {
      guard replaced.updateValue(earlier, forKey: earlier.id) == nil else { continue }
      let others = try source.referrers(to: earlier.id)
      frontier += try predecessors(of: earlier, namedBy: others)
      for other in others.map(\.summary) where other.blockedBy.contains(earlier.id) {
        if try of(other, blockedBy: [earlier.summary]).contains(where: { $0.id == task.id }) {
          waiting[other.id] = other
        }
      }
    }
    return Array(waiting.values)
  }

  /// All of a store's tasks, each with its stand-ins among its blockers.
  func adding(to all: [TaskSummary]) throws -> [TaskSummary] {
    let abandoned = Dictionary(all.filter { $0.status.category == .abandoned }.map { ($0.id, $0) }) { first, _ in first
    }
    return try all.map { task in
      guard case let more = try of(task, blockedBy: task.blockedBy.compactMap { abandoned[$0] }), !more.isEmpty else {
        return task
      }
      return task.setting(.blockedBy, to: FieldValue(task.blockedBy + more.map(\.id)))
    }
  }

  private func predecessors(of task: TaskRecord, namedBy referrers: [TaskRecord]) throws -> [TaskRecord] {
    let superseded = try task.links.filter { $0.kind == .supersedes }.compactMap {
      try source.task(withID: $0.taskID)?.record
    }
    let duplicates = referrers.filter { $0.links.contains(TaskLink(.duplicates, to: task.id)) }
    return (superseded + duplicates).filter { $0.status.category == .abandoned }
  }

  /// A successor that was abandoned in its turn gives way to its own.
  private func successors(of blocker: TaskSummary) throws -> [TaskSummary] {
    guard blocker.status.category == .abandoned else { return [] }
    if let found = known[blocker.id] { return found }
    var found: [TaskSummary] = []
    var seen: Set<RecordID> = []
    var frontier = [blocker.id]
    while let id = frontier.popLast() {
      guard seen.insert(id).inserted, let task = try source.task(withID: id)?.record else { continue }
      guard task.status.category == .abandoned else {
        found.append(task.summary)
        continue
      }
      frontier += task.links.filter { $0.kind == .duplicates }.map(\.taskID)
      frontier += try source.referrers(to: id).filter { $0.links.contains(TaskLink(.supersedes, to: id)) }.map(\.id)
    }
    known[blocker.id] = found
    return found
  }

  private var dependencies: Dependencies {
    Dependencies { [self] id in
      guard var task = try source.task(withID: id)?.record else { return nil }
      let more = try source.summaries(withIDs: Set(task.blockedBy)).flatMap(successors)
      task.values[.blockedBy] = FieldValue(task.blockedBy + more.map(\.id))
      return task
    } subtasks: { [source] id in
      try source.referrers(to: id).filter { $0.parentID == id }.map(\.id)
    }
  }
}
