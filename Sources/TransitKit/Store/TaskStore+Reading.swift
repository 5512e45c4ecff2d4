extension TaskStore {
  /// The tasks that match a query; by default the active ones, in board order.
  ///
  /// A damaged file is skipped, and named to ``StoreOptions/onNotice``.
  public func tasks(matching query: TaskQuery = TaskQuery()) throws -> [TaskSummary] {
    try read { try $0.tasks(matching: query) }
  }

  /// The tasks that match a query in another commit, or with other branches laid over this one.
  public func tasks(matching query: TaskQuery = TaskQuery(), at viewpoint: Viewpoint) throws -> [TaskSummary] {
    try read(at: viewpoint) { try $0.tasks(matching: query) }
  }

  /// One task, with every field.
  public func task(_ task: some TaskNaming) throws -> TaskRecord {
    try read { try $0.stored(task.taskReference).record }
  }

  /// One task, with its comments and its blockers.
  public func detail(of task: some TaskNaming, at viewpoint: Viewpoint = .workingFiles) throws -> TaskDetail {
    try read(at: viewpoint) { try $0.detail(of: task.taskReference) }
  }

  /// The comments on a task, oldest first.
  public func comments(on task: some TaskNaming) throws -> [TaskComment] { try detail(of: task).comments }

  /// The content of one of a task's attachments.
  public func content(ofAttachment name: String, on task: some TaskNaming) throws -> [UInt8] {
    try read { view in
      let record = try view.stored(task.taskReference).record
      return try view.content(of: record.attachment(named: name), on: record)
    }
  }

  /// The board of some projects; by default of every project that is not archived.
  public func board(of projects: [ProjectReference] = [], at viewpoint: Viewpoint = .workingFiles) throws -> TaskBoard {
    try read(at: viewpoint) { try $0.board(of: projects) }
  }

  /// The tasks whose name, description, labels, metadata or comments hold every word, best match first.
  ///
  /// A word matches the start of a word, without case or accents. Any text is safe to pass.
  public func search(_ words: String, within query: TaskQuery = .all) throws -> [TaskSummary] {
    try read { try $0.search(words, within: query) }
  }

  /// Every project, archived ones included, by name.
  public func projects() throws -> [Project] { try read { $0.projects.all } }

  /// One project.
  public func project(_ project: ProjectReference) throws -> Project { try read { try $0.projects.find(project) } }

  /// The number of active tasks in each project that has any.
  public func activeTaskCounts() throws -> [RecordID: Int] { try read { try $0.activeCounts() } }

  /// Answers a request from one version of the store.
  package func read<Value>(at viewpoint: Viewpoint = .workingFiles, _ body: (StoreView) throws -> Value) throws -> Value
  {
    try reading { try body(Viewpoints(of: $0.store, reader: $0.reader, monitor: $0.monitor).view(from: viewpoint)) }
  }
}
