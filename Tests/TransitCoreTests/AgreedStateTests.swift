import Testing
import TransitCore

@testable import TransitTestSupport

/// Two clones have each bridged a task, and git brings the two together.
@Suite struct AgreedStateTests {
  private func version(named name: String = "Old", labels: [String] = [], agreed: [String: JSON]) -> AnyRecord {
    let id = RecordID(high: 1, low: 2, version: 4)
    var task = TaskRecord(id: id, name: name, type: .bug, projectID: id, creationDate: Timestamp(milliseconds: 0))
    task.values[.labels] = FieldValue(labels)
    task.unknown[BridgeKeys.issue] = JSON(agreed.merging(["issue": 1, "issueId": 5, "title": "Old"]) { own, _ in own })
    return .task(task)
  }

  private func merged(_ one: AnyRecord, _ other: AnyRecord) throws -> TaskRecord {
    let base = version(agreed: [:])
    let result = try RecordMerge.merge(base: base, ours: one, theirs: other)
    #expect(try RecordMerge.merge(base: base, ours: other, theirs: one) == result)
    return try #require(result.task)
  }

  @Test func whatEitherCloneBroughtInStaysAgreed() throws {
    let task = try merged(
      version(labels: ["a"], agreed: ["labels": ["a"], "revision": 2]),
      version(named: "New", labels: ["b"], agreed: ["title": "New", "labels": ["b"], "revision": 1]))
    let expected: JSON = ["issue": 1, "issueId": 5, "labels": ["a", "b"], "revision": 2, "title": "New"]
    #expect(task.unknown[BridgeKeys.issue] == expected)
    #expect(task.superseded == [:])
  }

  @Test func aContestedKeyFollowsTheTasksField() throws {
    let task = try merged(
      version(named: "A", agreed: ["title": "A", "assignee": "zed"]),
      version(named: "B", agreed: ["title": "B", "assignee": "ana"]))
    #expect(task.unknown[BridgeKeys.issue]?["title"].string == task.name)
  }

  @Test func theCommentsThatEitherCloneReleasedStayReleased() throws {
    let task = try merged(version(agreed: ["releasedComments": ["a"]]), version(agreed: ["releasedComments": ["b"]]))
    #expect(task.unknown[BridgeKeys.issue]?["releasedComments"] == ["a", "b"])
  }
}
