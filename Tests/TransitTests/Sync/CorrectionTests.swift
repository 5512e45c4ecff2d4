import Testing
import TransitKit

/// A reviewer corrects our pull request on its branch, and it is squashed.
@Suite struct CorrectionTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  static let corrections = [
    "transit edit 1 --unlabel x", "transit edit 1 --priority ''", "transit edit 1 --priority low",
    "git revert --no-edit HEAD",
  ]

  init() throws { clones = try TwoClones() }

  private func propose(with publish: String = "transit sync --to pr") throws {
    try a.at(10).sh("transit edit 1 --label x --label y && transit edit 1 --priority high && transit comment 1 note")
    try a.sh(publish)
  }

  private func review(_ correction: String) throws {
    try b.at(20).sh("git fetch -q && git switch -q pr && \(correction) && git push -q && git switch -q main")
  }

  private func squash(with commit: String = "git commit -qm 'Triage (#1)'", deletingBranch: Bool = false) throws {
    try b.sh("git merge -q --squash pr && \(commit) && git push -q origin main \(deletingBranch ? ":pr" : "")")
  }

  @Test(arguments: corrections)
  func syncFollowsASquashThatNamesOurCommit(correction: String) throws {
    try propose()
    try review(correction)
    try squash(with: "git commit -q --no-edit", deletingBranch: true)
    #expect(try a.store.sync().pushedCommits == 0)
    #expect(try a.head == b.head)
  }

  @Test(arguments: corrections, ["transit sync --to pr", "git push -q origin main:pr"])
  func syncFollowsASquashOfAReviewThatWasFetched(correction: String, publish: String) throws {
    try propose(with: publish)
    try review(correction)
    try a.sh("git fetch -q")
    try squash(with: "git commit -qm Triage", deletingBranch: true)
    #expect(try a.store.sync().pushedCommits == 0)
    #expect(try a.head == b.head)
  }

  @Test(arguments: corrections + ["git rm -q .transit/tasks/*/two-* && git commit -qm Drop"])
  func syncFetchesTheReviewOfAProposal(correction: String) throws {
    try a.sh("transit add two && transit add three")
    try propose()
    try review(correction)
    try squash()
    #expect(try a.store.sync().pushedCommits == 0)
    #expect(try a.head == b.head)
  }

  @Test func anEditSinceTheProposalIsKept() throws {
    try propose()
    try review("transit edit 1 --unlabel x --priority ''")
    try squash()
    try a.at(30).sh("transit edit 1 --label z && transit sync")
    #expect(try a.task(1).labels == ["y", "z"])
    #expect(try a.task(1).priority == nil)
    #expect(try a.task(1).superseded.isEmpty)
    #expect(try a.mergeCount == "0")
  }

  @Test func theSecondProposalOnABranchIsCorrectedToo() throws {
    try a.sh("transit edit 1 --type bug && transit sync --to pr")
    try propose()
    try review("transit edit 1 --priority ''")
    try squash()
    try a.store.sync()
    #expect(try a.head == b.head)
  }

  @Test func aSquashOfTheFirstOfTwoProposalsIsNoCorrection() throws {
    try propose()
    try a.sh("transit edit 1 --type bug && transit sync --to next")
    try review("true")
    try squash()
    try a.store.sync()
    #expect(try a.task(1).type == .bug)
  }

  @Test func aReviewThatSyncFetchedOutlivesItsBranch() throws {
    try propose()
    try review("transit edit 1 --priority ''")
    try b.sh("transit add two && transit sync")
    try a.sh("transit sync --to next")
    try squash(deletingBranch: true)
    try a.store.sync()
    #expect(try a.task(1).priority == nil)
  }

  @Test(arguments: corrections)
  func withoutProofOurEditsAreKept(correction: String) throws {
    try propose()
    try review(correction)
    try squash(with: "GIT_COMMITTER_EMAIL=forge@example.com git commit -qm 'Triage (#1)'", deletingBranch: true)
    try a.store.sync()
    let task = try a.task(1)
    let priorities = [task.priority?.rawValue] + task.superseded["priority", default: []]
    #expect(task.labels == ["x", "y"])
    #expect(priorities.contains("high"))
    #expect(try a.store.comments(on: .task(1)).count == 1)
  }
}
