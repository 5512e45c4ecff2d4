import Testing
import TransitKit

@testable import TransitTestSupport

@Suite struct FirstUseTests {
  private static let news = "There was no project"

  /// A store without projects in the folder Site, with no remote.
  private func emptyStore(_ initOptions: String = "") throws -> Clone {
    let site = try Sandbox().folder("Site").quiet
    try site.sh("transit init " + initOptions)
    return site
  }

  /// Two clones of a store without projects, whose folders and URLs differ.
  private func twoClones(_ initOptions: String = "") throws -> (Clone, Clone) {
    let sandbox = try Sandbox()
    try sandbox.folder("").sh("git init -q --bare remote.git && git clone -q remote.git/ laptop 2>&1")
    let laptop = try sandbox.folder("laptop").quiet
    try laptop.sh("git commit -qm code --allow-empty && git push -q && transit init \(initOptions) && git push -q")
    return (laptop.at(0), try sandbox.clone("desktop").quiet.at(60))
  }

  private func projectNames(in clone: Clone) throws -> [String] { try clone.store.projects().map(\.name) }

  @Test(arguments: ["import ../tasks.csv", "bridge add github example/site"])
  func movingInMakesTheFirstProjectToo(command: String) throws {
    let site = try emptyStore()
    try site.write("../tasks.csv", "Title,Status\nOne,To do\n")
    #expect(try site.warnings(command).contains(Self.news))
    #expect(try projectNames(in: site) == ["site"])
  }

  @Test(arguments: ["", "--shared"]) func theFirstTaskGetsAProjectAndSaysSoOnce(initOptions: String) throws {
    let site = try emptyStore(initOptions)
    #expect(try site.attempt("transit add first").errorText.contains(Self.news))
    #expect(try site.attempt("transit add second").errorText == "")
    #expect(try projectNames(in: site) == ["site"])
    #expect(try site.tasks.count == 2)
  }

  @Test(arguments: [
    #"transit intent create-task '{"name": "x", "type": "bug"}'"#,
    #"transit intent create-milestone '{"name": "v1"}'"#,
    #"echo '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": "#
      + #"{"name": "create_task", "arguments": {"name": "x", "type": "bug"}}}' | transit mcp"#,
    "transit milestone add v1",
    "git worktree add -q ../other && cd ../other && transit add x && cd ../Site && git merge -q other",
  ])
  func everyWayInMakesTheSameProject(script: String) throws {
    let site = try emptyStore()
    try site.sh(script)
    #expect(try projectNames(in: site) == ["site"])
  }

  @Test(arguments: [
    "git@example.com:acme/Shop.git", "https://user:secret@example.com:8443/acme/shop/", "../shop/.git",
    "https://example.com/shop?token=secret",
  ])
  func theRemoteNamesTheProject(url: String) throws {
    let site = try emptyStore()
    try site.sh("git remote add origin \(url.shellWord) && transit add x --offline")
    #expect(try projectNames(in: site) == ["shop"])
  }

  @Test func twoClonesMergeByPlainGitWithoutTheDriver() throws {
    let (laptop, desktop) = try twoClones()
    try laptop.sh("transit add one && git push -q")
    try desktop.sh("transit add two")
    let forge = try laptop.sandbox.clone("forge")
    try forge.sh("git pull -q --no-rebase ../desktop main && transit check")
    #expect(try projectNames(in: forge) == ["remote"])
    #expect(try forge.tasks.count == 2)
  }

  @Test(arguments: ["", "--shared"]) func aRenameSurvivesALaterFirstTaskElsewhere(initOptions: String) throws {
    let (laptop, desktop) = try twoClones(initOptions)
    try desktop.sh("transit list")
    try laptop.sh("transit add one && transit project edit remote --name Shop && transit sync")
    try desktop.sh("transit add two --offline && transit sync")
    #expect(try projectNames(in: desktop) == ["Shop"])
    #expect(try desktop.store.projects().first?.superseded == [:])
    #expect(try desktop.tasks.count == 2)
  }

  @Test func theCommitIsAboutTheTask() throws {
    let site = try emptyStore()
    try site.sh("transit add first")
    #expect(try site.sh("git log -1 --format=%B") == "chore(tasks): add T-1 (first)\n\n- add project site")
  }

  @Test func undoingTheFirstTaskLeavesItsProject() throws {
    let site = try emptyStore()
    try site.sh("transit add first && transit undo && transit add second")
    #expect(try site.tasks.map(\.status) == [.abandoned, .idea])
  }

  @Test(arguments: [
    "git config transit.project Web", "transit project add Web -d x && transit project archive Web",
    "mkdir .transit/projects && echo '{' > .transit/projects/web.json",
  ])
  func noProjectIsAddedWhereTheUserHasChosenOne(setUp: String) throws {
    let site = try emptyStore()
    try site.sh(setUp)
    #expect(try site.json("add x")["error"] == "PROJECT_NOT_FOUND")
  }

  @Test(arguments: ["add x -p site", "add x --blocked-by 9"]) func aFailedAddLeavesNoProject(command: String) throws {
    let site = try emptyStore()
    #expect(try site.attempt("transit " + command).status == 1)
    #expect(try projectNames(in: site) == [])
  }

  @Test func theLibraryAddsTheProjectOnlyWhenAsked() throws {
    let store = try emptyStore().store
    #expect(failure { try store.addTask("x") }?.code == .projectNotFound)
    #expect(try store.write { try $0.addFirstProjectIfNeeded() }?.name == "site")
    #expect(try store.write { try $0.addFirstProjectIfNeeded() } == nil)
    #expect(try store.addTask("x").number == 1)
  }
}
