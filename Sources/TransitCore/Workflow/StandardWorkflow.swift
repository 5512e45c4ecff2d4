// The workflow of a store that has none of its own, and the others that come with Transit.

extension WorkflowDefinition {
  package static let standard = WorkflowDefinition(
    types: ["bug", "feature", "chore", "research", "documentation"],
    statuses: [
      Status("idea", .backlog), Status("planning", .backlog), Status("spec", .backlog),
      Status("ready-for-implementation", .ready, column: "Spec"), Status("in-progress", .working),
      Status("ready-for-review", .review, column: "In Progress"), Status("done", .done, column: "Done / Abandoned"),
      Status("abandoned", .abandoned, column: "Done / Abandoned"),
    ])

  package static let readyMadeNames = ["default", "simple", "scrum"]

  package init?(readyMade name: String) {
    let ending = [Status("done", .done), Status("dropped", .abandoned, column: "Done")]
    switch name.lowercased() {
    case "default": self = .standard
    case "simple":
      self.init(
        types: ["task", "bug"], statuses: [Status("todo", .ready, column: "To Do"), Status("doing", .working)] + ending)
    case "scrum":
      let active = [
        Status("backlog", .backlog), Status("todo", .ready, column: "To Do"), Status("in-progress", .working),
        Status("in-review", .review),
      ]
      self.init(types: ["story", "bug", "task", "spike", "epic"], statuses: active + ending)
    default: return nil
    }
  }
}

extension Workflow {
  /// The workflow of a store that has no `workflow.json`.
  public static let standard = Workflow(.standard)

  /// The type of a new task, in any workflow that has it.
  static let usualType = "feature"

  /// What the board says of some of its columns: a short title, and what an empty one shows.
  static let columnWording: [String: (short: String, empty: String)] = [
    "Idea": ("Idea", "No ideas yet. New tasks start here."), "Planning": ("Plan", "Nothing is being planned."),
    "Spec": ("Spec", "Nothing is being specified."), "In Progress": ("Active", "Nothing is in progress."),
    "Done / Abandoned": ("Done", "Nothing ended in the past 48 hours."),
  ]

  static let flagWording = ["ready-for-implementation": "Ready to implement", "ready-for-review": "Ready for review"]
}

extension TaskStatus: CaseIterable {
  /// The statuses of the default workflow. A store's own are in ``Workflow/statuses``.
  public static var allCases: [TaskStatus] { Workflow.standard.statuses }

  /// Where every new task starts, in the default workflow.
  public static let idea: TaskStatus = "idea"
  /// Being thought through.
  public static let planning: TaskStatus = "planning"
  /// Being specified.
  public static let spec: TaskStatus = "spec"
  /// A handoff: the specification is written.
  public static let readyForImplementation: TaskStatus = "ready-for-implementation"
  /// Being worked on.
  public static let inProgress: TaskStatus = "in-progress"
  /// A handoff: the work is ready for a person to look at.
  public static let readyForReview: TaskStatus = "ready-for-review"
  /// Finished.
  public static let done: TaskStatus = "done"
  /// Given up.
  public static let abandoned: TaskStatus = "abandoned"
}

extension TaskType: CaseIterable {
  /// The types of the default workflow. A store's own are in ``Workflow/types``.
  public static var allCases: [TaskType] { Workflow.standard.types }

  /// Something is wrong.
  public static let bug: TaskType = "bug"
  /// Something new.
  public static let feature: TaskType = "feature"
  /// Upkeep.
  public static let chore: TaskType = "chore"
  /// A question to answer.
  public static let research: TaskType = "research"
  /// Something to write down.
  public static let documentation: TaskType = "documentation"
}
