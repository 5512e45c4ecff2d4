import TransitAPI
import TransitKit
import TransitTerminal

extension Option {
  static let lease = Option(
    "lease", value: "TIME", "Let the claim lapse after 90s, 30m, 2h or 1d, or 0 for never; else transit.lease")
  static let waitFor = Option(
    "wait-for", value: "TIME", "Wait up to 90s, 10m or 2h for a task, if one can become ready without a person")
  static let strict = Option("strict", "Claim nothing unconfirmed, even with --offline or transit.sync=false")
  static let force = Option("force", "Go ahead past a gate, or if you have lost your claim on the task")
}

private let failed = Option("failed", "Count a failed attempt; give the reason with -m")

extension Command {
  static let claim = Command(
    name: "claim", summary: "Win a task",
    details:
      "It sets the first working status, the assignee and git.branch. The first claim at the remote wins, and a later one fails with TASK_CLAIMED. "
      + "If the remote does not confirm it, nothing is claimed. With --offline it is made here, unconfirmed, until the next contact.",
    operands: [Operand(name: "TASK", kind: .task)], options: [.lease, .strict, .force], writes: true,
    example: "claim T-1 --lease 30m --as builder"
  ) { call in
    let task = try call.task
    let options = try call.claimOptions()
    try call.perform(ClaimTask(task, options: options)) { id, transaction in
      let until = try transaction.claim(on: id)?.expires.map { ", until \($0.localText)" } ?? ""
      try call.console.print(
        json: transaction.json(ofClaimed: id),
        text: ["Claimed " + transaction.task(id).headline + Line(until, .dim)]
          + transaction.view.context(ofClaimOn: .id(id)).lines(width: call.console.terminalWidth))
    }
  }

  static let renew = Command(
    name: "renew", summary: "Extend your lease on a task, or on all of yours",
    details:
      "It changes nothing else, so it is safe as a heartbeat. It fails with CLAIM_LOST if that claim is gone, or without TASK, if your last one is.",
    operands: [Operand(name: "TASK", kind: .task, count: 0...1)], options: [.lease, .force], writes: true,
    example: "renew T-1 --as builder"
  ) { call in
    let renewal = RenewClaim(call.operands.isEmpty ? nil : try call.task, options: try call.claimOptions())
    try call.perform(renewal) { claims, transaction in
      try call.console.print(json: renewal.json(of: claims, in: transaction, for: nil), text: claims.map(\.renewal))
      if claims.isEmpty, !call.console.isJSON {
        call.console.note("You are at work on no task, so there is nothing to renew.")
      }
    }
  }

  static let claims = Command(
    name: "claims", summary: "List who holds which task",
    details:
      "It asks the remote first; with --offline it gives what the last contact showed. A handover stays until its ending is merged.",
    writes: true, example: "claims"
  ) { call in
    let claims = try call.run(QueryClaims()) { table($0.map { $0.cells(at: call.now) }) }
    if claims.isEmpty, !call.console.isJSON { call.console.note("No task is claimed.") }
  }

  static let release = Command(
    name: "release", summary: "Free a task's claim, whoever holds it",
    details:
      "The task goes back to the status that it was claimed from, unassigned. A holder that has lost the task can no longer release it. "
      + "After a failed attempt it goes behind untried work, and after transit.attempts of them it waits for a person.",
    operands: [Operand(name: "TASK", kind: .task)], options: [failed, .comment, .force], writes: true,
    example: "release T-1"
  ) { call in
    try call.perform(ReleaseTask(call.task, noting: call.note(), asFailed: call.has(failed))) { id, transaction in
      let task = try transaction.task(id)
      let count = task.failedAttempts == 0 ? "" : ", after \(task.failedAttempts.counted("failed attempt"))"
      let remark = Line(count + (task.openQuestion == nil ? "" : ". It waits for a person"), .dim)
      try call.console.print(json: transaction.view.json(of: id), text: ["Released " + task.headline + remark])
    }
  }
}

extension Invocation {
  func claimOptions() throws -> ClaimOptions {
    var options = ClaimOptions()
    options.lease = try self[.lease].map { try ClaimOptions.lease(parsing: $0) }
    options.isStrict = has(.strict)
    options.wait = try self[.waitFor].map { try ClaimOptions.time(parsing: $0, as: "time to wait") } ?? .zero
    return options
  }
}

extension Claim {
  fileprivate var renewal: Line {
    let headline = Line(handle, .bold) + Line(task.map { " " + $0.name } ?? "")
    guard state == .working else { return headline + Line(" is \(state.rawValue), and needs no renewing") }
    guard let expires else { return headline + " has no lease, so its claim lasts" }
    return "Renewed " + headline + Line(", until \(expires.localText)", .dim)
  }

  fileprivate func cells(at now: Timestamp) -> [Line] {
    let warning = Style(color: .amber)
    let left = expires.map { Int($0.milliseconds - now.milliseconds) / 1000 }
    var standing = Line(state.rawValue, state == .lapsed ? warning : .plain)
    if state == .working, let left { standing = standing + Line(", \(left.asSpan) left", .dim) }
    if !isConfirmed { standing = standing + Line(", not confirmed", warning) }
    let place =
      Line([repository, branch].compactMap { $0 }.joined(separator: ":"), .dim)
      + Line(isBranchGone ? " is gone" : "", warning)
    let name = Line(task?.name ?? "(not on this branch)").clipped(to: 60)
    return [Line(handle, .bold), Line(holder), Line(age(at: now).asSpan + " ago", .dim), standing, place, name]
  }
}

extension Int {
  /// So many seconds, in the largest unit of which they make two.
  var asSpan: String {
    let units = [(86400, "d"), (3600, "h"), (60, "m")]
    return units.first { self >= $0.0 * 2 }.map { "\(self / $0.0)\($0.1)" } ?? "\(self)s"
  }
}
