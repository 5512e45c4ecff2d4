import Testing
import TransitKit

@testable import TransitTestSupport

/// What hosts and models ask of the MCP server beyond the protocol.
@Suite struct MCPHostTests {
  let a: Clone

  init() throws { a = try Sandbox().readyWork(2, in: .branch) }

  private func request(_ method: String, _ params: JSON = [:], id: Int = 1) -> JSON {
    ["jsonrpc": "2.0", "id": JSON(id), "method": .string(method), "params": params]
  }

  private func replies(to messages: JSON...) throws -> [JSON] {
    try a.sh("transit mcp", input: messages.map(\.compactText).joined(separator: "\n")).lines.map {
      try JSON(parsing: $0.bytes)
    }
  }

  private func call(_ tool: String, _ arguments: JSON) throws -> JSON {
    try #require(replies(to: request("tools/call", ["name": .string(tool), "arguments": arguments])).first)["result"][
      "structuredContent"]
  }

  private var tools: [JSON] {
    get throws { try #require(replies(to: request("tools/list")).first?["result"]["tools"].array) }
  }

  /// A schema and every schema within it.
  private func schemas(in schema: JSON) -> [JSON] {
    let properties = schema["properties"].object?.members.map(\.value) ?? []
    let inner = properties + (schema["anyOf"].array ?? []) + (schema["items"] == .null ? [] : [schema["items"]])
    return [schema] + inner.flatMap(schemas(in:))
  }

  @Test func theToolListIsSmall() throws {
    #expect(try a.sh("transit mcp", input: request("tools/list").compactText).utf8.count < 14_000)
  }

  @Test func schemasKeepToTheCommonSubset() throws {
    let allowed: Set = ["type", "properties", "required", "items", "enum", "anyOf", "description"]
    for schema in try tools.flatMap({ schemas(in: $0["inputSchema"]) + schemas(in: $0["outputSchema"]) })
    where schema != .null {
      let keys = Set(schema.object?.members.map(\.key) ?? [])
      #expect(keys.subtracting(allowed) == [], "\(schema.compactText)")
      #expect(schema["type"].array == nil, "\(schema.compactText)")
      #expect((schema["enum"].array ?? []).allSatisfy { $0.string?.isEmpty == false }, "\(schema.compactText)")
    }
  }

  @Test func toolsThatOverwriteSaySo() throws {
    let destructive = try tools.filter { $0["annotations"]["destructiveHint"] == true }.compactMap { $0["name"].string }
    let expected = [
      "ask", "batch", "release_task", "sync", "update_metadata", "update_milestone", "update_task",
      "update_task_status",
    ]
    #expect(destructive.sorted() == expected)
  }

  @Test func aClientOfMarch2025ConnectsAndSendsArrays() throws {
    let replies = try replies(
      to: request("initialize", ["protocolVersion": "2025-03-26"]), [request("ping", id: 2), request("ping", id: 3)])
    #expect(replies.first?["result"]["protocolVersion"] == "2025-03-26")
    #expect(replies.last?.array?.map { $0["id"] } == [2, 3])
  }

  @Test func anAgentPlansClaimsAndTicks() throws {
    let plan: JSON = [
      ["intent": "create_task", "ref": "a", "input": ["name": "plan", "type": "chore", "checklist": ["one"]]],
      ["intent": "claim_task", "input": ["task": "$a", "fields": ["displayId", "status"]]],
    ]
    #expect(try call("batch", ["items": plan])["results"].array?.last == ["displayId": 3, "status": "in-progress"])
    #expect(
      try call("update_task", ["task": "T-3", "tick": [1], "fields": ["checklist"]]) == [
        "checklist": [["text": "one", "done": true]]
      ])
    #expect(try call("query_claims", [:])["claims"].numbers == [3])
    #expect(try call("prime", [:])["claims"].numbers == [3])
    #expect(try call("release_task", ["task": 3, "fields": ["assignee"]]) == ["assignee": .null])
  }
}
