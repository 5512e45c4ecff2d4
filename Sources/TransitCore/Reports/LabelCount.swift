/// A label, and how much it is used.
public struct LabelCount: Sendable, Hashable, Identifiable {
  /// The label.
  public let name: String
  /// How many tasks have it.
  public private(set) var total = 0
  /// How many of those are active.
  public private(set) var active = 0

  /// The label.
  public var id: String { name }

  package init(name: String) { self.name = name }

  package mutating func count(_ task: TaskSummary) {
    total += 1
    if !task.status.isTerminal { active += 1 }
  }
}
