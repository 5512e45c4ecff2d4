import TransitKit

package struct ExplainCode: ReadOperation {
  package static let signature = Signature(
    "why", "The tasks behind some code. Ask before changing it.",
    takes: [
      Parameter("path", .string, "FILE[:LINE[-LINE]]", required: true), Parameter("line", .integer).unadvertised,
      Parameter("endLine", .integer).unadvertised, .fields.unadvertised,
    ],
    effect: .reads, tool: .init(resultKey: "tasks"))

  private let place: CodePlace

  package init(at place: CodePlace) { self.place = place }

  package init(_ input: Input) {
    let lines = ["line", "endLine"].compactMap { input[$0]?.integer.map(String.init) }.joined(separator: "-")
    self.init(at: CodePlace((input.string("path") ?? "") + (lines.isEmpty ? "" : ":" + lines)))
  }

  package func answer(from view: StoreView) throws -> [CodeReason] { try view.reasons(for: place) }

  package func json(of reasons: [CodeReason], in view: StoreView, for fields: FieldSelection?) throws -> JSON {
    let tasks = try view.json(reasons.map(\.task), for: fields).array ?? []
    return .array(zip(tasks, reasons).map { $0.adding(["commits": .array($1.commits.map(\.codeJSON))]) })
  }
}

package struct QueryTodos: ReadOperation {
  package static let signature = Signature(
    "query-todos", "The marks in the code that name a task.", takes: [Parameter("task", .task)], effect: .reads,
    tool: .unlisted(resultKey: "todos"))

  private let task: TaskReference?

  package init(of task: TaskReference?) { self.task = task }

  package init(_ input: Input) throws { self.init(of: try input.tasks("task").first) }

  package func answer(from view: StoreView) throws -> [Todo] {
    let id = try task.map { try view.stored($0).record.id }
    return try view.todos().filter { id == nil || $0.task?.id == id }
  }

  package func json(of todos: [Todo], in view: StoreView, for fields: FieldSelection?) -> JSON {
    .array(todos.map(\.json))
  }
}
