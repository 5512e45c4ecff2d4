import TransitKit

extension Tool {
  static let all: [Tool] = [
    prime,
    Tool(
      "create_task", "Add a task, by default in status idea.", intent: .createTask, effect: .adds, usesNetwork: true,
      hasApp: true),
    Tool(
      "update_task_status", "Set a task's status. The ready-for- statuses hand it over.", intent: .updateStatus,
      effect: .overwrites,
      usesNetwork: true),
    queryTasks,
    Tool("get_task", "A whole task, with its comments.", intent: .getTask, effect: .reads, hasApp: true),
    Tool(
      "update_task", "Change the given fields of a task. An empty value clears one.", intent: .updateTask,
      effect: .overwrites),
    Tool("update_metadata", "Set or remove metadata keys of a task.", intent: .updateMetadata, effect: .overwrites),
    Tool("add_comment", "Leave a note on a task.", intent: .addComment, effect: .adds),
    Tool(
      "next_task", "The most urgent free task, or null. With claim, wins it.",
      intent: .nextTask,
      wrappedIn: "task", effect: .adds, usesNetwork: true),
    Tool("claim_task", "Win a task, or renew your lease.", intent: .claimTask, effect: .adds, usesNetwork: true),
    Tool(
      "release_task", "Free a task's claim, whoever holds it.", intent: .releaseTask, effect: .overwrites,
      usesNetwork: true),
    Tool(
      "query_claims", "Who holds which task.", intent: .queryClaims, wrappedIn: "claims", effect: .reads,
      usesNetwork: true),
    batch,
    Tool("create_project", "Add a project. Only do so when asked.", intent: .createProject, effect: .adds),
    Tool("query_projects", "List the projects.", intent: .queryProjects, wrappedIn: "projects", effect: .reads),
    Tool("create_milestone", "Add a milestone.", intent: .createMilestone, effect: .adds),
    Tool("update_milestone", "Change or end a milestone.", intent: .updateMilestone, effect: .overwrites),
    Tool("query_milestones", "List the milestones.", intent: .queryMilestones, wrappedIn: "milestones", effect: .reads),
    showBoard, sync,
  ]

  private init(
    _ name: String, _ description: String, intent: Intent, wrappedIn key: String? = nil, effect: Effect,
    usesNetwork: Bool = false,
    hasApp: Bool = false
  ) {
    self.init(
      name: name, description: description, parameters: intent.parameters, effect: effect, usesNetwork: usesNetwork,
      hasApp: hasApp
    ) {
      arguments, store in
      let result = try intent.step(for: arguments).run(on: store)
      return key.map { [$0: result] } ?? result
    }
  }

  /// How to work here, in the words of the tools.
  static let guide = [
    "Transit tracks this repository's tasks; each change is a git commit. Name a task as \"T-42\" or 42.",
    "Take work with next_task (claim, resume, lease: \"30m\"); if there is none, stop.",
    "Leave notes with add_comment, which also renews the lease. Plan with batch.",
    "A comment on a task that has an issue becomes public there, unless you pass noBridge.",
    "Write \"Fixes T-42\" in the finishing commit, then set ready-for-review. Give up with release_task.",
    "Pass fields, such as [\"displayId\", \"status\"], to keep a result short.",
  ]

  private static let primeParameters = [Parameter("actor", .string)]

  private static let prime = Tool(
    name: "prime", description: "Start here: how to work, your claims and what is ready.", parameters: primeParameters,
    effect: .reads
  ) { arguments, store in
    _ = try Input(arguments, for: primeParameters)
    return try Briefing(of: store, guide: guide).json
  }

  private static let batch = Tool(
    name: "batch", description: "Run several task, claim, milestone or project tools as one commit, all or nothing.",
    parameters: Batch.parameters, effect: .changes, usesNetwork: true
  ) { arguments, store in
    ["results": try Batch(Input(arguments, for: Batch.parameters)).run(on: store)]
  }

  private static let boardParameters = [
    Parameter("project", .oneOrMore(.string)), Parameter("limit", .integer, "Per column; default 15"),
    .branches,
  ]

  private static let showBoard = Tool(
    name: "show_board", description: "The kanban board: five columns, with handoffs on top.",
    parameters: boardParameters,
    effect: .reads, hasApp: true
  ) { arguments, store in
    let input = try Input(arguments, for: boardParameters)
    return try store.read(at: input.viewpoint) { view in
      BoardJSON.json(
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
    effect: .overwrites,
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
