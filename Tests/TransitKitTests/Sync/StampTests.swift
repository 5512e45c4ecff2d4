import Testing
import TransitKit

@testable import TransitTestSupport

/// Two clones edit one record, and the result is the same whoever merges.
@Suite struct StampTests {
  let clones: TwoClones
  var a: Clone { clones.a }
  var b: Clone { clones.b }

  init() throws { clones = try TwoClones() }

  private func share(_ script: String) throws { try a.at(5).sh(script + " && transit sync && cd ../b && transit sync") }

  @Test(arguments: Merging.ways) func aValueThatIsSetClearedAndSetAgainStays(way: Merging) throws {
    try a.at(10).sh("transit edit 1 --priority high && transit sync")
    for (time, value) in [(20, "high"), (30, "''"), (40, "high")] {
      try b.at(time).sh("transit edit 1 --priority \(value)")
    }
    try b.bringInRemote(by: way)
    #expect(try b.task(1).priority == .high)
    #expect(try b.json("show 1")["superseded"] == [:])
  }

  @Test(arguments: Merging.ways) func theLatestOfTwoWritesOfOneValueCounts(way: Merging) throws {
    let c = try clones.sandbox.clone("c")
    try a.at(10).sh("transit edit 1 --priority high && transit sync")
    try b.at(20).sh("transit edit 1 --priority low")
    try c.at(30).sh("transit edit 1 --priority high && transit sync")
    try b.bringInRemote(by: way)
    #expect(try b.task(1).priority == .high)
    #expect(try b.task(1).superseded == ["priority": ["low"]])
  }

  @Test(arguments: Merging.ways) func aClearingThatLostShowsAsNull(way: Merging) throws {
    try share("transit edit 1 --priority low")
    try b.at(10).sh("transit edit 1 --priority ''")
    try a.at(20).sh("transit edit 1 --priority high && transit sync")
    try b.bringInRemote(by: way)
    #expect(try b.task(1).priority == .high)
    #expect(try b.json("show 1")["superseded"] == ["priority": [.null]])
    #expect(try b.sh("transit show 1").contains("(cleared)"))
    #expect(try b.json("edit 1 --priority high")["superseded"] == [:])
  }

  @Test(arguments: Merging.ways) func twoItemsAddedToNoDescriptionBothStay(way: Merging) throws {
    try a.at(10).sh("transit edit 1 --item first && transit sync")
    try b.at(20).sh("transit edit 1 --item second")
    try b.bringInRemote(by: way)
    #expect(try b.task(1).checklist.map(\.text) == ["first", "second"])
    #expect(try b.task(1).superseded == [:])
  }

  @Test(arguments: Merging.ways) func aSlowClockDoesNotLoseToWhatItReplaced(way: Merging) throws {
    let c = try clones.sandbox.clone("c")
    try b.at(50).sh("transit edit 1 --assignee unseen")
    try a.at(100).sh("transit edit 1 --assignee first && transit sync")
    try c.at(10).sh("transit sync && transit edit 1 --assignee second && transit sync")
    try b.bringInRemote(by: way)
    #expect(try b.task(1).assignee == "second")
    #expect(try b.task(1).superseded == ["assignee": ["unseen"]])
  }

  @Test(arguments: Merging.ways) func aRemovalTakesOnlyTheAdditionsThatItSaw(way: Merging) throws {
    try share("transit edit 1 --label x --label y")
    try a.at(10).sh("transit edit 1 --unlabel x && transit edit 1 --label x && transit sync")
    try b.at(20).sh("transit edit 1 --unlabel x --unlabel y")
    try b.bringInRemote(by: way)
    #expect(try b.task(1).labels == ["x"])
  }

  @Test(arguments: Merging.ways) func aHandEditIsAWriteThatSawTheStamp(way: Merging) throws {
    try share("transit edit 1 --assignee first")
    try a.at(10).sh("transit edit 1 --assignee early && transit sync")
    try b.replace("\"first\"", with: "\"by hand\"", in: b.file(of: .task(1)))
    try b.at(20).sh("transit commit")
    try b.bringInRemote(by: way)
    #expect(try b.task(1).assignee == "by hand")
    #expect(try b.task(1).superseded == ["assignee": ["early"]])
  }

  @Test(arguments: Merging.ways) func projectsMilestonesAndViewsMergeAsTasksDo(way: Merging) throws {
    func edits(_ word: String) -> String {
      "transit project edit Web -d \(word) && transit milestone edit v1 -d \(word) && transit view save mine label:\(word)"
    }
    try share(
      "transit milestone add v1 -d start && transit project edit Web -d start && transit view save mine label:start")
    try a.at(10).sh(edits("early") + " && transit sync")
    try b.at(20).sh(edits("other") + " && " + edits("start"))
    try b.bringInRemote(by: way)
    for record in [try #require(try b.json("project list").array?.first), try b.json("milestone show v1")] {
      #expect(record["description"] == "start")
      #expect(record["superseded"] == ["description": ["early"]])
    }
    let view = try #require(try b.json("view list").array?.first)
    #expect(view["query"] == "label:start")
    #expect(view["superseded"] == ["query": ["label:early"]])
  }

  @Test func editsOfDifferentFieldsMergeWithNoDriver() throws {
    try share("transit add two && transit milestone add v1 && transit edit 1 --meta a=1 --meta m=1 --meta z=1")
    let edits = [
      "edit 1 --name new", "move 1 spec", "edit 1 --type bug", "edit 1 --priority low", "edit 1 --assignee x",
      "edit 1 --label x", "edit 1 --blocked-by 2", "edit 1 -d text", "edit 1 --meta a=2", "edit 1 --meta z=2",
      "edit 1 --milestone v1", "edit 1 --due 2031-01-01", "edit 1 --defer 2030-06-01", "link 1 duplicates 2",
      "rank 1 --top",
    ]
    for (index, edit) in edits.enumerated() { try a.sh("git switch -qc edit\(index) main && transit \(edit)") }
    try a.sh("git switch -q main")
    for index in edits.indices {
      #expect(try a.merge(with: "git merge -q --no-edit edit\(index)", hasDriver: false) == 0, "\(edits[index])")
    }
    #expect(try a.task(1).metadata == ["a": "2", "m": "1", "z": "2"])
    #expect(try a.json("check")["ok"] == true)
  }

  @Test(arguments: ["--priority low", "--label x", "--assignee x", "--due 2031-01-01"])
  func aDiffHasOneMoreLineForAChangedField(edit: String) throws {
    try a.sh("transit edit 1 " + edit)
    #expect(try a.sh("git diff --numstat HEAD~").hasPrefix("2\t1\t"))
  }

  /// Formats 1 and 2 allow only strings there, so their drivers leave the file to git's merge of lines.
  @Test func aStampedTaskFromBeforeIsNoRecordToAnEarlierRelease() throws {
    let (path, id) = (try a.file(of: .task(1)), try a.task(1).id.description)
    try a.replace(id, with: id.prefix(28) + "0badcafe", in: path)
    try a.sh("git commit -qam 'As an earlier release made it' && git branch other && transit edit 1 --priority low")
    #expect(try JSON(parsing: a.read(path).bytes)["superseded"] == ["@format": 3])
    #expect(try a.json("show 1")["superseded"] == [:])
    try a.sh("git switch -q other && transit edit 1 --type bug")
    #expect(try a.merge(with: "git merge -q --no-edit main", hasDriver: false) == 0)
    #expect(try a.json("check")["ok"] == true)
  }

  @Test func noAnswerShowsAStamp() throws {
    try a.at(10).sh("transit edit 1 --priority low --label x --meta k=a && transit sync")
    try b.at(20).sh("transit edit 1 --priority high --meta k=b && transit sync")
    #expect(try b.read(b.file(of: .task(1))).contains("@rivals"))
    for command in ["show 1", "list", "log", "log 1", "diff HEAD~2", "export --format csv"] {
      let answer = try b.sh("transit \(command) && transit \(command) --json")
      #expect(!answer.contains("stamp") && !answer.contains("rivals"), "\(command)")
    }
  }

  @Test func anExportImportsToTheSameFiles() throws {
    try share("transit edit 1 --assignee x --label gone && transit milestone add v1")
    try a.at(10).sh("transit edit 1 --priority low --assignee '' --unlabel gone --meta k=a && transit sync")
    try b.at(20).sh("transit edit 1 --priority high --assignee y --meta k=b && transit project edit Web -d new")
    try b.sh("transit milestone edit v1 -d new && transit sync")
    let copy = try clones.sandbox.folder("copy")
    try copy.sh("transit init && transit import -", input: b.sh("transit export --format json"))
    #expect(try copy.sh("git rev-parse HEAD:.transit") == b.sh("git rev-parse HEAD:.transit"))
  }

  @Test(arguments: [false, true]) func anImportThatChangesATaskIsAWrite(isImportedByBoth: Bool) throws {
    try share("transit edit 1 --priority low")
    let sheet = try a.sh("transit export --format csv").replacing(",low,", with: ",high,")
    if isImportedByBoth { try a.at(8).sh("transit import -", input: sheet) }
    try a.at(10).sh("transit edit 1 --priority medium && transit sync")
    try b.at(20).sh("transit import - && transit sync", input: sheet)
    #expect(try b.task(1).priority == .high)
    #expect(try b.task(1).superseded == ["priority": ["medium"]])
  }

  @Test(arguments: ["x@stamp", "x@rivals"]) func aMetadataKeyCannotPassForAStamp(key: String) throws {
    #expect(try a.json("edit 1 --meta x=1 --meta \(key)=2")["error"] == "INVALID_INPUT")
  }

  @Test func aRevertByGitTakesAnEditBack() throws {
    try a.sh("transit edit 1 --priority low --label x && transit edit 1 --type bug && git revert --no-edit HEAD~")
    #expect(try a.task(1).priority == nil)
    #expect(try a.task(1).labels == [])
    #expect(try a.task(1).type == .bug)
  }

  @Test func aCherryPickOfATaskThatTheBranchLacksEditsNoOther() throws {
    try a.sh("git switch -qc side && transit add two && transit edit 2 --priority low")
    try a.sh("git switch -q main && transit add three")
    #expect(try a.merge(with: "git cherry-pick side", hasDriver: true) == 1)
    #expect(try a.tasks.map(\.priority) == [nil, .low, nil])
  }
}
