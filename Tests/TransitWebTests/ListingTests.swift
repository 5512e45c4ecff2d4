import Testing
import TransitKit

@testable import TransitTestSupport
@testable import TransitWeb

@Suite struct ListingTests {
  @Test func aListIsCutAcrossItsGroups() throws {
    let a = try Sandbox().repository()
    try a.addTasks(5)
    try a.sh("transit move 1 2 spec")
    let list = try Listing(["group": "status", "limit": 4]).list(of: a.store)
    #expect(list["groups"].array?.map { $0["count"] } == [3, 2])
    #expect(list["groups"].array?.map { $0["tasks"].array?.count } == [3, 1])
    #expect([list["total"], list["hasMore"]] == [5, true])
  }
}
