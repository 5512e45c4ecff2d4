extension TaskStore {
  /// The store's statuses, types, own fields and prefix.
  public func workflow() throws -> Workflow { try read { $0.workflow } }

  /// The same as its file has it at this moment, even with a mistake. It waits for no refresh.
  package func workflowAsItIs() throws -> Workflow { try withParts { _ in Workflow.current } }

  /// Replaces the workflow, in one commit.
  ///
  /// - Parameters:
  ///   - json: The new one, as ``Workflow/text`` gives it.
  ///   - mapping: The successor of each status or type that it takes away, and that some task has.
  @discardableResult
  public func setWorkflow(_ json: String, mapping: [String: String] = [:]) throws -> Workflow {
    try write { try $0.setWorkflow(WorkflowDefinition(file: json.bytes, called: "the workflow"), mapping: mapping) }
  }

  /// Every sprint with its tasks and figures, by its first day.
  public func sprints() throws -> [SprintDetail] { try read { try $0.details(of: $0.projects.sprints) } }

  /// One sprint, by its name or id, or as `current`.
  public func detail(ofSprint sprint: String) throws -> SprintDetail { try read { try $0.detail(ofSprint: sprint) } }

  /// Adds a sprint. A name that is taken is refused.
  @discardableResult
  public func addSprint(_ name: String, from start: CalendarDay, to end: CalendarDay) throws -> Sprint {
    try write { try $0.addSprint(name, from: start, to: end) }
  }

  /// Closes a sprint, which keeps its figures as they are, and takes its active tasks to the next.
  @discardableResult
  public func closeSprint(_ sprint: String, carryingTo next: String? = nil) throws -> Sprint {
    try write { try $0.closeSprint(sprint, carryingTo: next) }
  }
}

extension Transaction {
  package func setWorkflow(_ definition: WorkflowDefinition, mapping: [String: String]) throws -> Workflow {
    try use { try $0.setWorkflow(definition, mapping: mapping) }
  }

  /// Adds a sprint. A name that is taken is refused.
  @discardableResult
  public func addSprint(_ name: String, from start: CalendarDay, to end: CalendarDay) throws -> Sprint {
    try use { try $0.addSprint(name, from: start, to: end) }
  }

  /// Changes a sprint's name or days. What is nil is left as it is.
  @discardableResult
  public func editSprint(_ sprint: String, name: String? = nil, start: CalendarDay? = nil, end: CalendarDay? = nil)
    throws -> Sprint
  {
    try use { try $0.editSprint(sprint, name: name, start: start, end: end) }
  }

  /// Closes a sprint, which keeps its figures as they are, and takes its active tasks to the next.
  @discardableResult
  public func closeSprint(_ sprint: String, carryingTo next: String? = nil) throws -> Sprint {
    try use { try $0.closeSprint(sprint, carryingTo: next) }
  }
}
