import Testing
import TransitKit

@testable import TransitBridge
@testable import TransitTestSupport

/// The bridge's engine, between a real store and a mirror that no forge has filled.
@Suite struct ReconciliationTests {
  let a: Clone
  let mirror: Mirror

  init() throws {
    a = try Sandbox().repository()
    mirror = try Mirror(at: a.path + "/.git/mirror", identity: "test")
    try putIssue(onDay: 1)
    try reconcile()
  }

  private func putIssue(onDay day: Int, _ values: JSONObject = [:]) throws {
    var issue: JSONObject = [
      "id": 70, "number": 7, "html_url": "https://github.com/o/r/issues/7", "title": "Crash", "body": "a\nb\nc",
      "labels": [["name": "bug"]], "state": "open", "created_at": "2026-01-01T00:00:00Z",
      "updated_at": .string("2026-01-0\(day)T00:00:00Z"),
    ]
    for member in values.members { issue[member.key] = member.value }
    mirror.put(try #require(ForgeIssue(.object(issue))))
  }

  @discardableResult
  private func reconcile() throws -> Reconciliation {
    let project = try #require(try a.store.projects().first).id
    let context = BridgeContext(
      bridge: try Bridge(.github, repository: "o/r", url: nil, projectID: project), repository: "o/r", mirror: mirror,
      receipts: [:], accounts: Accounts(), published: nil, created: [], options: BridgeOptions { _, _ in })
    return try a.store.withTransactor { try $0.run { try Reconciliation(context, recording: [], in: $0) }.value }
  }

  @Test func anIssueBecomesATaskOnce() throws {
    #expect(try a.tasks.map(\.name) == ["Crash"])
    #expect(try a.task(1).type == .bug)
    let again = try reconcile()
    #expect(!again.changesStore && again.issueUpdates.isEmpty)
  }

  @Test func eachSideGetsTheOthersChanges() throws {
    try a.sh("transit edit 1 --label ours -d 'A\nb\nc'")
    try putIssue(onDay: 2, ["title": "Crash on save", "body": "a\nb\nC"])
    let result = try reconcile()
    #expect(try a.task(1).name == "Crash on save")
    #expect(result.issueUpdates.map(\.wanted) == [[.labels: ["bug", "ours"], .body: ["A", "b", "C"]]])
    #expect(result.report.conflicts == [])
  }

  @Test func theIssueWinsAConflictAndTheTaskKeepsItsValue() throws {
    try a.sh("transit edit 1 --name Ours")
    try putIssue(onDay: 2, ["title": "Theirs"])
    #expect(try reconcile().report.conflicts.count == 1)
    #expect(try a.task(1).name == "Theirs")
    #expect(try a.task(1).superseded == ["name": ["Ours"]])
  }

  @Test func anOlderReadingOfAnIssueUndoesNothing() throws {
    try putIssue(onDay: 3, ["state": "closed", "state_reason": "not_planned"])
    try reconcile()
    try putIssue(onDay: 2)
    #expect(try reconcile().report.problems.count == 1)
    #expect(try a.task(1).status == .abandoned)
  }

  @Test func aDeletedIssueLeavesItsTask() throws {
    mirror.remove(7, because: .deleted)
    #expect(try reconcile().report.problems.first?.contains("T-1 is kept") == true)
    #expect(try a.task(1).status == .idea)
  }
}
