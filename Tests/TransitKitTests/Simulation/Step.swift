@testable import TransitTestSupport

/// One operation of a simulated user. Its choices come from its own seed, so that removing another step leaves it as it is.
struct Step: Sendable {
  enum Kind: String, CaseIterable {
    case add, edit, editAndChangeBack, comment, toggleOffline, toggleDriver
    case sync, pull, pullRebase, cherryPick, takeFromBranch
    case branchOrLand, propose, mergePullRequest
    case commitCode, amend, reset, rebaseBranch
    case plan, planAndChangeBack, changeWorkflow

    var weight: Int {
      switch self {
      case .edit: 30
      case .sync: 15
      case .editAndChangeBack: 8
      case .branchOrLand: 4
      case .propose, .mergePullRequest, .pull, .pullRebase: 5
      case .cherryPick, .toggleDriver, .commitCode, .amend: 3
      case .add, .comment, .toggleOffline, .takeFromBranch, .reset, .rebaseBranch: 2
      case .plan, .planAndChangeBack, .changeWorkflow: 0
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

  /// The same, where two users change the workflow around the middle, each without knowing of the other.
  static func scriptWithChangeOfWorkflow(seed: Int, length: Int) -> [Step] {
    var steps = script(seed: seed, length: length)
    for user in 0..<2 { steps[length / 2 + 5 * user] = Step(kind: .changeWorkflow, user: user, seed: seed) }
    return steps
  }

  /// The same, but most edits are of planning fields.
  static func planningScript(seed: Int, length: Int) -> [Step] {
    script(seed: seed, length: length).map { step in
      let planning: [Kind: Kind] = step.seed % 5 == 0 ? [:] : [.edit: .plan, .editAndChangeBack: .planAndChangeBack]
      return Step(kind: planning[step.kind] ?? step.kind, user: step.user, seed: step.seed)
    }
  }
}
