import TransitAPI
import TransitKit
import TransitTerminal

private let claiming = Option("claim", "Also win it: set the first working status, the assignee and git.branch")
private let resume = Option("resume", "Give your own unfinished task before a new one")

extension Command {
  static let next = Command(
    name: "next", summary: "Show or claim the task to work on next",
    details:
      "That is the unblocked, unclaimed task in a ready status that is first by priority, rank and age. It passes over a deferred task, "
      + "one with active subtasks, one whose ancestor is blocked, deferred or has ended, and one that the default branch has blocked, taken or ended. "
      + "With --claim it takes nothing that a gate would refuse, or that would put a column over its limit. With none, it says why and still succeeds.\n\n"
      + "It takes the query and the filters of list. With --claim it asks the remote, where the first claim wins; without, only a fresh clone does, once.",
    operands: [.query], options: [claiming, resume, .lease, .waitFor, .strict] + Filters.ofReadyTasks, writes: true,
    example: "next --claim --lease 30m --as builder"
  ) { call in
    let query = try Filters.query(call, onlyReady: true)
    var options = try call.claimOptions()
    options.resumes = call.has(resume)
    if call.has(claiming) { return try call.claimNext(matching: query, options: options) }
    guard !call.has(.lease), !call.has(.waitFor), !call.has(.strict) else {
      throw call.arguments.failure("--lease, --wait-for and --strict are terms of a claim. Add --claim.")
    }
    guard let task = try NextTask(claiming: query, options: options).offer(from: call.store) else {
      return try call.console.print(json: .null, text: [])
    }
    try call.read { view in
      try call.console.print(json: view.json(of: task), text: call.sheet(of: task.id, claim: nil, in: view))
    }
  }
}

extension Invocation {
  fileprivate func claimNext(matching query: TaskQuery, options: ClaimOptions) throws {
    let printed: Void? = try NextTask(claiming: query, options: options).claim(on: store) { id, transaction in
      try console.print(
        json: transaction.json(ofClaimed: id),
        text: sheet(of: id, claim: transaction.claim(on: id), in: transaction.view)
          + transaction.view.context(ofClaimOn: .id(id)).lines(width: console.terminalWidth, withComments: false))
    }
    if printed == nil { try console.print(json: .null, text: []) }
  }

  fileprivate func sheet(of id: RecordID, claim: Claim?, in view: StoreView) throws -> [Line] {
    var sheet = try TaskSheet(.id(id), in: view)
    sheet.claim = claim
    return sheet.lines(width: console.terminalWidth, palette: console.palette)
  }
}
