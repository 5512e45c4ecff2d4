import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct ChangelogTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: KindOfStore.allCases) func aChangelogHasWhatWasFinishedInARange(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(4, in: kind)
    func release(_ tag: String, day: Int) throws {
      try a.setting(["GIT_COMMITTER_DATE": "2030-01-0\(day)T00:00:00Z"]).sh(
        "git commit -q --allow-empty -m \(tag) && git tag \(tag)")
    }
    try a.at(10).sh("transit milestone add m && transit edit 1 3 --milestone m && transit done 1")
    try release("v1", day: 2)
    try a.at(90000).sh("transit edit 2 -t bug --name '1. <b>@x' && transit done 2")
    try release("v2", day: 3)
    try a.at(200_000).sh("transit done 3 && transit abandon 4")
    #expect(try a.json("changelog")["tasks"].numbers == [3])
    #expect(try a.json("changelog v1")["tasks"].numbers == [2, 3])
    #expect(try a.json("changelog --milestone m")["tasks"].numbers == [1, 3])
    #expect(
      try a.sh("transit changelog v1..v2").lines.suffix(3) == ["### Bug fixes", "", #"- 1\. &lt;b&gt;@&#8203;x (T-2)"#])
  }

  @Test(arguments: KindOfStore.allCases) func aTaskBelongsToTheReleaseOfItsClosingCommit(kind: KindOfStore) throws {
    let a = try sandbox.readyWork(2, in: kind)
    try a.sh("git tag v1 && git commit -q --allow-empty -m 'Fixes T-1' && git tag v2")
    try a.at(0).sh("transit done 1")
    #expect(try a.json("changelog v1..v2")["tasks"].numbers == [1])
    #expect(try a.json("changelog")["tasks"] == [])
  }
}
