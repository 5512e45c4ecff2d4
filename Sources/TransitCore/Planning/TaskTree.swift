/// Tasks in the order of an outline: each is followed by its subtasks.
public struct TaskTree: Sendable, Hashable {
  /// One task of the outline.
  public struct Row: Sendable, Hashable, Identifiable {
    /// The task.
    public let task: TaskSummary
    /// How many of its ancestors are above it in the outline.
    public let depth: Int

    /// The task's id.
    public var id: RecordID { task.id }
  }

  /// Every task, once.
  public package(set) var rows: [Row] = []

  /// Arranges tasks, keeping their order among siblings. One whose parent is not among them is at the top level.
  public init(_ tasks: [TaskSummary]) {
    var subtasks: [RecordID: [Int]] = [:]
    for (index, task) in tasks.enumerated() {
      if let parent = task.parentID { subtasks[parent, default: []].append(index) }
    }
    var isNested = tasks.map { _ in false }
    for task in tasks {
      for index in subtasks[task.id] ?? [] { isNested[index] = true }
    }

    var isPlaced = tasks.map { _ in false }
    rows.reserveCapacity(tasks.count)
    // Tasks whose parents form a cycle hang from no root, so they come last, from the first of them.
    for root in tasks.indices.filter({ !isNested[$0] }) + tasks.indices {
      var pending = isPlaced[root] ? [] : [(index: root, depth: 0)]
      while let (index, depth) = pending.popLast() {
        isPlaced[index] = true
        rows.append(Row(task: tasks[index], depth: depth))
        for child in (subtasks[tasks[index].id] ?? []).reversed() where !isPlaced[child] {
          pending.append((child, depth + 1))
        }
      }
    }
  }
}
