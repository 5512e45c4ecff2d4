/// What must happen before what, through blockers and parents together.
///
/// A task starts after its blockers have finished and its parent has started. It finishes after it has started and its
/// subtasks have finished. So a task can wait for neither its parent nor its own subtask.
package struct Dependencies {
  /// The start or the finish of a task.
  package struct Event: Hashable {
    let task: RecordID
    let isFinish: Bool

    package static func start(_ task: RecordID) -> Event { Event(task: task, isFinish: false) }
    package static func finish(_ task: RecordID) -> Event { Event(task: task, isFinish: true) }
  }

  /// One id in one field of a task.
  package struct Edge: Hashable {
    package let task: RecordID
    package let field: TaskField
    package let target: RecordID
  }

  package struct Cycle {
    /// Each waits for the next, and the last for the first.
    package let tasks: [RecordID]
    /// An edge without which the cycle is gone.
    package let cut: Edge
  }

  private let task: (RecordID) throws -> TaskRecord?
  private let subtasks: (RecordID) throws -> [RecordID]

  package init(task: @escaping (RecordID) throws -> TaskRecord?, subtasks: @escaping (RecordID) throws -> [RecordID]) {
    self.task = task
    self.subtasks = subtasks
  }

  /// The tasks along a shortest way by which one event waits for another; nil if it does not.
  package func chain(from first: Event, to last: Event, meeting: (RecordID) -> Void = { _ in }) throws -> [RecordID]? {
    var reachedFrom: [Event: Event] = [:]
    var queue = [first][...]
    while let event = queue.popFirst() {
      meeting(event.task)
      if event == last {
        return Self.tasks(along: sequence(first: event) { $0 == first ? nil : reachedFrom[$0] }.reversed())
      }
      for next in try needs(of: event).map(\.event) where next != first && reachedFrom[next] == nil {
        reachedFrom[next] = event
        queue.append(next)
      }
    }
    return nil
  }

  /// The cycles among some tasks. Without the edges that they name, there is none.
  ///
  /// - Parameters:
  ///   - tasks: Every task that could be in one.
  ///   - isWeak: Picks the edges to cut, where a cycle has any such.
  package static func cycles(among tasks: [TaskRecord], cutting isWeak: (Edge) -> Bool = { _ in false }) -> [Cycle] {
    let byID = Dictionary(tasks.map { ($0.id, $0) }) { first, _ in first }
    let children = Dictionary(grouping: byID.values.filter { $0.parentID != nil }, by: \.parentID).mapValues {
      $0.map(\.id).sorted()
    }
    var search = CycleSearch { event in needs(of: event, task: byID[event.task], subtasks: children[event.task] ?? []) }
    let linked = byID.values.filter { $0.parentID != nil || !$0.blockedBy.isEmpty }
    return linked.map(\.id).sorted().flatMap { search.cycles(from: .finish($0), cutting: isWeak) }
  }

  /// Some tasks' handles in a row, without the middle of a long one.
  package static func brief(_ handles: [String]) -> String {
    let shown = handles.count <= 7 ? handles : handles.prefix(3) + ["… \(handles.count - 5) more"] + handles.suffix(2)
    return shown.joined(separator: " → ")
  }

  /// An event that another waits for, with the edge that says so. A finish waits for its own start by no edge.
  struct Need {
    let event: Event
    let edge: Edge?
  }

  private func needs(of event: Event) throws -> [Need] {
    event.isFinish
      ? Self.needs(of: event, task: nil, subtasks: try subtasks(event.task))
      : Self.needs(of: event, task: try task(event.task), subtasks: [])
  }

  private static func needs(of event: Event, task: TaskRecord?, subtasks: [RecordID]) -> [Need] {
    let id = event.task
    guard !event.isFinish else {
      let children = subtasks.map { Need(event: .finish($0), edge: Edge(task: $0, field: .parent, target: id)) }
      return [Need(event: .start(id), edge: nil)] + children
    }
    var needs = (task?.blockedBy ?? []).map {
      Need(event: .finish($0), edge: Edge(task: id, field: .blockedBy, target: $0))
    }
    if let parent = task?.parentID {
      needs.append(Need(event: .start(parent), edge: Edge(task: id, field: .parent, target: parent)))
    }
    return needs
  }

  static func tasks(along events: [Event]) -> [RecordID] {
    events.indices.filter { $0 == 0 || events[$0].task != events[$0 - 1].task }.map { events[$0].task }
  }
}
