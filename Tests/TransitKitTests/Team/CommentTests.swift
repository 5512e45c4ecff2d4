import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// Editing and deleting comments, and merging duplicates.
@Suite struct CommentTests {
  @Test func anEditShowsAsOne() throws {
    let a = try Sandbox().started(tasks: "one")
    try a.sh("transit comment 1 frist")
    #expect(try a.json("show 1")["comments"].array?.first?["editDate"] == .null)
    try a.sh("transit comment 1 --edit \(a.firstCommentID(on: 1).prefix(8)) first")
    #expect(try a.notes(on: 1) == ["first"])
    #expect(try a.sh("transit show 1").contains("edited"))
    #expect(try a.json("comment 1 --edit 12345678 x")["error"] == "COMMENT_NOT_FOUND")
    try a.sh("transit undo")
    #expect(try a.notes(on: 1) == ["frist"])
  }

  @Test(arguments: KindOfStore.allCases) func noMergeBringsADeletedCommentBack(kind: KindOfStore) throws {
    let team = try Colleagues(kind)
    try team.ann.sh("transit comment 1 mistaken")
    try team.exchange()
    let id = try team.ann.firstCommentID(on: 1)
    try team.ann.sh("transit comment 1 --delete \(id)")
    try team.bob.at(9).sh("transit comment 1 --edit \(id) 'mistaken, and edited later'")
    try team.exchange()
    for clone in [team.ann, team.bob] {
      #expect(try clone.notes(on: 1) == [])
      #expect(try clone.json("search mistaken") == [])
      try clone.sh("transit check")
    }
  }

  @Test func undoingADeletionGivesTheTextBack() throws {
    let a = try Sandbox().started(tasks: "one")
    try a.sh("transit comment 1 kept")
    try a.sh("transit comment 1 --delete \(a.firstCommentID(on: 1)) && transit undo")
    #expect(try a.notes(on: 1) == ["kept"])
  }

  @Test func aDuplicateGivesAllThatItHas() throws {
    let team = try Colleagues()
    let a = team.ann
    try a.sh(
      """
      transit add step --parent 2 && transit edit 3 --blocked-by 2 && transit edit 2 --label ui && transit comment 2 early
      echo log > ../a.txt && transit attach 2 ../a.txt
      """)
    try team.exchange()
    try a.sh("transit merge 2 --into 1")
    try team.bob.sh("transit comment 2 late")
    try team.exchange()
    let (original, duplicate) = (try a.task(1), try a.task(2))
    #expect(duplicate.status == .abandoned && duplicate.labels == [] && duplicate.attachments == [])
    #expect(original.labels == ["ui"] && original.attachments.map(\.name) == ["a.txt"])
    #expect(try a.task(4).parentID == original.id && a.task(3).blockedBy == [original.id])
    #expect(try a.notes(on: 1) == ["early", "late"])
    #expect(try a.json("merge 1 --into 1")["error"] == "INVALID_INPUT")
    #expect(try a.json("merge 3 --into 2")["error"] == "PRECONDITION_FAILED")
  }

  @Test func aParentCanBeMergedIntoItsSubtask() throws {
    let a = try Sandbox().started(tasks: "one", "two", "three")
    try a.sh("transit edit 2 3 --parent 1 && transit merge 1 --into 2 && transit check")
    #expect(try a.task(2).parentID == nil && a.task(3).parentID == a.task(2).id)
  }
}
