import Testing
import TransitKit

@testable import TransitTestSupport

/// Someone else makes an edit that we have published, so that their commit looks like a squash of ours.
@Suite struct CoincidenceTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  init() throws { clones = try TwoClones() }

  private func commitByHand(_ edit: String, message: String = "Plan the week") throws {
    try b.at(20).sh("transit edit 1 \(edit) --no-commit && git commit -qm \(message.shellWord) && git push -q")
  }

  @Test(arguments: ["transit sync --to pr", "git push -q origin main:pr"], ["true", "transit edit 1 --type bug"])
  func theirValueIsSupersededByOurNextEdit(publish: String, laterEdit: String) throws {
    try a.at(10).sh("transit edit 1 --assignee x && \(laterEdit) && \(publish)")
    let type = try a.task(1).type
    try commitByHand("--assignee x")
    try a.at(30).sh("transit edit 1 --assignee y && transit sync")
    #expect(try a.task(1).assignee == "y")
    #expect(try a.task(1).type == type)
    #expect(try a.task(1).superseded == ["assignee": ["x"]])
  }

  @Test func anEditFromBeforeWhatWeBuiltOnIsNoSquashOfOurs() throws {
    let pull = "git pull -q --no-rebase --no-edit"
    try a.at(10).sh("transit edit 1 --label x && transit sync")
    try b.at(20).sh("\(pull) && transit edit 1 --unlabel x --no-commit && git commit -qm 'Plan the week'")
    for change in ["--unlabel x", "--label x"] {
      try a.at(30).sh("transit edit 1 \(change) && transit sync")
      try b.sh(pull)
    }
    try b.at(40).sh("transit edit 1 --priority high && git push -q")
    try a.at(50).sh("transit edit 1 --unlabel x && transit sync")
    #expect(try a.task(1).labels == [])
  }

  @Test func theirLabelOutlivesOurRemovalOfOurs() throws {
    try a.at(10).sh("transit edit 1 --label x && transit sync --to pr")
    try commitByHand("--label x")
    try b.sh("transit edit 1 --label y && transit sync")
    try a.at(30).sh("transit edit 1 --unlabel x && transit sync")
    #expect(try a.task(1).labels == ["x", "y"])
    #expect(try a.task(1).superseded.isEmpty)
  }

  @Test(arguments: ["transit sync --to pr", "git push -q origin main:pr"])
  func aRequestNumberDoesNotMakeASquashOfHalfABranch(publish: String) throws {
    try a.at(10).sh("transit edit 1 --assignee x && transit edit 1 --type bug && \(publish)")
    try commitByHand("--assignee x", message: "Plan the week (#7)")
    try a.at(30).sh("transit edit 1 --assignee y && transit sync")
    #expect(try a.task(1).assignee == "y")
    #expect(try a.task(1).superseded["assignee"] == ["x"])
  }

  @Test func aForgesSquashForAnotherAuthorIsNotOurs() throws {
    try a.at(10).sh("transit edit 1 --assignee x && transit sync --to pr")
    try b.sh("transit edit 1 --assignee x --no-commit")
    try b.sh("git commit -qm 'Plan (#7)' --author 'Other <other@example.com>' && git push -q")
    try a.at(30).sh("transit edit 1 --assignee y && transit sync")
    #expect(try a.task(1).superseded == ["assignee": ["x"]])
  }

  @Test func aForgesSquashForUsNeedsNoRequestNumber() throws {
    try a.at(10).sh("transit edit 1 --assignee x && transit sync --to pr")
    try b.sh("git fetch -q && git merge -q --squash origin/pr")
    try b.sh("GIT_COMMITTER_EMAIL=forge@example.com git commit -qm Triage && git push -q")
    try a.at(30).sh("transit edit 1 --assignee y && transit sync")
    #expect(try a.task(1).superseded.isEmpty)
  }

  /// The pull request is of our own feature branch, or of a teammate's.
  @Test(arguments: ["Tester <tester@example.com>", "Other <other@example.com>"], ["forge", "other"])
  func anotherPullRequestsSquashLeavesAnOpenProposalWhole(author: String, committer: String) throws {
    try a.at(10).sh("transit edit 1 --assignee x --priority high && transit comment 1 note && transit add two")
    try a.sh("transit sync --to pr")
    try squashAnotherRequest("--assignee x", by: author, committer: committer)
    try a.store.sync()
    #expect(try a.task(1).priority == .high)
    #expect(try a.store.comments(on: .task(1)).map(\.text) == ["note"])
    #expect(try a.task(2).name == "two")
  }

  @Test func anotherPullRequestsLabelsDoNotReplaceOurs() throws {
    try a.at(10).sh("transit edit 1 --assignee x --label ours && transit sync --to pr")
    try squashAnotherRequest("--assignee x --label theirs", by: "Tester <tester@example.com>", committer: "forge")
    try a.store.sync()
    #expect(try a.task(1).labels == ["ours", "theirs"])
  }

  @Test func anotherPullRequestsValueSupersedesOurs() throws {
    try a.at(10).sh("transit edit 1 --assignee x --priority high && transit sync --to pr")
    try squashAnotherRequest("--assignee x --priority low", by: "Tester <tester@example.com>", committer: "forge")
    try a.store.sync()
    #expect(try a.task(1).superseded == ["priority": ["high"]])
  }

  private func squashAnotherRequest(_ edit: String, by author: String, committer: String) throws {
    try b.at(20).sh(
      """
      transit edit 1 \(edit) --no-commit && echo code > feature && git add feature &&
      GIT_COMMITTER_EMAIL=\(committer)@example.com git commit -qm 'Add a feature (#7)' --author \(author.shellWord) &&
      git push -q
      """)
  }

  @Test func aTakeFromABranchThatWeNeverHadHoldsNoUnpublishedEdit() throws {
    try b.at(10).sh(
      "git switch -qc side && transit edit 1 --name same && git switch -q main && transit sync --from side")
    try b.at(20).sh("transit edit 1 --name other && transit sync")
    try a.at(30).sh("transit edit 1 --name same && transit sync")
    #expect(try a.task(1).name == "same")
  }
}
