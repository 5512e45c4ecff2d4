import TransitAPI
import TransitKit

private let original = Option("into", value: "TASK", kind: .task, "The task that stays")

extension Command {
  static let merge = Command(
    name: "merge", summary: "Abandon a duplicate, and give what it has to another task",
    details:
      "Its subtasks, labels and attachments move, and what waited for it waits for the other. That task then shows its comments too.",
    operands: [Operand(name: "TASK", kind: .task, count: 1...Int.max)], options: [original, .dryRun, .force],
    writes: true,
    example: "merge T-9 --into T-3"
  ) { call in
    guard let target = call[original] else {
      throw call.arguments.failure("--into is missing. Name the task that stays.")
    }
    let duplicates = try call.operands.map { try TaskReference(parsing: $0) }
    try call.perform(
      MergeTasks(duplicates, into: TaskReference(parsing: target)),
      report: "\(call.has(.dryRun) ? "Would merge" : "Merged") \(call.operands.joined(separator: ", ").printable) into")
  }
}
