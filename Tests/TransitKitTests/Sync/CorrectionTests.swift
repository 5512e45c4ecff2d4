import Testing
import TransitKit

@testable import TransitTestSupport

/// A reviewer corrects our pull request on its branch, and it is squashed.
@Suite struct CorrectionTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  init() throws { clones = try TwoClones() }

  private func propose(with publish: String = "transit sync --to pr") throws {
    try a.at(10).sh("transit edit 1 --label x --label y && transit edit 1 --priority high && transit comment 1 note")
    try a.sh(publish)
  }

  /// Leaves no trace of the review but what the files say.
  private func reviewAndSquash(_ correction: String) throws {
    try b.at(20).sh("git fetch -q && git switch -q pr && \(correction) && git switch -q main")
    try b.sh("git merge -q --squash pr && git commit -qm Triage && git push -q origin main :pr")
  }

  @Test(
    arguments: ["--unlabel x", "--priority ''", "--priority low"],
    ["transit sync --to pr", "git push -q origin main:pr"])
  func syncFollowsTheCorrection(correction: String, publish: String) throws {
    try propose(with: publish)
    try reviewAndSquash("transit edit 1 " + correction)
    #expect(try a.store.sync().pushedCommits == 0)
    #expect(try a.head == b.head)
  }

  @Test func anEditSinceTheProposalIsKept() throws {
    try propose()
    try reviewAndSquash("transit edit 1 --unlabel x --priority ''")
    try a.at(30).sh("transit edit 1 --label z && transit sync")
    #expect(try a.task(1).labels == ["y", "z"])
    #expect(try a.task(1).priority == nil)
    #expect(try a.task(1).superseded.isEmpty)
    #expect(try a.mergeCount == "0")
  }

  @Test func theSecondProposalOnABranchIsCorrectedToo() throws {
    try a.sh("transit edit 1 --type bug && transit sync --to pr")
    try propose()
    try reviewAndSquash("transit edit 1 --priority ''")
    try a.store.sync()
    #expect(try a.head == b.head)
  }

  @Test func aSquashOfTheFirstOfTwoProposalsIsNoCorrection() throws {
    try propose()
    try a.sh("transit edit 1 --type bug && transit sync --to next")
    try reviewAndSquash("true")
    try a.store.sync()
    #expect(try a.task(1).type == .bug)
  }

  @Test func aFileThatTheSquashLacksIsKept() throws {
    try propose()
    try reviewAndSquash("git revert --no-edit HEAD")
    try a.store.sync()
    #expect(try a.store.comments(on: .task(1)).map(\.text) == ["note"])
  }
}
