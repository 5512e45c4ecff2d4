import TransitKit

struct Prime: StoreOperation {
  static let signature = Signature(
    "prime", "Start here: how to work, your claims and what is ready.", takes: [.actor],
    effect: .reads)

  /// How to work here, in the words of the tools.
  static let guide = [
    "Transit tracks this repository's tasks; each change is a git commit. Name a task as \"T-42\" or 42.",
    "Pass actor, a name that no other agent has, in every call.",
    "Take work with next_task (claim, resume, lease: \"30m\"); if there is none, stop.",
    "Keep it with renew_claim. On CLAIM_LOST, stop work on it. Leave notes with add_comment. Plan with batch.",
    "A comment on a task that has an issue becomes public there, unless you pass noBridge.",
    "Write \"Fixes T-42\" in the finishing commit, then set ready-for-review. Give up with release_task.",
    "Pass fields, such as [\"displayId\", \"status\"], to keep a result short.",
  ]

  init(_ input: Input) {}

  func run(on store: TaskStore) throws -> Briefing { try Briefing(of: store, guide: Self.guide) }

  func json(of briefing: Briefing, on store: TaskStore, for fields: FieldSelection?) -> JSON { briefing.json }
}
