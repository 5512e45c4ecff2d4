import TransitBoard
import TransitIntents
import TransitKit
import TransitReading
import TransitTerminal

private let fromStatus = Option(
  "status", short: "s", value: "STATUS", kind: .status, "Take from this status, not ready-for-implementation")
private let claim = Option("claim", "Also set in-progress, the assignee and git.branch, atomically across worktrees")

extension Command {
  static let next = Command(
    name: "next", summary: "Show or claim the task to work on next",
    details:
      "That is the unblocked, unassigned task that is first by priority, rank and age. It passes over a deferred task, one with "
      + "active subtasks, and one whose ancestor is blocked or has ended. With none, it still succeeds. "
      + "Unassigning a task, or removing the worktree, frees its claim.",
    options: [fromStatus, claim], writes: true, example: "next --claim --as builder"
  ) { call in
    let status: TaskStatus = try call.word(fromStatus) ?? .readyForImplementation
    let console = call.console
    func show(_ id: RecordID?, in view: StoreView) throws {
      guard let id else {
        return console.isJSON
          ? try console.print(JSON.null) : console.note("No \(status.rawValue) task is unblocked and unassigned.")
      }
      try console.print(
        json: view.json(of: id),
        text: TaskSheet(.id(id), in: view).lines(
          width: console.terminalWidth, palette: console.palette))
    }
    guard call.has(claim) else { return try call.read { try show($0.nextTask(in: status), in: $0) } }
    try call.store.write({ try $0.claimNextTask(in: status, by: nil) }, then: { try show($0, in: $1.view) })
  }
}
