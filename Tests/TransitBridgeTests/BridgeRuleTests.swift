import Testing
import TransitKit

@testable import TransitBridge
@testable import TransitTestSupport

@Suite struct BridgeRuleTests {
  @Test func eachSidesOwnChangeStands() {
    let merge = FieldMerge(
      agreed: [.title: ["Old"], .assignee: ["ana"]], ours: [.title: ["Mine"], .assignee: ["ana"]],
      theirs: [.title: ["Old"], .assignee: []])
    #expect(merge.merged == [.title: ["Mine"], .assignee: []])
    #expect(merge.conflicts == [])
  }

  @Test func labelsMergeOneByOne() {
    let merge = FieldMerge(agreed: [.labels: ["a", "b"]], ours: [.labels: ["b", "c"]], theirs: [.labels: ["a", "d"]])
    #expect(merge.merged == [.labels: ["c", "d"]])
  }

  @Test func theIssueWinsALineThatBothChanged() {
    let merge = FieldMerge(
      agreed: [.body: ["1", "2", "3"]], ours: [.body: ["mine", "2", "three"]], theirs: [.body: ["theirs", "2", "3"]])
    #expect(merge.merged == [.body: ["theirs", "2", "three"]])
    #expect(merge.conflicts == [.body])
  }

  @Test func aFieldThatOneSideLacksIsLeftAlone() {
    #expect(FieldMerge(agreed: [:], ours: [.parent: ["3"]], theirs: [:]).merged == [:])
  }

  @Test(arguments: ["", "Text", "Two\n\nparagraphs", "<!-- transit-task 00000000-0000-4000-8000-000000000001 -->"])
  func aMarkerComesOffAsItWentOn(text: String) {
    let marker = TaskMarker(task: RecordID(high: 7, low: 9, version: 4), marks: ["0123abcd", "4567cdef"])
    let found = TaskMarker.find(in: marker.appended(to: text).replacing("\n", with: "\r\n"))
    #expect(found?.marker == marker)
    #expect(found?.text == text)
  }

  @Test(arguments: ["https://git.example.com/gitea/", "http://localhost:3000", "http://127.0.0.1", "http://[::1]:80"])
  func httpsAndLoopbackAreAccepted(url: String) throws {
    #expect(try Endpoint(parsing: url).url == url.removingSuffix("/") ?? url)
  }

  @Test(arguments: [
    "http://example.com", "http://127.0.0.1.example.com", "http://localhost.example.com", "ftp://localhost",
    "example.com", "https://", "https://example.com:port", "https://example.com/a b", "https://ana:secret@example.com",
  ])
  func otherAddressesAreRefused(url: String) throws {
    let error = try #require(failure { try Endpoint(parsing: url) })
    #expect(!error.hint.contains("secret"))
  }

  @Test(arguments: [
    "https://a.example.evil/x", "https://a.example@b.example/", "http://a.example/", "https://a.example:1/",
  ])
  func aLookAlikeIsAnotherHost(url: String) throws {
    #expect(try !Endpoint(parsing: "https://a.example").holds(url))
  }

  @Test(
    arguments: [
      ("429\nRetry-After: 7", 7), ("429", 60), ("403", nil), ("200\nretry-after: 7", nil),
      ("403\nx-ratelimit-remaining: 0\nx-ratelimit-reset: 130\ndate: Thu, 01 Jan 1970 00:01:40 GMT", 31),
      ("403\nx-ratelimit-remaining: 9\nx-ratelimit-reset: 130", nil),
    ] as [(String, Int?)])
  func aRateLimitSaysHowLongToWait(head: String, seconds: Int?) {
    #expect(HTTPResponse(head: "HTTP/2 " + head, body: []).rateLimitSeconds(at: Timestamp(milliseconds: 0)) == seconds)
  }
}
