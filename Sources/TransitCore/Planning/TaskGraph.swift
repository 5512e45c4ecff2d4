/// Some tasks, with the blockers and subtasks that join them.
public struct TaskGraph: Sendable, Hashable {
  /// One task's wait for another.
  public struct Edge: Sendable, Hashable {
    /// The parent, or the task that is blocked.
    public let from: RecordID
    /// The subtask, or the blocker.
    public let to: RecordID
    /// Whether it leads to a subtask, as opposed to a blocker.
    public let isSubtask: Bool
  }

  /// The tasks, by number.
  public let tasks: [TaskSummary]
  /// The edges between them, in the order of the tasks.
  public let edges: [Edge]

  private init(_ ids: Set<RecordID>, among all: [TaskSummary]) {
    tasks = TaskOrder.number.sorted(all.filter { ids.contains($0.id) })
    edges = Self.edges(among: tasks)
  }

  /// The active ones of some tasks that have a blocker, parent or subtask, with those.
  package init(ofActive members: Set<RecordID>, among all: [TaskSummary]) {
    let active = Set(all.filter { !$0.status.isTerminal }.map(\.id)).intersection(members)
    let edges = Self.edges(among: all).filter { active.contains($0.from) || ($0.isSubtask && active.contains($0.to)) }
    self.init(Set(edges.flatMap { [$0.from, $0.to] }), among: all)
  }

  /// Some tasks, with their parents and with what they wait for directly.
  package init(of members: Set<RecordID>, among all: [TaskSummary]) {
    let edges = Self.edges(among: all).filter { members.contains($0.from) || ($0.isSubtask && members.contains($0.to)) }
    self.init(members.union(edges.flatMap { [$0.from, $0.to] }), among: all)
  }

  /// A task, with all that it waits for and all that waits for it.
  package init(around task: RecordID, among all: [TaskSummary]) {
    let edges = Self.edges(among: all)
    let below = Self.reach(from: task, along: Dictionary(grouping: edges, by: \.from).mapValues { $0.map(\.to) })
    let above = Self.reach(from: task, along: Dictionary(grouping: edges, by: \.to).mapValues { $0.map(\.from) })
    self.init(below.union(above), among: all)
  }

  private static func edges(among tasks: [TaskSummary]) -> [Edge] {
    let positions = Dictionary(tasks.enumerated().map { ($1.id, $0) }) { first, _ in first }
    var edges: [Edge] = []
    for task in tasks {
      if let parent = task.parentID, positions[parent] != nil {
        edges.append(Edge(from: parent, to: task.id, isSubtask: true))
      }
      edges += task.blockedBy.filter { positions[$0] != nil }.map { Edge(from: task.id, to: $0, isSubtask: false) }
    }
    func order(_ edge: Edge) -> (Int, Int, Int) {
      (positions[edge.from] ?? 0, edge.isSubtask ? 1 : 0, positions[edge.to] ?? 0)
    }
    return edges.sorted { order($0) < order($1) }
  }

  package static func reach(from start: RecordID, along neighbours: [RecordID: [RecordID]]) -> Set<RecordID> {
    var found: Set = [start]
    var frontier = [start]
    while let id = frontier.popLast() { frontier += (neighbours[id] ?? []).filter { found.insert($0).inserted } }
    return found
  }
}
