import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct AgentTests {
  let sandbox: Sandbox
  let a: Clone

  init() throws {
    sandbox = try Sandbox()
    a = try sandbox.published()
    try a.store.addTask("one")
  }

  @Test func everyErrorCodeIsProduced() throws {
    let one = #"{"task": {"displayId": 1}"#
    let steps: [(setUp: String, intent: String, input: String, code: JSON)] = [
      ("", "get-task", #"{"task": {"displayId": 9}}"#, "TASK_NOT_FOUND"),
      ("", "query-tasks", #"{"projectId": "00000000"}"#, "PROJECT_NOT_FOUND"),
      ("", "update-status", one + #", "status": "DONE"}"#, "INVALID_STATUS"),
      ("", "create-task", #"{"project": "Web", "name": "x", "type": "epic"}"#, "INVALID_TYPE"),
      ("", "get-task", one + #", "extra": 1}"#, "INVALID_INPUT"), ("", "get-task", #"{"task": true}"#, "INVALID_INPUT"),
      ("", "get-task", "{", "INVALID_INPUT"),
      ("", "create-task", #"{"project": "Web", "name": "x"}"#, "INVALID_INPUT"),
      ("", "update-metadata", one + #", "metadata": {"k": 1}}"#, "INVALID_INPUT"),
      ("", "update-status", one + #", "status": "done", "ifStatus": "spec"}"#, "PRECONDITION_FAILED"),
      ("transit claim 1 --as ann", "claim-task", one + "}", "TASK_CLAIMED"),
      ("touch .git/MERGE_HEAD", "add-comment", one + #", "text": "x"}"#, "REPOSITORY_BUSY"),
      (
        "rm .git/MERGE_HEAD; git config commit.gpgSign true; git config gpg.program false", "add-comment",
        one + #", "text": "x"}"#, "GIT_FAILED"
      ),
      (
        "sed 's/\"id\": \"..../\"id\": \"0000/; s/ #.*\"/\"/' .transit/projects/*.json > .transit/projects/x", "", "",
        .null
      ),
      (
        "mv .transit/projects/x .transit/projects/x.json", "create-task",
        #"{"project": "Web", "name": "x", "type": "bug"}"#, "AMBIGUOUS_PROJECT"
      ),
      (
        "sed 's/\"id\": \"..../\"id\": \"0000/; s/ #.*\"/\"/' .transit/tasks/*/*.json > .transit/tasks/x.json",
        "get-task", one + "}",
        "AMBIGUOUS_TASK"
      ),
      ("rm .transit/tasks/x.json; echo x | tee -a .transit/tasks/*/*.json", "get-task", one + "}", "DAMAGED_FILE"),
      ("mv .git ../git", "create-project", #"{"name": "x", "description": "x"}"#, "NEEDS_GIT"),
      ("echo '{\"formatVersion\": 4}' > .transit/config.json", "query-tasks", "{}", "UNSUPPORTED_FORMAT"),
      ("rm -r .transit", "query-projects", "{}", "NOT_A_STORE"),
    ]
    #expect(try a.json("sync --offline")["error"] == "SYNC_FAILED")
    for step in steps {
      try a.sh(step.setUp)
      guard !step.intent.isEmpty else { continue }
      let result = try a.attempt("transit intent \(step.intent)", input: step.input)
      #expect(result.status == 1, "\(step.input): \(result.text)")
      #expect(try JSON(parsing: result.output)["error"] == step.code, "\(step.input): \(result.text)")
    }
  }

  @Test func aBatchIsAllOrNothing() throws {
    let create = #"{"intent": "create-task", "input": {"project": "Web", "name": "x", "type": "bug"}}"#
    func move(_ number: Int) -> String {
      #"{"intent": "update-status", "input": {"task": {"displayId": \#(number)}, "status": "done"}}"#
    }
    let counts = "git rev-list --count main; git -C ../remote.git rev-list --count transit-ids"
    #expect(
      try a.json("intent batch", input: "[\(create), \(move(1)), \(move(9))]")["hint"].string?.hasPrefix("Item 3")
        == true)
    #expect(try a.sh(counts) == "4\n1")
    let results = try #require(
      a.json(
        "intent batch",
        input: #"[\#(create), \#(move(1)), \#(create), {"intent": "query-tasks", "input": {"type": "bug"}}]"#
      ).array)
    #expect(results.prefix(3).map { $0["displayId"] } == [2, 1, 3])
    #expect(results[3].array?.map { $0["displayId"] } == [3, 2])
    #expect(try a.sh(counts) == "5\n2")
  }

  @Test(arguments: [8, 1]) func simultaneousClaimsTakeDifferentTasks(available: Int) throws {
    try a.store.write { for _ in 0..<available { try $0.move($0.addTask("work"), to: .readyForImplementation) } }
    let trees = try (0..<4).map { try a.worktree("w\($0)") }
    let results = try a.together((0..<8).map { "transit -C \(trees[$0 % 4].path) next --claim --as agent\($0) --json" })
    let claimed = try results.map { try JSON(parsing: $0.output) }.filter { $0 != .null }
    #expect(results.allSatisfy { $0.succeeded })
    #expect(claimed.count == available)
    #expect(Set(claimed.map { $0["taskId"].string }).count == available)
    #expect(
      claimed.allSatisfy {
        $0["status"] == "in-progress" && $0["metadata"]["git.branch"].string?.hasPrefix("w") == true
      })
    #expect(try a.json("next") == .null)
  }

  @Test func nextTakesTheMostUrgentFreeTaskAndClaimsCanBeFreed() throws {
    try a.sh(
      "transit add old && transit add urgent --priority high && transit add blocked --priority high --blocked-by 1 && transit add taken --priority high --assignee x"
    )
    try a.sh("transit move 2 3 4 5 ready-for-implementation")
    let tree = try a.worktree("tree")
    #expect(try tree.store.claimNextTask()?.name == "urgent")
    #expect(try a.store.nextTask()?.name == "old")
    try tree.sh("transit edit 3 --assignee ''")
    #expect(try a.store.nextTask()?.name == "urgent")
    #expect(try tree.store.claimNextTask()?.name == "urgent")
    #expect(try tree.store.claimNextTask()?.name == "old")
    try a.sh("transit done 3 && git worktree remove ../tree")
    #expect(try a.store.nextTask()?.name == "old")
  }

  @Test func theServerAnswersBadMessagesAndLivesOn() throws {
    func request(_ method: String, _ params: String = "{}") -> String {
      #"{"jsonrpc": "2.0", "id": 7, "method": "\#(method)", "params": \#(params)}"#
    }
    func meta(_ version: String) -> String {
      #"{"_meta": {"io.modelcontextprotocol/protocolVersion": "\#(version)", "io.modelcontextprotocol/clientCapabilities": {}}}"#
    }
    let cases: [(String, JSON)] = [
      ("{", -32700), ("[]", -32600), (#"{"id": 7, "method": "ping"}"#, -32600),
      (#"{"jsonrpc": "2.0", "id": {}, "method": "ping"}"#, -32600),
      (String(repeating: " ", count: 9 << 20) + request("ping"), -32600), (request("nothing"), -32601),
      (request("ping", meta("2026-07-28")), -32601),
      (request("tools/call", #"{"name": "nothing"}"#), -32602),
      (request("tools/call", #"{"name": "sync", "arguments": []}"#), -32602),
      (request("tools/list", "3"), -32602), (request("server/discover"), -32602),
      (request("tools/list", meta("1999-01-01")), -32022),
    ]
    let tail = [
      #"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#,
      request("tools/call", #"{"name": "get_task", "arguments": {"task": true}}"#),
      request("tools/list", meta("2026-07-28")),
      #"{"jsonrpc": "2.0", "id": 12345678901234567890123, "method": "ping"}"#,
    ]
    let replies = try a.sh("transit mcp", input: (cases.map(\.0) + tail).joined(separator: "\n")).lines.map {
      try JSON(parsing: $0.bytes)
    }
    try #require(replies.count == cases.count + 3)
    #expect(replies.prefix(cases.count).map { $0["error"]["code"] } == cases.map(\.1))
    let wrongType = replies[cases.count]["result"]
    let list = replies[cases.count + 1]["result"]
    #expect(wrongType["isError"] == true)
    #expect(wrongType["content"].compactText.contains("INVALID_INPUT"))
    #expect(list["tools"].array?.count == 25)
    #expect(list["resultType"] == "complete")
    #expect(replies.last?["id"] == .number("12345678901234567890123"))
  }
}
