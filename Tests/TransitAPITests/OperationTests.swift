import Testing
import TransitKit

@testable import TransitAPI
@testable import TransitTestSupport

/// Whatever is an operation can be asked for in every way.
@Suite struct OperationTests {
  let a: Clone

  init() throws {
    a = try Sandbox().repository()
    try a.addTasks(4)
  }

  private func intent(_ name: String, _ input: JSON = [:]) throws -> JSON {
    try a.json("intent " + name, input: input.compactText)
  }

  private func tool(_ name: String, _ input: JSON = [:]) throws -> JSON {
    let call: JSON = [
      "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": ["name": JSON(name), "arguments": input],
    ]
    return try JSON(parsing: a.sh("transit mcp", input: call.compactText).bytes)["result"]["structuredContent"]
  }

  @Test func everyOperationIsAnIntent() throws {
    let declared = try a.sh("cat \(packageRoot)/Sources/TransitAPI/*/*.swift | grep -c 'static let signature'")
    #expect(Set(Intent.names).count == Int(declared))
    let manual = try a.sh("cat \(packageRoot)/docs/commands.md")
    #expect(Intent.names.filter { !manual.contains("`\($0)`") } == [])
  }

  @Test(arguments: [
    ("get-status", "status"), ("show-graph", "graph"), ("check", "check"), ("doctor", "doctor"), ("commit", "commit"),
    ("resolve", "resolve"), ("upgrade", "upgrade"), ("show-diff", "diff"), ("show-changelog", "changelog"),
  ])
  func anIntentAnswersAsItsCommandDoes(name: String, command: String) throws {
    try a.sh("transit edit 1 --blocked-by 2 && transit done 3")
    let answer = try intent(name)
    #expect(answer["error"] == .null)
    #expect(try answer == a.json(command))
  }

  @Test func anExportImportsThroughIntents() throws {
    let text = try intent("export-tasks", ["format": "csv"])["text"]
    let copy = try a.sandbox.folder("copy")
    try copy.sh("transit init")
    #expect(try copy.json("intent import-tasks", input: JSON.object(["text": text]).compactText)["created"] == 4)
    #expect(try copy.tasks.map(\.name) == a.tasks.map(\.name))
  }

  @Test func anIntentIsACommandWithAnOptionForEachKey() throws {
    try a.sh("transit update-task --task 2 --add-labels x --add-labels y --metadata '{\"k\": \"v\"}'")
    #expect(try a.json("query-tasks --label x --active --limit 1 --fields metadata") == [["metadata": ["k": "v"]]])
    #expect(try a.json("update-status --task 2 --status done --if-status spec")["error"] == "PRECONDITION_FAILED")
    try a.sh(
      #"transit create-task --name new --type bug --labels '["x", "y"]' --checklist '{"text": "a", "done": true}'"#)
    #expect(
      try a.json("tick-item --task 5 --number 1 --text a --no-done --fields labels,description") == [
        "labels": ["x", "y"], "description": "- [ ] a",
      ])
    #expect(try a.sh("transit help rename-label").contains("--from FROM"))
  }

  @Test func aQueryTakesTheSameKeysAsAnIntentAndAsATool() throws {
    let input: JSON = ["sort": "number", "limit": 2, "active": true, "fields": ["displayId"]]
    let page = try tool("query_tasks", input)
    #expect(page["tasks"] == [["displayId": 1], ["displayId": 2]])
    #expect(try intent("query-tasks", input) == page["tasks"])
    let rest = try intent("query-tasks", ["sort": "number", "paged": true, "cursor": page["nextCursor"]])
    #expect(rest["tasks"].array?.map { $0["displayId"] } == [3, 4])
    #expect(rest["total"] == 4)
  }

  @Test func viewsAndLabelsChangeInOneBatchThatUndoTakesBack() throws {
    try a.sh("transit edit 1 2 --label old")
    let before = try a.head
    let results = try intent(
      "batch",
      [
        ["intent": "save-view", "input": ["name": "mine", "query": "label:new"]],
        ["intent": "rename-label", "input": ["from": "old", "to": "new", "fields": ["displayId"]]],
        ["intent": "query-labels", "input": [:]],
      ])
    #expect(results.array?.last == [["name": "new", "taskCount": 2, "activeTaskCount": 2]])
    #expect(try a.sh("git rev-parse HEAD^") == before)
    #expect(try tool("query_views")["views"].array?.map { $0["name"] } == ["mine"])
    #expect(try tool("undo")["changes"].array?.count == 2)
    #expect(try intent("query-views") == [])
    #expect(try intent("query-history", ["task": 1]).array?.count == 4)
  }

  @Test(arguments: ["undo", "sync", "batch"]) func whatNeedsMoreThanATransactionIsRefusedInABatch(name: String) throws {
    let before = try a.head
    let edit: JSON = ["intent": "update-task", "input": ["task": 1, "priority": "low"]]
    let inner: JSON = ["intent": JSON(name), "input": name == "batch" ? [edit] : [:]]
    #expect(try intent("batch", [edit, inner])["error"] == "INVALID_INPUT")
    #expect(try a.head == before)
  }

  @Test func aBatchSeesItsOwnViewsAndNumbersItsPages() throws {
    let results = try intent(
      "batch",
      [
        ["intent": "save-view", "input": ["name": "bugs", "query": "type:bug"]],
        ["intent": "create-task", "input": ["name": "new", "type": "bug"]],
        ["intent": "query-tasks", "input": ["query": "view:bugs", "paged": true, "fields": ["displayId"]]],
      ])
    #expect(results.array?.last?["tasks"] == [["displayId": 5]])
    #expect(try tool("query_tasks", ["paged": false])["total"] == 5)
  }

  @Test func undoTellsTwoChangesOfOneSecondApart() throws {
    let still = a.setting(["GIT_AUTHOR_DATE": "2030-01-01T00:00:00Z"])
    try still.sh("transit comment 1 first")
    let mark = try a.store.markOfChange(since: nil)
    try still.sh("transit comment 1 second")
    #expect(try intent("undo", ["change": JSON(mark)])["error"] == "PRECONDITION_FAILED")
  }

  @Test func aValueIsClearedOnlyByAnExplicitNull() throws {
    try a.sh("transit edit 1 -d text")
    #expect(try intent("restore-value", ["task": 1, "field": "description"])["error"] == "INVALID_INPUT")
    #expect(try intent("restore-value", ["task": 1, "field": "description", "value": .null])["description"] == .null)
  }

  @Test func cardsArePlacedUnlessTheyHaveMovedMeanwhile() throws {
    _ = try intent("place-tasks", ["tasks": [1], "column": "idea", "before": 3])
    #expect(try a.numbers("list") == [4, 1, 3, 2])
    let stale = try intent("place-tasks", ["tasks": [2], "ifStatuses": ["spec"], "column": "done"])
    #expect(stale["error"] == "PRECONDITION_FAILED")
  }

  @Test func anItemIsTickedOnlyWhileItHasItsText() throws {
    try a.sh("transit edit 1 --item one --item two")
    #expect(try intent("tick-item", ["task": 1, "number": 2, "text": "one"])["error"] == "PRECONDITION_FAILED")
    _ = try intent("tick-item", ["task": 1, "number": 2, "text": "two"])
    #expect(try a.task(1).checklist.map(\.isDone) == [false, true])
  }
}
