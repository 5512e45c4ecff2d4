import TransitKit

package struct RedactSecret: StoreOperation {
  package static let signature = Signature(
    "redact", "Take a secret out of the tasks, and with yes out of a shared board's history.",
    takes: [
      Parameter("text", .string), Parameter("attachment", .string), Parameter("task", .task),
      Parameter("yes", .boolean),
    ],
    effect: .changes, usesNetwork: true, tool: .unlisted())

  private let target: RedactionTarget
  private let confirm: @Sendable (_ question: String) throws -> Void

  /// `confirm` is asked before a history is rewritten, and throws to refuse.
  package init(_ target: RedactionTarget, confirm: @escaping @Sendable (_ question: String) throws -> Void) {
    (self.target, self.confirm) = (target, confirm)
  }

  package init(_ input: Input) throws {
    guard (input["text"] == nil) != (input["attachment"] == nil) else {
      throw TransitError.invalid("Give either \"text\" or \"attachment\".")
    }
    let task = try input.tasks("task").first
    self.init(
      try input.string("attachment").map { .attachment($0, of: task) } ?? .text(Secret(input.string("text") ?? ""))
    ) { question in
      guard input["yes"] != true else { return }
      throw TransitError(.preconditionFailed, "\(question) Nothing was changed. To go ahead, add \"yes\": true.")
    }
  }

  package func run(on store: TaskStore) throws -> RedactionReport {
    try store.redact(target) { plan in
      let others = plan.remote.map { ", here and on \($0). Every other clone then has to follow" } ?? ""
      try confirm(
        "That is in \(plan.files.count.counted("file")) of the board. Taking it out rewrites \(plan.rewrittenCommits.counted("commit"))\(others)."
      )
    }
  }

  package func json(of report: RedactionReport, on store: TaskStore, for fields: FieldSelection?) -> JSON {
    [
      "files": JSON(report.files), "rewrittenCommits": JSON(report.rewrittenCommits), "remote": JSON(report.remote),
      "commits": JSON(report.remainingCommits.map(\.commit)), "advice": JSON(report.hasFoundAny ? Self.advice : nil),
    ]
  }

  package static let advice = "Change the secret anyway: other clones, backups and the forge may have kept a copy."
}
