import TransitCore

extension TaskStore {
  /// Every milestone, ended ones included: by due date, and then by name.
  public func milestones() throws -> [Milestone] { try read { $0.projects.milestones } }

  /// One milestone, with its tasks and their burn-up.
  public func detail(ofMilestone milestone: MilestoneReference) throws -> MilestoneDetail {
    try read { try $0.details(of: [$0.projects.findMilestone(milestone)])[0] }
  }

  /// How far the tasks of each milestone that has any have got.
  public func milestoneProgress() throws -> [RecordID: TaskProgress] { try read { try $0.milestoneProgress() } }

  /// Adds a milestone, as ``Transaction/addMilestone(_:in:details:)`` does.
  @discardableResult
  public func addMilestone(
    _ name: String, in project: ProjectReference? = nil, details: MilestoneEdit = MilestoneEdit()
  ) throws -> Milestone {
    try write { try $0.addMilestone(name, in: project, details: details) }
  }

  /// Changes a milestone's fields, or ends it.
  @discardableResult
  public func editMilestone(_ milestone: MilestoneReference, _ edit: MilestoneEdit) throws -> Milestone {
    try write { try $0.editMilestone(milestone, edit) }
  }

  /// The tasks that match a query, each followed by its subtasks. A parent in the query stands for all that is below it.
  public func tree(matching query: TaskQuery = TaskQuery()) throws -> TaskTree {
    try read { try $0.tree(matching: query) }
  }

  /// The blockers and subtasks that join tasks.
  ///
  /// - Parameters:
  ///   - task: Keeps to what this task waits for, and what waits for it.
  ///   - milestone: Keeps to this milestone's tasks. With neither, the graph is of every active task that has an edge.
  public func graph(around task: TaskReference? = nil, in milestone: MilestoneReference? = nil) throws -> TaskGraph {
    try read { try $0.graph(around: task, in: milestone) }
  }

  /// The version of the store's format. The first write brings it to the latest.
  public func formatVersion() throws -> Int { try withParts { $0.store.location.format() } }

  /// Brings the store to the latest format, in one commit. Releases before that format can then no longer open it.
  ///
  /// - Parameter dryRun: Whether to only say what would happen.
  @discardableResult
  public func upgrade(dryRun: Bool = false) throws -> UpgradeReport {
    try withParts { dryRun ? try Upgrade($0.transactor).rehearse() : try Upgrade($0.transactor).run() }
  }
}

extension Transaction {
  /// Puts cards beside another of their column, and returns the tasks that got a rank.
  package func rank(_ cards: [TaskReference], beside neighbour: TaskReference, isAfter: Bool) throws -> [RecordID] {
    try use { try $0.rank(cards, beside: neighbour, isAfter: isAfter) }
  }

  /// Every milestone, with this transaction's changes.
  public func milestones() throws -> [Milestone] { try use { try $0.projects.milestones } }

  /// Adds a milestone to a project, or to the default one. A name that is taken there is refused.
  @discardableResult
  public func addMilestone(
    _ name: String, in project: ProjectReference? = nil, details: MilestoneEdit = MilestoneEdit()
  ) throws -> Milestone {
    try use { try $0.addMilestone(name, in: project, details: details) }
  }

  /// Adds a milestone for a user who is in some folder, which may decide its project. A store without projects gets one.
  package func addMilestone(
    _ name: String, in project: ProjectReference?, details: MilestoneEdit, workingIn folder: String
  )
    throws -> Milestone
  {
    try use { changes in
      if project == nil { try changes.addFirstProjectIfNeeded(workingIn: folder) }
      return try changes.addMilestone(name, in: project, details: details, workingIn: folder)
    }
  }

  /// Changes a milestone's fields, or ends it.
  @discardableResult
  public func editMilestone(_ milestone: MilestoneReference, _ edit: MilestoneEdit) throws -> Milestone {
    try use { try $0.editMilestone(milestone, edit) }
  }
}
