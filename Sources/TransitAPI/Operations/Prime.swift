import TransitKit

struct Prime: StoreOperation {
  static let signature = Signature(
    "prime", "Start here: how to work, your claims and what is ready.", takes: [.actor],
    effect: .reads)

  /// How to work here, in the words of the tools.
  static func guide(to workflow: Workflow) -> [String] {
    let task = workflow.handle(42)
    return [
      "Transit tracks this repository's tasks; each change is a git commit. Name a task as \"\(task)\" or 42.",
      "Pass actor, a name that no other agent has, in every call.",
      "Take work with next_task (claim, resume, lease: \"30m\"); if there is none, stop.",
      "Keep it with renew_claim. On CLAIM_LOST, stop work on it. Leave notes with add_comment. Plan with batch.",
      "A comment on a task that has an issue becomes public there, unless you pass noBridge.",
      "Write \"Fixes \(task)\" in the finishing commit, then set \(workflow.handover). Give up with release_task.",
      "Pass fields, such as [\"displayId\", \"status\"], to keep a result short.",
    ] + workflow.adviceOnGates
  }

  init(_ input: Input) {}

  func run(on store: TaskStore) throws -> Briefing { try Briefing(of: store, guide: Self.guide(to: store.workflow())) }

  func json(of briefing: Briefing, on store: TaskStore, for fields: FieldSelection?) -> JSON { briefing.json }
}

extension Workflow {
  /// Where an agent puts what it has finished.
  package var handover: TaskStatus { statuses(in: .review).first ?? first(near: .done) }

  /// A line for a guide, if there are any gates.
  package var adviceOnGates: [String] {
    statuses.allSatisfy { requirements(of: $0).isEmpty }
      ? [] : ["On GATE_FAILED, supply what it names. Force a move only if a person says so."]
  }
}
