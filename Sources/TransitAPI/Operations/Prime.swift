import TransitKit

struct Prime: StoreOperation {
  static let signature = Signature(
    "prime", "Start here: how to work, your claims and what is ready.", takes: [.actor],
    effect: .reads)

  /// How to work here, in the words of the tools.
  static func guide(to workflow: Workflow, opening: [String]? = nil) -> [String] {
    let task = workflow.handle(42)
    let usual = [
      "Pass actor, a name that no other agent has, in every call.",
      "Take work with next_task (claim, resume, lease: \"30m\"); if there is none, stop.",
    ]
    return ["Transit tracks this repository's tasks; each change is a git commit. Name a task as \"\(task)\" or 42."]
      + (opening ?? usual) + [
        workflow.adviceOnReadiness,
        "Keep it with renew_claim. On CLAIM_LOST, stop work on it. Leave notes with add_comment. Plan with batch.",
        "A comment on a task that has an issue becomes public there, unless you pass noBridge.",
        "Write \"Fixes \(task)\" in the finishing commit, then set \(workflow.handover). If you fail, release_task with failed and why. If a person must decide, ask.",
        "Pass fields, such as [\"displayId\", \"status\"], to keep a result short.",
      ] + workflow.adviceOnGates
  }

  init(_ input: Input) {}

  func run(on store: TaskStore) throws -> Briefing {
    let lead = store.options.taskOfRun.map {
      ["\($0) is claimed for you. Work only on it, claim nothing, and pass no actor."]
    }
    return try Briefing(of: store, guide: Self.guide(to: store.workflow(), opening: lead))
  }

  func json(of briefing: Briefing, on store: TaskStore, for fields: FieldSelection?) -> JSON { briefing.json }
}

extension Workflow {
  /// How a task comes to be offered, for a guide.
  package var adviceOnReadiness: String {
    "A task is offered once it is \(first(near: .ready)), unassigned and unblocked. New ones start as \(start)."
  }

  private var needsProof: Bool { statuses.contains { requirements(of: $0).contains("verified") } }

  /// A line for a guide, if there are any gates.
  package var adviceOnGates: [String] {
    statuses.allSatisfy { requirements(of: $0).isEmpty }
      ? []
      : [
        "On GATE_FAILED, supply what it names. Force a move only if a person says so.\(needsProof ? " To verify a task, run its tests as: transit verify TASK -- COMMAND" : "")"
      ]
  }
}
