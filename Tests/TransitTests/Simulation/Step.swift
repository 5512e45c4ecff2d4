/// One operation of a simulated user. Its choices come from its own seed, so that removing another step leaves it as it is.
struct Step: Sendable {
  enum Kind: String, CaseIterable {
    case add, edit, editAndChangeBack, comment, toggleOffline
    case sync, pull, pullRebase, takeFromBranch
    case branchOrLand, propose, mergePullRequest
    case commitCode, amend, reset, rebaseBranch
    case upgrade, plan, planAndChangeBack

    var weight: Int {
      switch self {
      case .edit: 30
      case .sync: 20
      case .editAndChangeBack: 8
      case .branchOrLand: 4
      case .propose, .mergePullRequest: 5
      case .pull, .pullRebase, .commitCode, .amend: 3
      case .add, .comment, .toggleOffline, .takeFromBranch, .reset, .rebaseBranch: 2
      case .upgrade, .plan, .planAndChangeBack: 0
      }
    }
  }

  let kind: Kind
  let user: Int
  let seed: Int

  static let userCount = 3

  static func script(seed: Int, length: Int) -> [Step] {
    var random = Seeded(seed)
    let kinds = Kind.allCases.flatMap { Array(repeating: $0, count: $0.weight) }
    return (0..<length).map { _ in
      Step(kind: random.pick(kinds), user: random.below(userCount), seed: random.below(1 << 40))
    }
  }

  /// The same with an upgrade on the way. A few edits before it, and most after it, are of planning fields.
  static func planningScript(seed: Int, length: Int) -> [Step] {
    var random = Seeded(seed + (1 << 40))
    let upgrade = length * 2 / 5
    var steps = script(seed: seed, length: length).enumerated().map { position, step in
      let plans = random.below(5) < (position < upgrade ? 1 : 4)
      let kind: Kind =
        switch step.kind {
        case _ where position < userCount: .add
        case _ where position == upgrade: .upgrade
        case .edit where plans: .plan
        case .editAndChangeBack where plans: .planAndChangeBack
        default: step.kind
        }
      return Step(kind: kind, user: step.user, seed: step.seed)
    }
    // Just before it, someone else starts or lands a branch, and edits.
    let other = (steps[upgrade].user + 1) % userCount
    for (position, kind) in [(upgrade - 2, Kind.branchOrLand), (upgrade - 1, .edit)] {
      steps[position] = Step(kind: kind, user: other, seed: steps[position].seed)
    }
    return steps
  }
}
