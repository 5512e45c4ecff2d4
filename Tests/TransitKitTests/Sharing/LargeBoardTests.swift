import Testing
import TransitSystem

@testable import TransitKit
@testable import TransitTestSupport

/// However large a board is, its answers equal its files.
@Suite struct LargeBoardTests {
  let sandbox: Sandbox
  let a: Clone
  let git = "git -C .git/transit/shared/files"

  init() throws {
    sandbox = try Sandbox()
    a = try sandbox.largeBoard()
  }

  @Test func listsEqualWhatTheFilesSay() throws {
    var random = Seeded(3)
    for round in 0..<knob("CACHE_ROUNDS", 90) / 5 {
      try disturb(using: &random, round: round)
      try expectListsEqualFiles(limit: 1 + random.below(40), "round \(round)")
    }
  }

  @Test func anEditInPlaceIsFoundAndNeverOverwritten() throws {
    try a.sh("transit list && transit move 2 planning")

    try a.renameInPlace(1, to: "by hand")
    try a.sh("transit edit 1 --priority high")
    #expect(try a.sh("git grep -h 'by hand' refs/transit/tasks").contains("\"by hand\""))

    try a.renameInPlace(2, to: "committed")
    #expect(try a.sh("transit commit && transit list").contains("committed"))

    try a.renameInPlace(3, to: "synced")
    #expect(try a.sh("transit sync && transit list").contains("synced"))
    #expect(try sandbox.remote.sh("git grep -h synced transit-tasks").contains("\"synced\""))
    #expect(try a.sh("\(git) status --porcelain") == "")

    try a.sh("transit list && echo broken >> \(a.boardFile(of: 4))")
    #expect(try a.attempt("transit check").status == 1)
  }

  @Test func anEditInPlaceShowsInEveryAnswer() throws {
    try a.sh("transit list && transit show 1 && transit board --print")
    try a.renameInPlace(16, to: "by hand")
    for command in ["list", "list -n 400", "board --json", "search hand", "export"] {
      #expect(try a.sh("transit " + command).contains("by hand"), "\(command)")
    }
    try a.replace("\"parentId\": null", with: "\"parentId\": \"\(a.task(1).id)\"", in: a.boardFile(of: 16))
    #expect(try a.json("show 1")["subtasks"].numbers.contains(16))
  }

  @Test func anIncomingChangeMergesWithAnEditInPlace() throws {
    let b = try sandbox.clone("b").quiet
    try b.sh("transit edit 1 --priority low && transit sync")
    try a.sh("transit list && transit edit 1 --label here")
    try a.renameInPlace(1, to: "by hand")
    try a.sh("transit sync")
    let task = try a.task(1)
    #expect(task.name == "by hand")
    #expect(task.priority == .low)
    #expect(task.labels == ["here"])
  }

  private func disturb(using random: inout Seeded, round: Int) throws {
    let number = random.below(2) == 0 ? 1 + random.below(10) : 40 * (1 + random.below(50))
    switch random.below(8) {
    case 0, 1: try a.store.move(.task(number), to: random.pick(TaskStatus.allCases))
    case 2: try a.offline.addTask("new\(round)")
    case 3: try a.sh("transit rank \(number) --top || true")
    case 4: try a.renameInPlace(number, to: "hand\(round)")
    case 5: try a.sh("cp \(a.boardFile(of: number)) \(a.boardFile(of: 11 + round).parentPath)/twin\(round).json")
    case 6: try a.sh("echo broken > \(a.boardFile(of: 11 + round).parentPath)/broken\(round).json")
    default: try a.sh("find .git/transit/shared/files -name 'twin*' -delete -o -name 'broken*' -delete")
    }
  }

  private func expectListsEqualFiles(limit: Int, _ note: Testing.Comment) throws {
    let store = try a.store
    let files = try Inventory(StoreLocation(root: store.root, layout: nil)).tasks.map(\.task.summary)
    let tasks = Dictionary(files.map { ($0.id, $0) }) { first, _ in first }.values
    let active = TaskOrder.board.sorted(tasks.filter { !$0.status.isTerminal })
    #expect(try store.tasks(matching: TaskQuery { $0.limit = limit }) == Array(active.prefix(limit)), note)
    #expect(try store.tasks(matching: TaskQuery()) == active, note)

    var progress: [RecordID: TaskProgress] = [:]
    for task in tasks {
      if let parent = task.parentID { progress[parent, default: TaskProgress()].count(task.status) }
    }
    for listed in [Array(active.prefix(limit)), active] {
      let counted = try store.read { try $0.context(of: listed).subtaskProgress }
      #expect(listed.map { counted[$0.id] } == listed.map { progress[$0.id] }, note)
    }
  }
}
