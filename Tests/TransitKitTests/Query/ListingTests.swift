import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct ListingTests {
  let a: Clone

  init() throws {
    a = try Sandbox().published()
    try a.sh(
      "transit add login -t bug --label UI --assignee @me && transit add 'port to C++' --label api --label UI -s spec")
    try a.sh("transit add 'cache, as in T-12' -s done --assignee ann && transit add 'C# and c'")
  }

  @Test(arguments: [
    ("list -status:idea", [2]), ("list '-type:bug label:ui'", [2]), ("list -@me -label:api", [4]), ("list --mine", [1]),
    ("list --assignee @me", [1]), ("list @me --as ann --all", [3]), ("list status:done OR type:bug", [1, 3]),
    ("ls label:ui -t bug", [1]),
    ("list T-2", [2]), ("list --at HEAD~3 login", [1]), ("list --at HEAD~3 port", []), ("search T-1", [1]),
    ("search T-12", [3]),
    ("search c++", [2]), ("search 'c#'", [4]), ("search T-2 port", [2]), ("search T-2 login", []), ("ready", []),
  ])
  func aCommandFindsItsTasks(command: String, expected: [Int]) throws {
    #expect(try JSON(parsing: a.sh("transit --json " + command).bytes).numbers.sorted() == expected)
  }

  @Test func aNameThatTheShellUnquotedStaysOneValue() throws {
    try a.sh("transit edit 2 --label 'good first'")
    #expect(try a.numbers(#"list -label:"good first""#).sorted() == [1, 4])
    #expect(try a.numbers("list 'label:ui login'") == [1])
  }

  @Test func anArchivedProjectIsListedWhenNamed() throws {
    try a.sh("transit project add Old -d x && transit add relic -p Old && transit project archive Old")
    #expect(try a.numbers("list relic") == [])
    #expect(try a.numbers("list relic project:old") == [5])
  }

  @Test func aMistypedNegatedKeyIsNoOption() throws {
    #expect(try a.json("list -stauts:idea")["hint"].string?.contains(#"Did you mean "status"?"#) == true)
  }

  @Test(arguments: [
    ("list --label ui", "differs only in case"), ("list --label ui,api", "--label ui --label api"),
    ("edit 1 --label ui,api", "is one label"), ("edit 1 -d - </dev/null", "Standard input was empty"),
    ("list -s done --ready", "contradict"), ("list -s done --overdue", "contradict"),
    ("list status:idea status:spec", "contradict"),
    ("list -s spec is:ended", "contradict"), ("list has:due no:due", "contradict"),
    ("list type:bug type:chore", "contradict"),
  ])
  func aLikelyMistakeGetsAWarning(command: String, words: String) throws {
    #expect(try a.warnings(command).contains(words))
  }

  @Test(arguments: [
    "list label:ui label:api", "list -type:bug -type:chore", "list --label UI", "list status:done,spec is:active",
  ])
  func aSoundQueryGetsNone(command: String) throws { #expect(try a.warnings(command) == "") }

  @Test func quietPrintsNumbersAndGroupsHaveCounts() throws {
    #expect(try a.sh("transit list -q --sort number") == "T-1\nT-2\nT-4")
    let groups = try #require(a.json("list --group label").array)
    #expect(groups.map { $0["group"] } == ["api", "UI", .null])
    #expect(groups.map { $0["count"] } == [1, 2, 1])
    #expect(try a.sh("transit list --group status").lines.filter { $0.hasSuffix(")") } == ["idea (2)", "spec (1)"])
  }

  @Test func agentsShareTheLanguage() throws {
    #expect(try a.json("intent query-tasks", input: #"{"query": "has:assignee"}"#).numbers == [1])
    let call =
      #"{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "query_tasks", "arguments": {"query": "is:ended"}}}"#
    #expect(try a.json("mcp", input: call)["result"]["structuredContent"]["tasks"].numbers == [3])
  }

  @Test func aViewIsTheTeams() throws {
    try a.sh("transit view save 'My work' assignee:me && transit view save other -view:'\"my work\"' && transit sync")
    let b = try a.sandbox.clone("b")
    #expect(try b.numbers("list 'view:\"my work\"' --all --as ann") == [3])
    #expect(try b.numbers("list view:other").sorted() == [2, 4])
    #expect(try b.warnings("view remove 'MY WORK'").contains("refers to"))
    #expect(try b.json("view list").array?.map { $0["name"] } == ["other"])
    try b.sh("transit undo && transit check")
    #expect(try b.store.views().count == 2)
  }

  @Test(arguments: ["transit sync", "git config --remove-section merge.transit-2 && git pull -q --no-rebase --no-edit"])
  func twoSavesOfOneViewMergeToTheLater(merge: String) throws {
    try a.sh("transit view save work type:bug && transit sync")
    try a.sandbox.clone("b").at(20).sh("transit view save work type:chore && transit sync")
    try a.at(10).sh("transit view save work type:feature && " + merge)
    #expect(try a.store.views().map(\.query) == ["type:chore"])
  }

  @Test(arguments: [
    ("work view:work", "refers to itself"), ("work view:none", "There is no view"),
    ("work project:nope", "There is no project"),
    ("work ''", "empty"), ("work 'due:<soon'", "is not a day"),
  ])
  func aBrokenViewIsNotSaved(arguments: String, words: String) throws {
    #expect(try a.json("view save " + arguments)["hint"].string?.contains(words) == true)
    #expect(try a.store.views() == [])
  }

  @Test func viewsGoToASharedBoardAndBack() throws {
    try a.sh("transit view save one type:bug && transit sync && transit share && git push -q")
    try a.quiet.sh("transit view save two type:chore --wait && transit unshare")
    #expect(try a.store.views().map(\.name) == ["one", "two"])
  }
}
