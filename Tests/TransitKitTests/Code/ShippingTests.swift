import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// Where a task's fix went: its pull requests, its releases and its revert.
@Suite struct ShippingTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: CodeLayout.allCases) func aFixShipsInTheFirstTagOfEachLine(layout: CodeLayout) throws {
    let a = try sandbox.codeBase(layout)
    try a.sh(
      "git tag v1.0 && git branch one && git branch two && work a.c x 'Fixes T-1' && git tag -l && transit show 1")
    #expect(try a.json("show 1")["releases"] == [])
    try a.sh("work b.c x Other && git tag -am Late v2.1 && git tag -am Early v2.0 HEAD~ && git tag latest HEAD~")
    #expect(try a.json("show 1")["releases"] == ["v2.0"])
    try a.sh(
      "git switch -qc t-2-two && work c.c x Plain && git switch -q main && git merge -q --no-ff --no-edit - && git tag v2.2"
    )
    try a.sh(
      "git switch -q one && work one.c x Line && git cherry-pick v2.0 && git tag v1.1 && git cherry-pick t-2-two && git tag v1.2"
    )
    try a.sh(
      "git switch -q two && work two.c x Line && git cherry-pick -x t-2-two && git commit -q --amend -m \"Backport\n\n$(git log -1 --format=%b)\" && git tag v0.9"
    )
    try a.sh("git switch -q main && transit done 1 && git pack-refs --all")
    #expect(
      try [1, 2, 3].map { try a.json("show \($0)")["releases"].array?.compactMap(\.string).sorted() } == [
        ["v1.1", "v2.0"], ["v0.9", "v1.2", "v2.2"], [],
      ])
    #expect(
      try ["v2.0", "latest", "v1.2", "v2.1"].map { try a.json("list released:" + $0).numbers } == [[1], [1], [2], []])
    #expect(
      try a.json("list released:v3")["error"] == "INVALID_INPUT" && a.sh("transit show 1").contains("Released in"))
    try a.sh("git tag -d v2.0 latest")
    #expect(try a.json("show 1")["releases"].array?.compactMap(\.string).sorted() == ["v1.1", "v2.1"])
  }

  @Test(arguments: [
    ("git@github.com:Org/App.git", "Merge pull request #12 from ann/login", "https://github.com/Org/App/pull/12"),
    ("https://ann:secret@github.com/Org/App", "Keep the query (#12)", "https://github.com/Org/App/pull/12"),
    (
      "ssh://git@lab.example:2222/a/b/c.git", "Merge branch 'login' into 'main'\n\nSee merge request a/b/c!12",
      "https://lab.example/a/b/c/-/merge_requests/12"
    ),
    (
      "http://tea.example:3000/o/r.git", "Merge pull request 'Keep (#3) it' (#12) from login into main",
      "http://tea.example:3000/o/r/pulls/12"
    ),
    (
      "git@tea.example:o/r", "Keep it (#12)\n\nReviewed-on: https://elsewhere.example/o/r/pulls/12",
      "https://tea.example/o/r/pulls/12"
    ),
    ("../remote.git", "Keep it (#12)", "#12"),
  ]) func aPullRequestIsALink(remote: String, message: String, link: String) throws {
    let a = try sandbox.codeBase(.beside)
    try a.sh("git switch -qc login && work a.c x 'Fixes T-1' && git switch -q main && transit show 1")
    let merge =
      message.hasPrefix("Merge") ? "git merge -q --no-ff login" : "git merge -q --squash login && git commit -q"
    try a.sh(
      "\(merge) -m \(message.singleQuoted)\(message.hasPrefix("Merge") ? "" : " -m 'Fixes T-1'") && transit show 1 && git remote set-url origin \(remote)"
    )
    #expect(try a.json("show 1")["pullRequests"] == [.string(link)] && a.json("show 2")["pullRequests"] == [])
  }

  @Test(arguments: CodeLayout.allCases) func aRevertedFixSaysSoAndClosesNothing(layout: CodeLayout) throws {
    let a = try sandbox.codeBase(layout)
    try a.sh("work a.c x 'Fixes T-1' && git revert --no-edit HEAD && git tag v1 && git branch first")
    try a.sh(
      "git switch -qc b && work b.c x 'Fixes T-2' && git switch -q main && git merge -q --no-ff b -m 'Merge pull request #2 from a/b' -m 'Fixes T-2' && git revert --no-edit -m1 HEAD"
    )
    try a.sh(
      "work c.c x 'Third (#3)\n\nFixes T-3' && git rm -q c.c && git commit -qm 'Revert \"Third\" (#4)' -m 'Reverts a/r#3' && git push -q"
    )
    #expect(
      try (1...3).map { try a.json("show \($0)")["reverted"] } == [true, true, true]
        && a.json("show 1")["releases"] == [])
    #expect(try a.sh("transit show 1").contains("was reverted") && a.json("done --merged") == [])
    try a.sh("git revert --no-edit first && work b.c again 'Fixes T-2' && git tag v2 && git push -q")
    #expect(
      try (1...3).map { try a.json("show \($0)")["reverted"] } == [false, false, true]
        && a.json("done --merged").numbers == [1, 2])
    #expect(try a.json("show 1")["releases"] == ["v2"] && a.json("show 2")["releases"] == ["v2"])
  }

  @Test func aRevertIsKnownInEachOfItsForms() throws {
    let a = try sandbox.codeBase(.shared)
    try a.sh(
      "work a.c x 'Fixes T-1' && git revert --no-commit HEAD && git commit -qm Back -m \"This reverts commit $(git log -1 --format=reference).\""
    )
    try a.sh(
      "git switch -qc t-2-x && work b.c x Plain && git switch -q main && git merge -q --no-ff - -m 'Merge pull request #5 from o/t-2-x'"
    )
    try a.sh("git switch -qc revert-5-t-2-x && git revert -m1 --no-edit main && git switch -q main")
    try a.sh("git merge -q --no-ff - -m 'Merge pull request #6 from o/revert-5-t-2-x' && git tag v1 && git push -q")
    for number in [1, 2] {
      #expect(try a.json("show \(number) --fields reverted,releases") == ["reverted": true, "releases": []])
    }
    #expect(try a.json("done --merged") == [])
  }

  @Test func neitherAnExperimentNorAPassingMentionIsARelease() throws {
    let a = try sandbox.codeBase(.shared)
    try a.sh("work a.c x 'Build T-1' && git tag v1 && work b.c x 'T-2, after T-1' && git tag v2")
    try a.sh("git switch -qc try && work c.c x 'T-1, another way' && git tag backup && git switch -q main")
    #expect(try [1, 2].map { try a.json("show \($0)")["releases"] } == [["v1"], ["v2"]])
  }

  @Test func aRevertOutlastsARebase() throws {
    let a = try sandbox.codeBase(.shared)
    try a.sh("git switch -qc b && work a.c x 'Fixes T-1' && git revert --no-edit HEAD && transit show 1")
    try a.sh(
      "git switch -q main && work m.c x Main && git rebase -q main b && git switch -q main && git merge -q b && git push -q"
    )
    let task = try a.json("show 1")
    #expect(try task["reverted"] == true && a.json("done --merged") == [])
    #expect(try task["commits"].array?.compactMap { $0["commit"].string } == a.sh("git rev-list -2 HEAD").lines)
  }
}
