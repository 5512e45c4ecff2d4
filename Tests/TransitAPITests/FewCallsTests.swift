import Testing
import TransitKit

@testable import TransitTestSupport

/// What lets an agent work in few calls and few bytes.
@Suite struct FewCallsTests {
  let a: Clone

  init() throws { a = try Sandbox().readyWork(2, in: .branch) }

  @Test(arguments: [#""T-2""#, #""2""#, "2", #"{"displayId": 2}"#]) func aTaskHasManyNames(name: String) throws {
    #expect(try a.json("intent get-task", input: #"{"task": \#(name)}"#)["displayId"] == 2)
    let blocked = try a.json("intent update-task", input: #"{"task": 1, "blockedBy": [\#(name)]}"#)
    #expect(blocked["blockers"].numbers == [2])
  }

  @Test func aPlanIsOneCallAndOneCommit() throws {
    let plan = """
      [{"intent": "create-milestone", "ref": "m", "input": {"name": "1.0"}},
       {"intent": "create-task", "ref": "a", "input": {"name": "$a", "type": "feature", "milestone": "$m"}},
       {"intent": "create-task", "ref": "b", "input": {"name": "b", "type": "chore", "parent": "$a",
         "status": "ready-for-implementation", "checklist": ["one", {"text": "two", "done": true}], "dueDate": "2031-01-02"}},
       {"intent": "create-task", "input": {"name": "c", "type": "bug", "blockedBy": ["$b", "T-1"]}},
       {"intent": "add-comment", "input": {"task": "$b", "text": "$b"}}]
      """
    let before = try a.head
    try a.sh("transit intent batch", input: plan)
    #expect(try a.sh("git rev-parse HEAD^") == before)
    #expect(try a.json("show 3")["name"] == "$a")
    #expect(try a.json("show 3")["milestoneName"] == "1.0")
    let subtask = try a.json("show 4")
    #expect(subtask["parent"]["displayId"] == 3)
    #expect(subtask["status"] == "ready-for-implementation")
    #expect(subtask["dueDate"] == "2031-01-02")
    #expect(subtask["checklist"].array?.map { $0["done"] } == [false, true])
    #expect(subtask["comments"].array?.map { $0["text"] } == ["$b"])
    #expect(try a.json("show 5")["blockers"].numbers.sorted() == [1, 4])
  }

  @Test func anUnknownRefFailsTheBatch() throws {
    let batch =
      #"[{"intent": "create-task", "ref": "api", "input": {"name": "x", "type": "bug"}}, {"intent": "get-task", "input": {"task": "$apj"}}]"#
    #expect(try a.json("intent batch", input: batch)["hint"].string?.contains("No earlier item has the ref") == true)
    #expect(try a.tasks.count == 2)
  }

  @Test func aStatusChangeCarriesAComment() throws {
    let before = try a.head
    try a.sh("transit move 1 ready-for-review --comment 'See the tests'")
    #expect(try a.sh("git rev-parse HEAD^") == before)
    try a.sh("transit intent update-status", input: #"{"task": 1, "status": "done", "comment": "Merged"}"#)
    #expect(try a.json("show 1")["comments"].array?.map { $0["text"] } == ["See the tests", "Merged"])
  }

  @Test(arguments: ["show 1", "comment 1 ok", "move 1 spec", "edit 1 --priority low", "claim 1", "next", "add x"])
  func fieldsTrimATask(command: String) throws {
    let task = try a.json(command + " --fields displayId,status")
    #expect((task.array?.first ?? task).object?.members.map(\.key) == ["displayId", "status"])
  }

  @Test func everyKeyOfATaskCanBeAskedFor() throws {
    try a.sh("transit add parent --item one --due 2031-01-01 && transit edit 1 --parent 3 && transit comment 1 hi")
    for command in ["show 1", "show 3", "show 1 --branches", "claim 1"] {
      let keys = try #require(a.json(command).object).members.map(\.key)
      #expect(try a.json("\(command) --fields \(keys.joined(separator: ","))").object?.members.map(\.key) == keys)
    }
  }

  @Test func anUnknownFieldIsRefusedBeforeTheWrite() throws {
    #expect(try a.json("done 1 --fields stauts")["hint"].string?.contains("Did you mean") == true)
    #expect(try a.task(1).status == .readyForImplementation)
  }

  @Test func primeGivesOwnClaimsWithTheirLatestNotes() throws {
    try a.sh("transit claim 1 --as ann && transit comment 1 first && transit comment 1 latest")
    let briefing = try a.json("prime --as ann")
    #expect(briefing["claims"].array?.map { $0["note"] } == ["latest"])
    #expect(briefing["ready"].numbers == [2])
    #expect(try a.json("prime --as bob")["claims"] == [])
  }

  @Test(arguments: ["", "--json"]) func primeStaysSmall(option: String) throws {
    let long = String(repeating: "\u{1F9ED}\"", count: 100)
    try a.store.write { transaction in
      for _ in 0..<40 {
        let id = try transaction.addTask(long)
        try transaction.edit(id, TaskEdit { $0.priority = .high })
        try transaction.move(id, to: .readyForImplementation)
        try transaction.comment(on: id, String(repeating: long, count: 20))
      }
    }
    for _ in 0..<5 { try a.sh("transit next --claim --lease 30m") }
    #expect(try a.sh("transit prime " + option).utf8.count < 2000)
  }
}
