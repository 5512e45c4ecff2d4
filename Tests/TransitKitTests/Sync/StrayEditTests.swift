import Testing
import TransitKit

@testable import TransitTestSupport

/// With no driver, git takes a new task's file for a rename of one that is gone, and merges an edit into it.
@Suite struct StrayEditTests {
  let clones: TwoClones
  var a: Clone { clones.a }

  init() throws { clones = try TwoClones() }

  /// The branch `edit` edits T-1, and `swap` has T-2 in its place.
  private func diverge(by edit: String, new details: String = "") throws {
    try a.sh("git branch swap && git switch -qc edit && transit edit 1 \(edit) && git switch -q swap")
    try a.sh("git rm -q \(a.file(of: .task(1))) && git commit -qm Remove && transit add two \(details)")
  }

  @Test(arguments: [
    "git merge -q --no-edit edit", "git merge -q --squash edit", "git cherry-pick edit", "git rebase -q swap edit",
    "git switch -q edit && git merge -q --squash swap", "git switch -q edit && git merge -q --no-edit swap",
  ])
  func eachTaskKeepsItsOwnValues(command: String) throws {
    try diverge(by: "--type bug --label x --meta k=v -d text")
    #expect(try a.merge(with: command, hasDriver: false) == 1)
    #expect(try a.tasks.map(\.type) == [.bug, .feature])
    #expect(try a.tasks.map(\.labels) == [["x"], []])
    #expect(try [a.task(1).metadata, a.task(2).metadata] == [["k": "v"], [:]])
    #expect(try [a.task(1).description, a.task(2).description] == ["text", nil])
    #expect(try a.json("check")["ok"] == true)
  }

  @Test func aTaskThatASquashBringsBackKeepsItsFileName() throws {
    let path = try a.file(of: .task(1))
    try diverge(by: "--name other")
    try a.merge(with: "git merge -q --squash edit", hasDriver: true)
    #expect(try a.file(of: .task(1)) == path)
  }

  @Test func noAnswerHasTheWrongValueMeanwhile() throws {
    try diverge(by: "--type bug")
    try a.sh("git config --remove-section merge.transit-3 && git merge -q --no-edit edit")
    #expect(try a.read(a.sh("git ls-files .transit/tasks").trimmed).contains("\"bug\""))
    let answer = try a.json("show 2")
    #expect(answer["error"] == "DAMAGED_FILE")
    #expect(answer["hint"].string?.contains("transit resolve") == true)
    #expect(try a.json("check")["ok"] == false)
  }

  @Test func aLineOfTheOtherTextIsTakenOutAgain() throws {
    let lines = ["a", "b", "c", "d", "e"]
    func text(_ first: String, _ third: String) -> String {
      "-d " + ([first] + lines.prefix(2) + [third] + lines).joined(separator: "\n").shellWord
    }
    try a.sh("git rm -q \(a.file(of: .task(1))) && git commit -qm Clear && transit add old \(text("old", "x"))")
    try a.sh("git branch swap && git switch -qc edit && transit edit 2 \(text("old", "edited")) && git switch -q swap")
    try a.sh("git rm -q \(a.file(of: .task(2))) && git commit -qm Remove && transit add new \(text("new", "x"))")
    try a.merge(with: "git switch -q edit && git merge -q --squash swap", hasDriver: false)
    #expect(try a.task(2).description?.lines.prefix(4) == ["old", "a", "b", "edited"])
    #expect(try a.task(3).description?.lines.prefix(4) == ["new", "a", "b", "x"])
  }

  @Test func aFileThatWasCopiedByHandKeepsItsValues() throws {
    try a.sh("transit edit 1 --type bug")
    let copy = try a.read(a.file(of: .task(1))).replacing("\"displayId\": 1", with: "\"displayId\": null")
      .replacing(a.task(1).id.description, with: "3fa85f64-5717-4562-b3fc-2c963f66afa6")
    try a.write(".transit/tasks/3f/copy-3fa85f64.json", copy)
    try a.sh("transit resolve")
    #expect(try a.tasks.map(\.type) == [.bug, .bug])
  }
}
