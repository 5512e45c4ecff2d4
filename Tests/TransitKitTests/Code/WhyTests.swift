import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct WhyTests {
  let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test(arguments: CodeLayout.allCases) func itFollowsBlameThroughRenamesAndReformatting(layout: CodeLayout) throws {
    let a = try sandbox.codeBase(layout)
    try a.sh(
      "work src/a.c 'int one;' 'Fixes T-1' && work src/a.c 'int two;' 'T-2: second' && work src/a.c 'int none;' Unrelated"
    )
    try a.sh(
      "git mv src/a.c 'src/b:1.c' && git commit -qm 'Rename, for T-3' && sed -i 's/^/  /' src/b* && git commit -qam 'Indent T-3'"
    )
    #expect(try a.json("why src/b:1.c").numbers == [3])
    try a.sh("git config blame.ignoreRevsFile .ignored")
    #expect(try a.json("why src/b:1.c").numbers == [3], "The file may be missing")
    try a.sh("git rev-parse HEAD > .ignored && echo 'int draft;' >> src/b:1.c")
    for (place, numbers) in [
      ("", [2, 1]), (":1", [1]), (":2-9", [2]), (":2:7", [2]), (":1,2", [2, 1]), ("#L1-L2", [2, 1]), (":3", []),
      (":4", []),
    ] {
      #expect(try a.json("why 'src/b:1.c\(place)'").numbers == numbers, "\(place)")
    }
    let commit = try JSON(parsing: a.sh("cd src && transit --json why b:1.c:2").bytes).array?.first?["commits"].array?
      .first?["commit"].string
    #expect(try commit == a.sh("git blame -l -s -L2,2 src/b:1.c | cut -c1-40"))
    #expect(try a.json("intent why '{\"path\": \"src/b:1.c\", \"line\": 1}'").numbers == [1])
    try a.sh("touch new.c")
    for place in ["src/b:1.c:5", "src/b:1.c:0", "src", "gone.c:1", "../.gitconfig", ".git/config", "new.c"] {
      #expect(try a.json("why " + place)["error"] == "INVALID_INPUT", "\(place)")
    }
  }

  @Test(arguments: CodeLayout.allCases, [false, true]) func aMergeBringsItsBranchsCommitsToTheTask(
    layout: CodeLayout, isIndexedEarly: Bool
  ) throws {
    let a = try sandbox.codeBase(layout)
    func step(_ script: String) throws { try a.sh(script + (isIndexedEarly ? " && transit show 1" : "")) }
    try step("git switch -qc t-1-one && work a.c x Plain && work b.c x 'Also T-3'")
    try step("git switch -q main && work main.c x Mainline && git switch -q t-1-one && git merge -q --no-edit main")
    try step("git switch -q main && git merge -q --no-ff t-1-one -m 'Merge pull request #5 from ann/t-1-one'")
    try step("git switch -qc feature/login && transit claim 2 && work c.c x Plain")
    try step(
      "git switch -q main && git merge -q --no-ff --no-edit feature/login && git branch -qD t-1-one feature/login")
    #expect(try ["a.c", "b.c", "c.c", "main.c"].map { try a.json("why " + $0).numbers } == [[1], [3], [2], []])
    #expect(try [1, 2, 3].map { try a.json("show \($0)")["files"] } == [["a.c"], ["c.c"], ["b.c"]])
    #expect(try a.json("list file:a.c").numbers == [1] && a.json("list file:./c.c,main.c").numbers == [2])
  }

  @Test func aBranchThatServesOtherWorkTooBringsOnlyTheTasksOwn() throws {
    let a = try sandbox.codeBase(.shared)
    for number in [1, 2] {
      let clone = a.at(number * 100).setting(["GIT_AUTHOR_DATE": "\(1_893_456_001 + number * 100) +0000"])
      try clone.sh(
        "git switch -qc feat && transit claim \(number) && work f\(number) x Plain && git switch -q main && git merge -q --no-ff --no-edit - && git branch -qd feat"
      )
    }
    try a.sh(
      "git switch -qc develop && work d x Plain && git switch -q main && git merge -q --no-ff - -m 'Merge pull request #9 from o/develop' -m 'T-1, T-2'"
    )
    #expect(
      try ["f1", "f2", "d"].map { try a.json("why " + $0).numbers } == [[1], [2], []]
        && a.json("show 2")["files"] == ["f2"])
  }

  @Test func manyMergesGiveWhatEachAloneWould() throws {
    let a = try sandbox.codeBase(.shared)
    try a.sh(
      "for n in $(seq 45); do git switch -qc t-$((n % 3 + 1))-x && work d$((n % 3 + 1))/$n x Plain && git switch -q main && work m/$n x Main && git merge -q --no-edit - && git branch -qD @{-1}; done"
    )
    #expect(try a.json("show 2")["files"] == JSON(a.sh("git ls-files d2").lines))
    #expect(
      try a.json("why d3/2").numbers == [3] && a.json("why m/2").numbers == [] && a.json("list file:d1").numbers == [1])
  }

  @Test func anOldNameCounts() throws {
    let a = try sandbox.codeBase(.beside)
    try a.write("../old.csv", "Summary,Issue key,Status\nImported,WEB-17,Open\n")
    try a.sh("work a.c '// TODO(WEB-17): later' 'WEB-17 the old way' && transit why a.c && transit import ../old.csv")
    #expect(
      try a.json("why a.c").numbers == [4] && a.json("todos").numbers == [4] && a.json("show 4")["todos"].numbers == [4]
    )
  }

  @Test func aShallowCloneBlamesNoTaskForWhatItCannotSee() throws {
    let a = try sandbox.codeBase(.shared)
    try a.sh("work a.c x 'For T-1' && work b.c x 'For T-2' && work c.c x 'For T-3' && git push -q")
    let b = try sandbox.clone("b", options: "--depth 2").quiet
    let result = try b.attempt("transit --json why a.c")
    #expect(try JSON(parsing: result.output) == [] && result.errorText.contains("shallow"))
    #expect(try b.json("why c.c").numbers == [3] && b.json("show 2")["files"] == [] && b.json("list file:a.c") == [])
    try b.sh("git fetch -q --unshallow")
    #expect(try b.json("why a.c").numbers == [1] && b.json("show 2")["files"] == ["b.c"])
  }

  @Test func aFirstIndexingShowsProgress() throws {
    let a = try sandbox.codeBase(.beside)
    try a.sh("work a.c x 'For T-1'")
    #expect(
      try [1, 2].map { _ in try a.sh("script -qc 'transit --no-pager why a.c' /dev/null").contains("Indexing") } == [
        true, false,
      ])
  }
}
