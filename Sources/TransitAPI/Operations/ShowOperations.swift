import TransitKit

package struct GetTask: ReadOperation {
  package static let signature = Signature(
    "get-task", "A whole task, with its comments.", takes: [.task, .branches, .fields], effect: .reads,
    tool: .init(hasApp: true))

  package let viewpoint: Viewpoint
  private let task: TaskReference

  package init(_ task: TaskReference, from viewpoint: Viewpoint) {
    self.task = task
    self.viewpoint = viewpoint
  }

  package init(_ input: Input) throws { self.init(try input.task, from: input.viewpoint) }

  package var subject: TaskReference? { task }

  package func answer(from view: StoreView) throws -> TaskRecord { try view.stored(task).record }

  package func json(of record: TaskRecord, in view: StoreView, for fields: FieldSelection?) throws -> JSON {
    let json = try view.json(of: task, for: fields)
    guard fields?.needsCode != false, viewpoint == .workingFiles || viewpoint == .allBranches else { return json }
    return json.adding(try view.codeBackground(of: record).fields)
  }
}

package struct ShowBoard: StoreOperation {
  package static let signature = Signature(
    "show-board", "The kanban board.",
    takes: [
      Parameter("project", .oneOrMore(.string)), Parameter("limit", .integer, "Per column; default 15"), .branches,
    ],
    effect: .reads, tool: .init(hasApp: true))

  private let viewpoint: Viewpoint
  private let projects: [ProjectReference]
  private var limit = 15

  package init(of projects: [ProjectReference] = [], from viewpoint: Viewpoint = .workingFiles) {
    self.projects = projects
    self.viewpoint = viewpoint
  }

  package init(_ input: Input) throws {
    self.init(of: input.strings("project").map(ProjectReference.named), from: input.viewpoint)
    limit = try input.limit() ?? limit
  }

  package func run(on store: TaskStore) throws -> TaskBoard { try run(on: store) { board, _ in board } }

  /// For a front end that draws more of the same view.
  package func run<Report>(on store: TaskStore, then report: (TaskBoard, StoreView) throws -> Report) throws -> Report {
    try store.read(at: viewpoint) { try report($0.board(of: projects), $0) }
  }

  package func json(of board: TaskBoard, on store: TaskStore, for fields: FieldSelection?) -> JSON {
    BoardJSON.json(board, title: store.branchHint, limit: limit)
  }
}

package struct ShowGraph: ReadOperation {
  package static let signature = Signature(
    "show-graph", "Blockers and subtasks, as tasks and edges.",
    takes: [
      Parameter("task", .task), Parameter("milestone", .string), Parameter("project", .oneOrMore(.string)), .branches,
    ], effect: .reads, tool: .unlisted())

  package let viewpoint: Viewpoint
  private let task: TaskReference?
  private let milestone: String?
  private let projects: [String]

  package init(around task: TaskReference?, in milestone: String?, of projects: [String], from viewpoint: Viewpoint) {
    self.projects = projects
    self.task = task
    self.milestone = milestone
    self.viewpoint = viewpoint
  }

  package init(_ input: Input) throws {
    self.init(
      around: try input.tasks("task").first, in: input.string("milestone"), of: input.strings("project"),
      from: input.viewpoint)
  }

  package func answer(from view: StoreView) throws -> TaskGraph {
    try view.graph(around: task, in: milestone.map { .named($0) }, of: projects.map(ProjectReference.named))
  }

  package func json(of graph: TaskGraph, in view: StoreView, for fields: FieldSelection?) -> JSON { graph.json }
}
