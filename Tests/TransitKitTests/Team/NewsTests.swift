import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// The inbox, the digest and the feed of changes.
@Suite struct NewsTests {
  private func inbox(of clone: Clone, _ options: String = "") throws -> [String] {
    try (clone.json("inbox " + options).array ?? []).map {
      "\($0["kind"].string ?? "") \($0["displayId"].integer ?? 0)"
    }.sorted()
  }

  @Test(arguments: KindOfStore.allCases) func theInboxHasWhatOthersDid(kind: KindOfStore) throws {
    let team = try Colleagues(kind)
    try team.ann.sh("transit edit 2 --assignee bob --blocked-by 3 && transit comment 1 'Look, @Bob.'")
    try team.ann.sh("transit comment 3 'Not for bob@example.com or @bobby'")
    try team.exchange()
    #expect(try inbox(of: team.ann) == [])
    #expect(try inbox(of: team.bob, "--read") == ["assignment 2", "mention 1"])
    #expect(try inbox(of: team.bob) == [])
    try team.ann.sh("transit done 3")
    try team.bob.sh("transit comment 2 noted && transit move 1 spec && transit ask 1 'Which browser?'")
    try team.exchange()
    #expect(try inbox(of: team.bob) == ["unblocked 2"])
    #expect(try inbox(of: team.ann) == ["comment 2", "move 1", "question 1"])
  }

  @Test func anOldChangeThatArrivesLateShows() throws {
    let team = try Colleagues()
    try team.bob.setting(["GIT_AUTHOR_DATE": "2001-01-01T00:00:00Z"]).sh("transit comment 1 old")
    try team.ann.sh("transit comment 1 new && transit inbox --read")
    try team.exchange()
    let item = try #require(team.ann.json("inbox").array?.first)
    #expect(item.object?.members.map(\.key) == ["kind", "displayId", "name", "actor", "date", "text"])
    #expect(item["actor"] == "Bob Ray" && item["text"] == "old")
  }

  @Test(arguments: KindOfStore.allCases) func aLostEditOrClaimIsTold(kind: KindOfStore) throws {
    let team = try Colleagues(kind)
    try team.bob.sh("transit claim 2")
    try team.exchange()
    try team.bob.sh("transit edit 1 --priority low")
    try team.ann.at(9).sh("transit edit 1 --priority high && transit release 2")
    try team.exchange()
    #expect(try inbox(of: team.bob) == ["lost-claim 2", "lost-edit 1"])
    #expect(try !inbox(of: team.ann).contains("lost-edit 1"))
  }

  @Test func theDigestSaysHowTheWorkStands() throws {
    let a = try Sandbox().started(tasks: "stale", "fresh", "over", "held <b>", "asked")
    try a.at(0).sh("transit start 1")
    let later = a.at(5 * 86400)
    try later.sh("transit start 2 && transit done 3 && transit edit 4 --blocked-by 2 && transit ask 5 'Why?'")
    let sections = try later.sh("transit digest --since 1d").split(separator: "## ").dropFirst().map(String.init)
    #expect(sections.map { $0.lines[0] } == ["Finished", "Started", "Blocked", "Waiting", "Standing still"])
    #expect(sections.map { String($0.lines[2].prefix(5)) } == ["- T-3", "- T-2", "- T-4", "- T-5", "- T-1"])
    #expect(sections.last?.contains("5 days") == true && !sections.joined().contains(" <b>"))
  }

  @Test(arguments: KindOfStore.allCases) func aFeedResumesWithNoGap(kind: KindOfStore) throws {
    let team = try Colleagues(kind)
    func changes(_ input: JSON) throws -> JSON { try team.ann.json("intent query-changes", input: input.compactText) }
    let start = try changes([:])["next"]
    try team.bob.sh("transit edit 2 --label ui && transit sync")
    try team.ann.sh("transit comment 1 local && transit sync")
    let all = try changes(["since": start])
    #expect(all["commits"].array?.map { $0["actor"] } == ["Bob Ray", "Ann"])
    #expect(try changes(["since": start, "query": "label:ui"])["commits"].array?.map { $0["actor"] } == ["Bob Ray"])
    #expect(try changes(["since": all["next"]])["commits"] == [])
    let line = try team.ann.sh(
      "transit watch --json --since \(start.string ?? "") > ../out & until [ $(wc -l < ../out) = 2 ]; do sleep 0.1; done; kill $!; head -1 ../out"
    )
    #expect(try JSON(parsing: line.bytes) == all["commits"].array?.first)
  }
}
