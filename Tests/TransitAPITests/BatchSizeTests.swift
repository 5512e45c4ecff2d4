import Testing
import TransitKit

@testable import TransitTestSupport

/// Each result of a batch can repeat a whole task, with its thread.
@Suite struct BatchSizeTests {
  let a: Clone

  init() throws { a = try Sandbox().readyWork(1, in: .branch) }

  /// Comments on T-1. The whole results of 60 come to over 35 MiB.
  private func comments(_ count: Int = 60, adding more: JSONObject = [:]) -> JSON {
    var input: JSONObject = ["task": 1, "text": .string(String(repeating: "x", count: 20_000))]
    input.members += more.members
    return .array(Array(repeating: ["intent": "add-comment", "input": .object(input)], count: count))
  }

  private var shortResults: JSON { .array(Array(repeating: ["displayId": 1], count: 60)) }

  @Test func eachResultHasTheThreadSoFar() throws {
    let results = try a.json("intent batch", input: comments(3).compactText)
    #expect(results.array?.map { $0["comments"].array?.count } == [1, 2, 3])
  }

  @Test func resultsPastTheLimitAreRefusedBeforeAnyWrite() throws {
    let before = try a.head
    let refusal = try a.json("intent batch", input: comments().compactText)
    #expect(refusal["error"] == "INVALID_INPUT")
    #expect(refusal["hint"].string?.contains("limit of 32 MiB") == true)
    #expect(try a.head == before)
    #expect(try a.sh("git status --porcelain") == "")
  }

  @Test func aRefusedBatchWinsNoClaim() throws {
    let claim: JSON = ["intent": "claim-task", "input": ["task": 1]]
    let batch = JSON.array([claim] + (comments().array ?? []))
    #expect(try a.json("intent batch", input: batch.compactText)["error"] == "INVALID_INPUT")
    #expect(try a.json("claims") == [])
  }

  @Test func theOptionShortensEveryResult() throws {
    #expect(try a.json("intent batch --fields displayId", input: comments().compactText) == shortResults)
    #expect(try a.json("show 1")["comments"].array?.count == 60)
  }

  @Test func theBatchsFieldsShortenEveryResult() throws {
    let batch: JSON = ["fields": ["displayId"], "items": comments()]
    #expect(try a.json("intent batch", input: batch.compactText) == shortResults)
  }

  @Test func anItemsFieldsGoBeforeTheBatchs() throws {
    let batch: JSON = ["fields": ["comments"], "items": comments(adding: ["fields": ["displayId"]])]
    #expect(try a.json("intent batch", input: batch.compactText) == shortResults)
  }

  @Test func anItemsFieldsGoBeforeTheOption() throws {
    let batch = comments(adding: ["fields": ["displayId"]])
    #expect(try a.json("intent batch --fields name", input: batch.compactText) == shortResults)
  }

  @Test func theOptionAppliesToIntentsWithAShapeOfTheirOwn() throws {
    let created = try a.json("intent create-task --fields displayId,name", input: #"{"name": "x", "type": "bug"}"#)
    #expect(created == ["displayId": 2, "name": "x"])
    let batch = #"[{"intent": "update-status", "input": {"task": 2, "status": "spec"}}]"#
    #expect(try a.json("intent batch --fields name", input: batch) == [["name": "x"]])
  }

  @Test func theToolTakesFieldsToo() throws {
    let call: JSON = ["name": "batch", "arguments": ["fields": ["displayId"], "items": comments()]]
    let request: JSON = ["jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call]
    let reply = try JSON(parsing: a.sh("transit mcp", input: request.compactText).bytes)
    #expect(reply["result"]["structuredContent"]["results"] == shortResults)
  }

  @Test func aShortResultStillHasItsNumberAndItsRef() throws {
    let batch = """
      [{"intent": "create-task", "ref": "a", "input": {"name": "x", "type": "bug", "fields": ["displayId"]}},
       {"intent": "add-comment", "input": {"task": "$a", "text": "y", "fields": ["displayId", "comments"]}}]
      """
    let results = try a.json("intent batch", input: batch)
    #expect(results.numbers == [2, 2])
    #expect(results.array?.last?["comments"].array?.count == 1)
  }
}
