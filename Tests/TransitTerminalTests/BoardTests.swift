import Testing
import TransitKit

@testable import TransitTerminal
@testable import TransitTestSupport

/// The board's state and drawing, without a terminal or a store.
@Suite struct BoardTests {
  private static func content(_ statuses: [TaskStatus], name: String = "Task") -> TaskBoard {
    var random = Seeded(1)
    var content = TaskBoard()
    let projects = ["App", "Web"].map {
      Project(id: random.id(), name: $0, description: "x", color: .neutral, creationDate: Timestamp(seconds: 0))
    }
    content.context.projects = ProjectDirectory(projects)
    content.tasks = TaskOrder.board.sorted(
      statuses.enumerated().map { index, status in
        var task = TaskRecord(
          id: random.id(), name: name, type: .bug, projectID: projects[index % 2].id,
          creationDate: Timestamp(seconds: 0))
        task.number = index + 1
        task.move(to: status, at: Timestamp(seconds: Int64(index)))
        return task.summary
      })
    return content
  }

  private func board(_ content: TaskBoard, width: Int = 130) -> BoardState {
    BoardState(Loaded(content), width: width, height: 30, palette: .monochrome, version: "1")
  }

  @Test func columnsPutHandoffsFirstAndAbandonedLast() {
    let state = board(Self.content([.readyForReview, .inProgress, .inProgress, .done, .abandoned, .done]))
    #expect(state.columns.map { $0.map(\.number) } == [[], [], [], [1, 3, 2], [6, 4, 5]])
    #expect(state.screen.contains("► Ready for review"))
    #expect(state.screen.contains("╌ abandoned"))
    #expect(state.screen.contains("No ideas yet"))
    let now = Timestamp(seconds: 48 * 3600 + 1)
    let dates = [nil, Timestamp(seconds: 0), Timestamp(seconds: 1)]
    #expect(dates.map { BoardColumn.shows(status: .done, completionDate: $0, at: now) } == [true, false, true])
  }

  @Test func theLayoutFollowsTheWidth() {
    let content = Self.content(TaskStatus.allCases)
    #expect(
      [200, 100, 80, 60, 40].map { board(content, width: $0) }.map { [$0.visibleColumns, $0.firstColumn] } == [
        [5, 0], [4, 0], [3, 1], [2, 2], [1, 3],
      ])
    #expect(board(content, width: 40).screen.contains("Idea 1 Plan 1 Spec 2 [Active 2] Done 2"))
  }

  @Test func movingGivesAColumnsFirstStatus() throws {
    var state = board(Self.content([.readyForImplementation]))
    let id = try #require(state.selected?.id)
    let steps: [(TaskStatus, TaskStatus)] = [
      (.readyForImplementation, .inProgress), (.inProgress, .done), (.done, .inProgress), (.inProgress, .spec),
    ]
    #expect(state.type(">>><<") == steps.map { .change(.move(id, from: $0, to: $1)) })
    #expect(state.type("\u{1B}[<0;55;5M\u{1B}[<32;4;9M\u{1B}[<0;4;9m") == [.change(.move(id, from: .spec, to: .idea))])
  }

  @Test func theSelectionStaysOnItsTaskAndTheFilterChangesCounts() {
    var state = board(Self.content([.idea, .idea, .idea]))
    _ = state.type("j")
    _ = state.handle(.loaded(Loaded(Self.content([.idea, .idea, .idea, .idea, .idea]))))
    #expect(state.selected?.number == 2)
    _ = state.type("fj \r")
    #expect(state.screen.contains("Idea 2"))
    #expect(state.screen.contains("Filter (1)"))
    #expect(state.selected?.number == 2)
  }

  @Test func aFormSavesOnlyWhatChangedAndKeepsItOnRefusal() throws {
    let a = try Sandbox().repository()
    let task = try a.store.addTask(
      "one",
      details: TaskEdit {
        $0.assignee = "me"
        $0.metadata = ["old": "two\nlines"]
      })
    var state = board(try a.store.load(Needs()).content)
    #expect(state.type("e\u{1}new \u{1B}[Z\u{1B}[Zkey\t\u{1B}[200~a\rb\u{1B}[201~\u{13}").isEmpty)
    let edit = TaskEdit {
      $0.name = "new one"
      $0.metadata = ["key": "a\nb"]
    }
    #expect(try state.handle(.loaded(a.store.load(state.needs))) == [.change(.edit(task.id, edit))])
    _ = state.handle(.refused("Busy."))
    #expect(state.screen.contains("! Busy."))
    _ = state.type("\t\t\t")
    #expect(state.screen.contains("new one"))
  }

  @Test func cardsSwapPlacesWithoutMovingTheOthers() throws {
    let a = try Sandbox().repository()
    try a.addTasks(4)
    var state = board(try a.store.load(Needs()).content)
    for case .change(let change) in state.type("jjJK") + state.type("K") { _ = try a.store.apply(change) }
    #expect(state.selected?.number == 2)
    #expect(try a.numbers("list") == [4, 2, 3, 1])
    #expect(state.content.tasks.map(\.number) == [4, 2, 3, 1])
  }

  @Test func aDigitTicksAnItemOfTheOpenTask() throws {
    let a = try Sandbox().repository()
    let task = try a.store.addTask("one", details: TaskEdit { $0.addedItems = ["a", "b"] })
    var state = board(try a.store.load(Needs()).content)
    _ = state.type("\r")
    _ = try state.handle(.loaded(a.store.load(state.needs)))
    #expect(state.type("23") == [.change(.edit(task.id, TaskEdit { $0.ticks = [2: true] }))])
  }

  @Test func noInputAtAnySizeOverflowsTheScreen() {
    var random = Seeded(9)
    let content = Self.content(
      (0..<30).map { _ in random.pick(TaskStatus.allCases) },
      name: "日本語のタスク 👩‍👩‍👧 e\u{301} \u{1B}[2J and some more words to wrap")
    var state = board(content)
    for _ in 0..<400 {
      let mouse =
        "\u{1B}[<\(random.pick([0, 32, 64, 65]));\(random.below(140));\(random.below(40))\(random.pick(["M", "m"]))"
      for effect in state.type(
        random.pick("hjkl<>acemfo/,?xzwvALMJK *\r\t日".map(String.init) + ["\u{1B}", "\u{1B}", mouse, mouse]))
      {
        if case .change = effect { _ = state.handle(random.pick([.finished("Done", task: nil), .refused("No")])) }
      }
      _ = state.handle(.loaded(Loaded(content, for: state.needs)))
      if random.below(10) == 0 {
        _ = state.handle(.resized(width: 1 + random.below(200), height: 1 + random.below(50)))
      }
      let lines = state.frame().lines
      #expect(lines.count <= state.height)
      #expect(lines.allSatisfy { $0.text.cells <= state.width })
      #expect(lines.allSatisfy { !$0.text.contains("\u{1B}") })
    }
    #expect(["日本", "👩‍👩‍👧", "e\u{301}", "❤️", "🇳🇱", "ｶ", "한"].map(\.cells) == [4, 2, 1, 2, 2, 1, 2])
  }

  @Test func onlyChangedRowsAreRedrawnInThePalette() {
    let line = Line("b", Style(.bold, color: .rgb(0x3B82F6)))
    func update(_ palette: Palette) -> String {
      String(bytes: Screen.update(from: ["same", "a"], to: ["same", line], cursor: nil, width: 9, palette: palette))
    }
    #expect(!update(.trueColor).contains("same"))
    #expect(update(.trueColor).contains("[2;1H\u{1B}[1;38;2;59;130;246mb"))
    #expect(update(.indexed).contains("[1;38;5;69mb"))
    #expect(update(.monochrome).contains("[1mb"))
  }
}

extension BoardState {
  var screen: String { frame().lines.map(\.text).joined(separator: "\n") }

  mutating func type(_ bytes: String) -> [Effect] {
    var decoder = InputDecoder()
    return (decoder.decode(bytes.bytes) + decoder.flush()).flatMap { handle(.input($0)) }
  }
}
