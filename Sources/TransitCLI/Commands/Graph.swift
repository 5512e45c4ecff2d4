import TransitAPI
import TransitKit

private let milestone = Option(
  "milestone", value: "MILESTONE", kind: .milestone, "Only this milestone's tasks, and what they wait for")
private let format = Option("format", value: "FORMAT", choices: ["text", "mermaid", "dot"], "text, mermaid or dot")

extension Command {
  static let graph = Command(
    name: "graph", summary: "Draw blockers and subtasks",
    details:
      "For a task it draws all that the task waits for, and all that waits for it. Otherwise it draws the active tasks that have any.",
    operands: [Operand(name: "TASK", kind: .task, count: 0...1)],
    options: [milestone, .inProjects, format, .at, .branches],
    example: "graph --format mermaid"
  ) { call in
    let format = try call.choice(format)
    let task = call.operands.isEmpty ? nil : try call.task
    let graph = try call.store.answer(
      ShowGraph(around: task, in: call[milestone], of: call.arguments.all(.inProjects), from: call.viewpoint())
    ) {
      graph, _ in graph
    }
    switch format {
    case "mermaid": try call.console.print(document: graph.mermaid)
    case "dot": try call.console.print(document: graph.dot)
    default:
      try call.console.print(
        json: graph.json, text: graph.lines.map { $0.clipped(to: call.console.terminalWidth ?? .max) })
      if graph.tasks.isEmpty, !call.console.isJSON {
        call.console.note("There is nothing to draw. Join tasks with edit --parent or edit --blocked-by.")
      }
    }
  }
}
