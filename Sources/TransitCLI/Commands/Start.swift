import TransitAPI
import TransitKit
import TransitTerminal

private let branch = Option(
  "branch", short: "b", "Also switch to a branch that is named for it, such as t-42-fix-login")

extension Command {
  static let start = Command(
    name: "start", summary: "Take a task: assign it to you, and set it in progress",
    details:
      "It claims the task, so it fails if someone else has it. Afterwards, . names the current branch's task wherever a command takes one.",
    operands: [Operand(name: "TASK", kind: .task)], options: [branch, .lease, .strict, .force], writes: true,
    example: "start T-1 --branch"
  ) { call in
    let store = try call.store
    let task = try store.task(call.task)
    guard call.has(branch) else { return try call.start(task.id, onBranch: nil) }
    try store.onBranch(for: task) { try call.start(task.id, onBranch: $0) }
  }
}

extension Invocation {
  fileprivate func start(_ id: RecordID, onBranch branch: String?) throws {
    try perform(ClaimTask(.id(id), options: claimOptions())) { id, transaction in
      let blockers = try transaction.detail(of: id).blockers.filter { !$0.status.isTerminal }.map(\.handle)
      if !blockers.isEmpty { console.warn("It still waits for \(blockers.joined(separator: ", ")).") }
      let place = Line(branch.map { ", on the branch " + $0 } ?? "", .dim)
      try console.print(
        json: transaction.json(ofClaimed: id),
        text: ["Started " + transaction.task(id).headline + place]
          + transaction.view.context(ofClaimOn: .id(id)).lines(width: console.terminalWidth))
    }
  }
}
