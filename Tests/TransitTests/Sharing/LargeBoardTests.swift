import Testing
import TransitKit
import TransitStorage
import TransitSystem

@testable import TransitUpkeep

/// A large board trusts its folders' stamps and stages in an overlay. Neither may change an answer or lose an edit.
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
    #expect(try a.sh("ls .git/transit/shared/git/transit").contains("-large.sqlite"), "The board counts as large")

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

  @Test func aDeletedFolderComesBackAsItWas() throws {
    try a.sh("transit edit 1 --name renamed && transit add fresh && rm -r .git/transit/shared/files/.transit")
    #expect(try a.task(1).name == "renamed")
    #expect(try a.tasks.last?.name == "fresh")
  }

  @Test func aPersonsOwnGitThereUndoesNothing() throws {
    try a.sh("transit move 1 planning && transit add fresh && \(git) restore . && \(git) clean -fdq")
    try a.sh("transit move 2 planning && transit comment 2 note")
    try a.renameInPlace(8, to: "by hand")
    try a.sh("\(git) commit -qam mine")
    #expect(try a.sh("\(git) diff --name-only HEAD^ HEAD") == a.file(of: .task(8)))
    #expect(try a.sh("transit commit && transit list").contains("by hand"))

    try a.sh("transit move 3 planning && transit sync")
    let b = try sandbox.clone("b").quiet
    #expect(try b.numbers("list --status planning --sort number") == [1, 2, 3])
    #expect(try b.json("show 2")["comments"].array?.count == 1)
    #expect(try b.tasks.last?.name == "fresh")
  }

  @Test(arguments: ["core.splitIndex true", "feature.manyFiles true"])
  func gitAgreesWithTheIndexAfterEveryWrite(setting: String) throws {
    let many = (1...199).map(String.init).joined(separator: " ")
    try a.sh("git config \(setting) && rm .git/transit/shared/git/index && \(git) reset -q")
    let steps = [
      "transit move 1 planning", "transit add é", "transit move 1 spec", "transit edit \(many) --label many",
      "transit comment 1 note", "transit undo", "transit edit 2 --label x", "\(git) status", "transit edit 3 --label x",
      "transit edit 4 --label x",
    ]
    for step in steps {
      try a.sh(step)
      #expect(try a.sh("\(git) --no-optional-locks status --porcelain") == "", "\(step)")
    }
    #expect(try hasOverlay)
    #expect(try a.sh("ls .git/transit/shared/git | grep -c sharedindex") == "1")
  }

  @Test func aKilledWriteIsWhollyThereOrWhollyAbsent() throws {
    for step in 1... {
      let result = try a.attempt("HARNESS_FAULT='kill \(step)' transit edit 1 2 --label step\(step)")
      try a.sh("transit list")
      #expect(try a.task(1).labels == a.task(2).labels, "step \(step)")
      let head = try a.sh("\(git) rev-parse HEAD")
      #expect(try a.sh("transit commit >/dev/null && \(git) rev-parse HEAD") == head, "step \(step)")
      if result.succeeded { break }
    }
    #expect(try a.sh("\(git) status --porcelain") == "")
  }

  private var hasOverlay: Bool {
    get throws { try #require(Files.status(a.path + "/.git/transit/shared/git/index")).size < 1000 }
  }

  private func disturb(using random: inout Seeded, round: Int) throws {
    let number = random.below(2) == 0 ? 1 + random.below(10) : 40 * (1 + random.below(50))
    switch random.below(8) {
    case 0, 1: try a.store.move(.task(number), to: random.pick(TaskStatus.allCases))
    case 2: try a.offline.addTask("new\(round)")
    case 3: try a.sh("transit rank \(number) --top || true")
    case 4:
      try a.renameInPlace(number, to: "hand\(round)")
      try a.sh("transit commit")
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
