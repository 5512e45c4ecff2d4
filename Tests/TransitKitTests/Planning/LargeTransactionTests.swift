import Testing
import TransitKit

@testable import TransitTestSupport

/// A transaction indexes its own drafts, and takes short cuts once it has many.
@Suite struct LargeTransactionTests {
  @Test(arguments: [1, 60, 149, 150]) func aCycleIsRefusedAtTheEndOfALongChain(closing number: Int) throws {
    let a = try Sandbox().repository()
    try a.addTasks(150)
    let refusal = failure {
      try a.store.write { transaction in
        for step in 2...150 { try transaction.edit(.task(step), TaskEdit { $0.addedBlockers = [.task(step - 1)] }) }
        try transaction.edit(.task(number), TaskEdit { $0.addedBlockers = [.task(150)] })
      }
    }
    #expect(refusal?.hint.contains("makes a cycle") == true)
  }

  @Test func aCycleThatIsClosedWhileNumbersAreFetchedIsRefused() throws {
    let a = try Sandbox().published()
    try a.addTasks(130)
    try a.sh("transit edit 2 --blocked-by 3")
    let racingEdit = "env -u GIT_DIR transit -C \(a.path) edit 3 --blocked-by 1 --no-commit"
    try a.sandbox.remote.script("hooks/post-receive", racingEdit)
    let refusal = failure {
      try a.store.write { transaction in
        for number in 10...130 { try transaction.move(.task(number), to: .spec) }
        try transaction.edit(.task(1), TaskEdit { $0.addedBlockers = [.task(2)] })
        try transaction.addTask("new")
      }
    }
    #expect(refusal?.hint.contains("makes a cycle") == true)
  }

  @Test func aDirectoryThatIsKeptUpEqualsOneThatIsMadeAfresh() {
    var random = Seeded(2)
    let ids = (0..<12).map { _ in random.id() }
    let names = ["web", "Web", "App", "é", "zoo", " app"]
    var projects: [RecordID: Project] = [:]
    var kept = ProjectDirectory([])
    for _ in 0..<200 {
      let project = Project(
        id: random.pick(ids), name: random.pick(names), description: "", color: .neutral,
        creationDate: Timestamp(seconds: 0))
      projects[project.id] = project
      kept.put(project)
      let fresh = ProjectDirectory(projects.values)
      let name = random.pick(names)
      #expect(kept.all == fresh.all)
      #expect(kept.projects(named: name) == fresh.all.filter { $0.isNamed(name) })
    }
  }
}
