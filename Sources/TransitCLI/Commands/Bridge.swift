import TransitBridge
import TransitKit
import TransitSystem
import TransitTerminal

extension Option {
  static let noBridge = Option("no-bridge", "Never send it to the task's issue; the repository's readers still see it")

  fileprivate static let forgeURL = Option(
    "url", value: "URL", "The address of Gitea or GitLab, or the API's of GitHub Enterprise")
  fileprivate static let bridgeProject = Option(
    "project", short: "p", value: "PROJECT", kind: .project, "The project that new issues go to")
  fileprivate static let pullOnly = Option("pull-only", "Bring changes in, and send nothing")
  fileprivate static let fullSync = Option("full", "Read every issue again, and retry what the forge did not take")
  fileprivate static let consent = Option("yes", short: "y", "Write to the forge without asking")
  fileprivate static let withComments = Option("with-comments", "Also send the comments that the task already has")
  fileprivate static let destination = Option(
    "to", value: "OWNER/REPO", kind: .bridge, "The bridge to use, if several fit")
}

extension Command {
  private static let anyBridge = Operand(name: "OWNER/REPO", kind: .bridge, count: 0...1)

  static let bridgeAdd = Command(
    name: "bridge add", summary: "Bridge this clone to the issues of a repository",
    details:
      "FORGE is github, gitea or gitlab. The bridge is kept in git config, and adding it again changes it. The token "
      + "comes from GH_TOKEN, GH_ENTERPRISE_TOKEN, GITEA_TOKEN or GITLAB_TOKEN, or gh, or git's credential helper.",
    operands: [Operand(name: "FORGE", kind: .words(ForgeKind.words)), Operand(name: "OWNER/REPO")],
    options: [.forgeURL, .bridgeProject],
    staysLocal: true, example: "bridge add github acme/website -p Website"
  ) { call in
    let store = try call.store
    let bridge = try store.addBridge(
      ForgeKind(parsing: call.operands[0]), repository: call.operands[1], url: call[.forgeURL],
      project: call[.bridgeProject].map { .named($0) })
    let projects = try store.read { $0.projects }
    try call.console.print(
      json: bridge.json(in: projects),
      text: [
        Line("Bridged \(projects.name(of: bridge.projectID).quoted) to \(bridge.repository) at \(bridge.url)."),
        Line("To bring its issues in, run: transit bridge sync"),
      ])
  }

  static let bridgeSync = Command(
    name: "bridge sync", summary: "Bring issues in, and send changes back",
    details: "It merges each field, and the issue wins a conflict. It creates no issue. The clone's first sync that "
      + "writes to the forge asks first, and so does any that would close or rewrite more than 10 issues.",
    operands: [anyBridge], options: [.dryRun, .pullOnly, .fullSync, .consent], writes: true,
    example: "bridge sync --dry-run"
  ) { call in
    try call.bridge { try $0.syncBridges(to: call.operands.first, options: $1) }
  }

  static let bridgePublish = Command(
    name: "bridge publish", summary: "Give tasks their issues",
    details: "It sends the name, description, state, labels, assignee and milestone, and never metadata. Later "
      + "comments go with each sync. It is safe to repeat. For more than 10 tasks it asks first.",
    operands: [Operand(name: "TASK", kind: .task, count: 1...Int.max)],
    options: [.withComments, .destination, .dryRun, .consent], writes: true, example: "bridge publish T-1"
  ) { call in
    let tasks = try call.operands.map { try TaskReference(parsing: $0) }
    try call.bridge { try $0.publish(tasks, to: call[.destination], options: $1) }
  }

  static let bridgeLink = Command(
    name: "bridge link", summary: "Join a task to an issue that exists",
    details:
      "Where the two differ the issue wins, and the task's value is superseded. What only the task has goes with the next "
      + "bridge sync, except its comments so far.",
    operands: [Operand(name: "TASK", kind: .task), Operand(name: "NUMBER")], options: [.destination, .dryRun],
    writes: true,
    example: "bridge link T-1 42"
  ) { call in
    let given = call.operands[1].trimmed
    guard let number = Int(given.removingPrefix("#") ?? given), number > 0 else {
      throw call.arguments.failure("\(given.quoted) is not the number of an issue. Expected one such as 42.")
    }
    try call.bridge { try $0.link(call.task, toIssue: number, in: call[.destination], options: $1) }
  }

  static let bridgeUnlink = Command(
    name: "bridge unlink", summary: "Part a task from its issue",
    details: "Neither changes. The issue gets no new task, until one is linked to it.",
    operands: [Operand(name: "TASK", kind: .task)], writes: true, example: "bridge unlink T-1"
  ) { call in
    let (task, issue) = try call.store.unlinkIssue(of: call.task)
    try call.console.print(
      json: ["taskId": JSON(task.id), "displayId": JSON(task.number), "unlinked": JSON(issue)],
      text: [Line("Parted \(task.handle) from \(issue).")])
  }

  static let bridgeList = Command(
    name: "bridge list", summary: "List this clone's bridges", staysLocal: true, example: "bridge list"
  ) { call in
    let store = try call.store
    let bridges = try store.bridges()
    let projects = try store.read { $0.projects }
    let rows = bridges.map {
      [Line($0.repository, .bold), Line($0.kind.rawValue), Line($0.url), Line(projects.name(of: $0.projectID))]
    }
    try call.console.print(json: .array(bridges.map { $0.json(in: projects) }), text: table(rows))
    if bridges.isEmpty, !call.console.isJSON {
      call.console.note("There are no bridges in this clone. Add one with: transit bridge add github OWNER/REPO")
    }
  }

  static let bridgeRemove = Command(
    name: "bridge remove", summary: "Remove a bridge from this clone",
    details: "No task or issue changes. The tasks keep their links, so adding the bridge again carries on.",
    operands: [anyBridge], staysLocal: true, example: "bridge remove acme/website"
  ) { call in
    let repository = try call.store.removeBridge(to: call.operands.first)
    try call.console.print(json: ["removed": JSON(repository)], text: [Line("Removed the bridge to \(repository).")])
  }
}

extension Invocation {
  /// Runs a sync or a publication, and prints its report.
  fileprivate func bridge(_ body: (TaskStore, BridgeOptions) throws -> BridgeReport) throws {
    let status = StatusLine(isShown: Descriptor.errors.isTerminal && console.variables["TERM"] != "dumb")
    var store = try store
    store.options.onNotice = { [console] notice in
      status.clear()
      console.report(notice)
    }
    var options = BridgeOptions { plan, reason in
      status.clear()
      if !has(.consent) { try askForConsent(to: plan, because: reason) }
    }
    options.isDryRun = has(.dryRun)
    options.isPullOnly = has(.pullOnly)
    options.isFull = has(.fullSync)
    options.withComments = has(.withComments)
    options.onProgress = status.show

    let outcome = Result { try body(store, options) }
    status.clear()
    let report = try outcome.get()
    for sentence in report.conflicts + report.problems { console.warn(sentence) }
    try console.print(json: report.json(isDryRun: options.isDryRun), text: report.lines(isDryRun: options.isDryRun))
  }

  private func askForConsent(to plan: [BridgeReport.Change], because reason: String) throws {
    for change in plan { console.note(change.line(verb: "Would push").text) }
    try console.confirm(reason, otherwise: " To only bring issues in, sync with --pull-only.")
  }
}
