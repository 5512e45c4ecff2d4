import TransitAPI
import TransitKit
import TransitSystem
import TransitTerminal

private let jobs = Option("jobs", short: "j", value: "COUNT", "Work on this many tasks at once; the default is 1")
private let timeout = Option("timeout", value: "TIME", "Stop a command after 90s, 30m or 2h, as a failed attempt")
private let lease = Option(
  "lease", value: "TIME", "How soon a claim lapses if this machine goes down; else transit.lease, else 5m")
private let worktrees = Option(
  "worktrees", value: "DIR", kind: .folder, "Make the worktrees here; else in CHECKOUT.runs, beside the checkout")
private let attempts = Option("limit", short: "n", value: "COUNT", "Make at most this many attempts")
private let mostJobs = 256

extension Command {
  static let runTasks = Command(
    name: "run", summary: "Work through the ready tasks with a command, each in a worktree of its own",
    details:
      "It claims a task, makes a worktree and a branch for it, and starts the command there. That gets the claim's JSON on standard input, and TRANSIT_TASK and TRANSIT_ACTOR. "
      + "The exit status 0 hands the task over, unless the command has moved it. Any other is a failed attempt.\n\n"
      + "It ends when nothing is left that a run could make ready. Ctrl-C stops the commands and frees their claims. "
      + "It pushes no code, and keeps a worktree that has uncommitted work. It takes the query and the filters of list.",
    operands: [.query],
    options: [jobs, timeout, lease, .waitFor, worktrees, attempts]
      + Filters.ofReadyTasks.filter { $0.name != attempts.name }, runsProgram: true,
    writes: true,
    example: "run --jobs 4 --timeout 30m -- ./agent.sh"
  ) { call in
    guard !call.has(.noCommit) else {
      throw call.arguments.failure("A run makes commits, so it cannot go with --no-commit.")
    }
    var query = try Filters.query(call, onlyReady: true)
    var options = try call.runOptions()
    options.limit = query.limit.take()
    guard let program = Host.executable(variables: call.console.variables) else {
      throw TransitError(.preconditionFailed, "Transit cannot find its own executable. Start it by its path.")
    }
    let progress = RunProgress(on: call.console)
    var store = try call.store
    store.options.onNotice = { progress.tell($0) }
    let attendant = Subprocess(
      program, [attend.name] + (call.has(.offline) ? ["--offline"] : []), variables: call.console.variables)
    let run = try Run(through: query, in: store, options: options, attendant: attendant) { id, transaction in
      var input = try transaction.json(ofClaimed: id).object ?? JSONObject()
      input["guide"] = .string(
        try Guide(to: transaction.view.workflow).lines(forRunOf: transaction.task(id).handle).joined(separator: "\n"))
      return .object(input)
    } tell: {
      progress.show($0)
    }
    StopRequest.listen()
    defer { progress.clear() }
    try run.finish()
    progress.clear()
    let summary = RunSummary(run.results)
    try call.console.print(json: summary.json, text: summary.lines)
    if let failure = run.failure { call.console.warn(failure.commandLineHint) }
    if let status = StopRequest.exitStatus { throw QuietFailure(status: status) }
    if run.failure != nil || run.results.contains(where: { $0.result.outcome == .broken }) { throw QuietFailure() }
  }

  /// What a run starts for each attempt.
  static let attend = Command(
    name: "__attend", summary: "Attend one attempt of a run", writes: true, example: "__attend"
  ) { call in
    let result = try Attendant.serve(on: .input, options: call.options) { $0.message.commandLineText }
    try call.console.print(asItIs: result?.json ?? .null)
  }
}

extension Invocation {
  fileprivate func runOptions() throws -> RunOptions {
    var options = RunOptions(command: arguments.program)
    options.jobs = try count(jobs) ?? 1
    guard (1...mostJobs).contains(options.jobs) else {
      throw arguments.failure("--jobs is \(options.jobs). Expected 1 to \(mostJobs).")
    }
    options.timeout = try self[timeout].map { try ClaimOptions.time(parsing: $0, as: "timeout") } ?? .zero
    options.lease = try self[lease].map { try ClaimOptions.lease(parsing: $0) }
    guard options.lease != .zero else {
      throw arguments.failure("A run needs a lease, or a machine that goes down would strand its tasks.")
    }
    options.wait = try claimOptions().wait
    options.folder = self[worktrees]
    return options
  }
}
