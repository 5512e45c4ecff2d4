extension TaskStore {
  /// The tasks that match a query; by default the active ones, in board order.
  ///
  /// A damaged file is skipped, and named to ``StoreOptions/onNotice``.
  public func tasks(matching query: TaskQuery = TaskQuery()) throws -> [TaskSummary] {
    try read { try $0.tasks(matching: query) }
  }

  /// One task, with every field.
  public func task(_ task: some TaskNaming) throws -> TaskRecord {
    try read { try $0.stored(task.taskReference).record }
  }

  /// The comments on a task, oldest first.
  public func comments(on task: some TaskNaming) throws -> [TaskComment] {
    try read { try $0.detail(of: task.taskReference).comments }
  }

  /// Every project, archived ones included, by name.
  public func projects() throws -> [Project] { try read { $0.projects.all } }

  /// One project.
  public func project(_ project: ProjectReference) throws -> Project { try read { try $0.projects.find(project) } }

  /// Answers a request from the working files.
  package func read<Value>(_ body: (StoreView) throws -> Value) throws -> Value {
    try operate { try body(StoreView(WorkingFiles($0), of: $0)) }
  }

  /// The checked-out branch, found without starting git; nil if that cannot tell.
  package var branchHint: String? { layout?.branchHint }
}
