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

  @Test(arguments: [1, 2]) func whatATransactionRemembersIsNeverOutOfDate(seed: Int) throws {
    let a = try Sandbox().repository()
    try a.addTasks(12)
    try a.sh("transit milestone add v1")
    try a.store.write { transaction in
      var random = Seeded(seed)
      var order: [Int] = []
      func all() throws -> [TaskRecord] { try (1...12).map { try transaction.task(.task($0)) } }
      for _ in 0..<150 {
        let (number, other) = (random.pick(Array(3...12)), random.pick([1, 2]))
        try transaction.edit(
          .task(number),
          TaskEdit {
            $0.milestone = random.pick([.named("v1"), nil])
            $0.status = random.pick([.idea, .done])
          })
        order.removeAll { $0 == number }
        let place = random.pick(Array(0...order.count))
        let beside = order.dropFirst(place).first.map { RankPosition.before(.task($0)) } ?? .bottom
        let position = place == 0 ? .top : random.pick([beside, .after(.task(order[place - 1]))])
        try transaction.edit(.task(number), TaskEdit { $0.rank = position })
        order.insert(number, at: place)
        let (waiter, blocker) = random.pick([(number, other), (number, other), (other, number)])
        let link = random.pick([
          TaskEdit { $0.addedBlockers = [.task(blocker)] }, TaskEdit { $0.removedBlockers = [.task(blocker)] },
          TaskEdit { $0.removedBlockers = [.task(blocker)] }, TaskEdit { $0.parent = .task(blocker) },
          TaskEdit { $0.parent = .some(nil) },
        ])
        _ = try? transaction.edit(.task(waiter), link)
        let tasks = try all()
        #expect(Dependencies.cycles(among: tasks).isEmpty)
        #expect(tasks.filter { $0.rank != nil }.sorted { $0.rank ?? "" < $1.rank ?? "" }.map(\.number) == order)
        let view = try transaction.view
        #expect(try view.activeCounts().values.reduce(0, +) == tasks.count { !$0.status.isTerminal })
        #expect(
          try Set(view.members(of: view.projects.milestones).values.joined().map(\.id))
            == Set(tasks.filter { $0.milestoneID != nil }.map(\.id)))
      }
    }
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
