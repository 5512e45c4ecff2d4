import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct WatchingTests {
  @Test func aRunningProgramSeesEveryChangeAtOnce() throws {
    let a = try Sandbox().largeStore()
    var watching = try a.store
    watching.options.watchFiles()
    let everything = TaskQuery { $0.includesAll = true }
    try a.sh("transit list && git branch other")
    var random = Seeded(5)
    for round in 0..<knob("CACHE_ROUNDS", 90) / 5 {
      let number = 1 + random.below(Sandbox.largeCount)
      switch round % 6 {
      case 0, 3: try a.renameInPlace(number, to: "hand\(round)")
      case 1: try a.store.move(.task(number), to: .planning)
      case 2: try a.sh("transit commit && git switch -q \(round % 4 == 0 ? "main" : "other")")
      case 4:
        let folder = try a.file(of: .task(number)).parentPath
        try a.sh("cp -r \(folder) ../copy && sed -i 's/\"t[0-9]*\"/\"r\(round)\"/' ../copy/*.json")
        try a.sh("rm -r \(folder) && mv ../copy \(folder)")
      default: try a.offline.addTask("new\(round)")
      }
      for query in [everything, TaskQuery()] {
        #expect(try watching.tasks(matching: query) == a.store.tasks(matching: query), "round \(round)")
      }
      #expect(try progress(in: watching) == progress(in: a.store), "round \(round)")
    }
  }

  /// That of the first ten tasks, which have all the subtasks.
  private func progress(in store: TaskStore) throws -> [RecordID: TaskProgress] {
    let parents = try (1...10).map { try store.task(.task($0)).summary }
    return try store.read { try $0.context(of: parents).subtaskProgress }
  }

  @Test func theFirstOfAnOrderAreTheStartOfTheWholeOrder() {
    var random = Seeded(8)
    let tasks = (0..<120).map { _ in random.task().summary }
    for order in [TaskOrder.board, .number, .priority, .due] {
      let whole = order.sorted(tasks)
      for limit in [0, 1, 2, 7, 59, 60, 61, 120, 500] {
        #expect(order.sorted(tasks, limit: limit) == Array(whole.prefix(limit)), "\(limit)")
      }
    }
  }
}
