import TransitIntents
import TransitKit
import TransitPage

extension Tool {
  /// Output schemas name only the keys that callers rely on most: an agent pays for every schema on every turn.
  private static let task: JSONObject = [
    "taskId": "string", "displayId": ["integer", "null"], "name": "string", "status": "string",
  ]
  private static let branch = JSONObject.Member("branch", ["string", "null"])
  private static let writtenTask = JSONObject(task.members + [branch])

  private static let milestone: JSONObject = ["milestoneId": "string", "name": "string"]

  static let all: [Tool] = [
    Tool(
      "create_task", "Add a task in status idea. Give project or projectId.", intent: .createTask,
      output: JSONObject(writtenTask.members.filter { $0.key != "name" }), effect: .adds, usesNetwork: true,
      hasApp: true),
    Tool(
      "update_task_status", "Set a task's status. The ready-for- statuses hand it to a person.", intent: .updateStatus,
      output: [
        "displayId": ["integer", "null"], "previousStatus": "string", "status": "string", branch.key: branch.value,
      ], effect: .sets),
    queryTasks,
    Tool(
      "get_task", "A task with its description, checklist, subtasks, blockers, links and comments.", intent: .getTask,
      output: task,
      effect: .reads, hasApp: true),
    Tool(
      "update_task", "Change the given fields of a task. Null clears one.", intent: .updateTask, output: writtenTask,
      effect: .sets),
    Tool(
      "update_metadata", "Set metadata keys of a task. Null removes one.", intent: .updateMetadata, output: writtenTask,
      effect: .sets),
    Tool("add_comment", "Leave a note on a task.", intent: .addComment, output: writtenTask, effect: .adds),
    Tool(
      "next_task",
      "The most urgent unblocked, unassigned task, or null. With claim, takes it atomically and sets it in-progress.",
      intent: .nextTask, output: ["task": ["object", "null"]], wrappedIn: "task", effect: .adds),
    Tool(
      "create_project", "Add a project. Only do so when asked.", intent: .createProject,
      output: ["projectId": "string", "name": "string", branch.key: branch.value], effect: .adds),
    Tool(
      "query_projects", "List the projects.", intent: .queryProjects, output: ["projects": "array"],
      wrappedIn: "projects", effect: .reads),
    Tool(
      "create_milestone", "Add a milestone to a project.", intent: .createMilestone, output: milestone, effect: .adds),
    Tool(
      "update_milestone", "Change or end a milestone.", intent: .updateMilestone, output: milestone, effect: .sets),
    Tool(
      "query_milestones", "List the milestones, with their progress.", intent: .queryMilestones,
      output: ["milestones": "array"],
      wrappedIn: "milestones", effect: .reads),
    showBoard, sync,
  ]

  private init(
    _ name: String, _ description: String, intent: Intent, output: JSONObject, wrappedIn key: String? = nil,
    effect: Effect,
    usesNetwork: Bool = false, hasApp: Bool = false
  ) {
    self.init(
      name: name, description: description, parameters: intent.parameters, output: output, effect: effect,
      usesNetwork: usesNetwork, hasApp: hasApp
    ) { arguments, store in
      let result = try intent.step(for: arguments).run(on: store)
      return key.map { [$0: result] } ?? result
    }
  }

  private static let boardParameters = [
    Parameter("project", .oneOrMore(.string)), Parameter("limit", .integer, "Per column; default 15"),
    Parameter("branches", .boolean, "Include other branches and worktrees"),
  ]

  private static let showBoard = Tool(
    name: "show_board", description: "The kanban board: five columns, with handoffs on top.",
    parameters: boardParameters,
    output: ["columns": "array", "olderCount": "integer"], effect: .reads, hasApp: true
  ) { arguments, store in
    let input = try Input(arguments, for: boardParameters)
    return try store.read(at: input["branches"] == true ? .allBranches : .workingFiles) { view in
      BoardPage.json(
        try view.board(of: input.strings("project").map(ProjectReference.named)), title: store.branchHint,
        limit: try input.limit(or: 15))
    }
  }

  private static let syncParameters = [
    Parameter("to", .string, "Publish on this branch, for a pull request"),
    Parameter("from", .string, "Take this branch's task changes"),
  ]

  private static let sync = Tool(
    name: "sync", description: "Exchange tasks with the git remote. It never pushes code.", parameters: syncParameters,
    output: ["receivedFiles": "integer", "pushedCommits": "integer", "numbered": "array"], effect: .sets,
    usesNetwork: true
  ) { arguments, store in
    let input = try Input(arguments, for: syncParameters)
    var report = try store.sync(
      SyncOptions {
        $0.destination = input.string("to")
        $0.source = input.string("from")
      }
    ).json.object
    // Without a remote the report names no branch, and the checked-out one is given in its place.
    if report?["branch"] == .null { report?["branch"] = nil }
    return .object(report ?? JSONObject())
  }
}
