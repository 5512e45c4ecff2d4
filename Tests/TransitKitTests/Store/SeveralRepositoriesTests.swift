import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// One store that the repositories `web` and `api` both use.
@Suite struct SeveralRepositoriesTests {
  private let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  /// Each has claimed a task on a branch called `work`.
  private func repositories(_ kind: KindOfStore) throws -> (web: Clone, api: Clone) {
    _ = try sandbox.started(kind, tasks: "page", "endpoint", "other")
    let clones = try zip(["web", "api"], 1...).map { name, number in
      let clone = try sandbox.folder(name).quiet
      try clone.sh("git init -q && git commit -q --allow-empty -m code && git init -q --bare ../\(name).git")
      try clone.sh("git remote add origin ../\(name).git && git push -qu origin main && git config transit.dir ../a")
      try clone.sh(
        "git switch -qc work && git commit -q --allow-empty -m work && git push -qu origin work && transit claim \(number)"
      )
      return clone
    }
    return (clones[0], clones[1])
  }

  @Test(arguments: KindOfStore.allCases) func aBranchNamesOnlyItsOwnRepositorysTask(kind: KindOfStore) throws {
    let (web, api) = try repositories(kind)
    #expect(try web.numbers("done .") == [1])
    #expect(try web.json("show .")["displayId"] == 1)
    #expect(try api.json("show .")["displayId"] == 2)
    let home = try sandbox.folder("a").quiet
    try home.sh("git switch -qc work")
    #expect(try home.json("done .")["error"] == "TASK_NOT_FOUND")
  }

  @Test(arguments: KindOfStore.allCases) func aChangelogKeepsToItsRepository(kind: KindOfStore) throws {
    let (web, api) = try repositories(kind)
    try web.sh("transit done 1")
    try api.sh("transit done 2 3 && transit add born -s done")
    try sandbox.folder("a").quiet.sh("transit add own && transit done 5")
    #expect(try web.json("changelog")["tasks"].numbers == [1])
    #expect(try web.numbers("list --all repo:web") == [1])
    #expect(try web.numbers("list --all repo:API").contains(2))
  }

  @Test(arguments: KindOfStore.allCases) func onlyItsOwnRepositoryCallsABranchGone(kind: KindOfStore) throws {
    let (web, api) = try repositories(kind)
    try web.sh(
      "git branch -m work page && git push -q origin page :work && transit claim 1 && transit move 1 ready-for-review")
    for clone in [web, api, try sandbox.folder("a").quiet] {
      let claim = try clone.claim(on: 1)
      #expect([claim["repo"], claim["branch"], claim["branchGone"]] == ["web", "page", false])
    }
    try web.sh("git switch -q main && git branch -qD page && git push -q origin :page")
    #expect(try web.claim(on: 1)["branchGone"] == true)
  }
}
