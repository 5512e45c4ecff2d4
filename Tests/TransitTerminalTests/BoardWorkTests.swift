import Testing
import TransitKit

@testable import TransitTerminal
@testable import TransitTestSupport

/// The board on a real store: queries, marks, lanes and ticks.
@Suite struct BoardWorkTests {
  let a: Clone

  init() throws {
    a = try Sandbox().repository()
    try a.addTasks(4)
    try a.sh("transit milestone add m && transit edit 1 2 --label ui && transit edit 2 --assignee ann")
  }

  private func board(width: Int = 130, height: Int = 30) throws -> BoardState {
    BoardState(try a.store.load(Needs()), width: width, height: height, palette: .monochrome, version: "1")
  }

  /// Types, makes the changes that the board asks for, and shows it the result.
  private func use(_ state: inout BoardState, _ keys: String) throws {
    for case .change(let change) in state.type(keys) {
      let (message, task) = try a.store.apply(change)
      _ = state.handle(.finished(message, task: task))
    }
    _ = state.handle(.loaded(try a.store.load(state.needs)))
  }

  @Test func aQueryIsCompletedAndSavedAsAView() throws {
    var state = try board()
    try use(&state, "/la\t\t -@a\t\r")
    #expect(state.search.text == "label:ui -@ann")
    #expect(state.columns.joined().map(\.number) == [1])
    try use(&state, "v\rfree\r")
    try use(&state, "\u{1B}")
    try use(&state, "v\r")
    #expect(state.search.text == "view:free")
    #expect(state.columns.joined().map(\.number) == [1])
  }

  @Test func theInboxHasACountAndOpensItsTask() throws {
    try a.sh("transit comment 3 'for @tester' --as bob")
    var state = try board()
    _ = state.handle(.inboxChanged(try a.store.inbox()))
    #expect(state.screen.contains("Inbox (1)"))
    try use(&state, "i\r")
    #expect(state.screen.contains("for @tester") && !state.screen.contains("Inbox (1)"))
    #expect(try a.store.inbox() == [])
    try use(&state, "C\r!\u{13}")
    #expect(try a.notes(on: 3) == ["for @tester!"])
    try use(&state, "Cd")
    #expect(try a.notes(on: 3) == [])
  }

  @Test func aBrokenQueryKeepsTheLastAnswerAndSaysWhy() throws {
    var state = try board()
    try use(&state, "/label:ui")
    try use(&state, " stauts:x")
    #expect(state.columns.joined().count == 2)
    #expect(state.screen.contains("Did you mean"))
  }

  @Test(arguments: [
    (">", "status:planning"), ("mjj\r", "status:spec"), ("A\r", "@me"), ("Lnew\r", "label:new"), ("M\r", "milestone:m"),
  ])
  func markedCardsChangeInOneCommit(keys: String, query: String) throws {
    var state = try board()
    let before = try a.head
    try use(&state, " j " + keys)
    #expect(try a.numbers("list --sort number " + query) == [2, 4])
    #expect(try a.sh("git rev-parse HEAD^") == before)
  }

  @Test func aLabelThatAllHaveIsRemovedAndHiddenCardsAreUnmarked() throws {
    var state = try board()
    try use(&state, "*/label:ui -@ann\r")
    try use(&state, "L\r")
    #expect(try a.numbers("list label:ui") == [2])
  }

  @Test(arguments: [(from: 4, to: 6, order: [3, 2, 4, 1]), (from: 7, to: 5, order: [4, 1, 3, 2])])
  func aDragReorders(from: Int, to: Int, order: [Int]) throws {
    var state = try board()
    try use(&state, "z\u{1B}[<0;5;\(from)M\u{1B}[<32;5;\(to)M\u{1B}[<0;5;\(to)m")
    #expect(try a.numbers("list") == order)
  }

  @Test func lanesRunAcrossTheColumns() throws {
    try a.sh("transit edit 4 --assignee ann -s spec && transit edit 3 --parent 1 -s spec")
    var state = try board()
    try use(&state, "ww")
    let rows = state.frame().lines.dropFirst(3).prefix(4).map {
      $0.text.split { " ╌▎▾".contains($0) }.joined(separator: " ")
    }
    #expect(rows == ["ann 2", "T-2 t2 T-4 t4", "No assignee 2", "T-1 t1 T-3 t3"])
    try use(&state, "jll")
    #expect(state.selected?.number == 3)
    try use(&state, "w")
    #expect(state.screen.contains("▾ T-1 t1 1"))
  }

  @Test func aSmallScreenOpensOnTheWorkAndCountsEveryColumn() throws {
    let state = try board(width: 80, height: 24)
    #expect(state.selected?.number == 4)
    #expect(state.screen.contains("[Idea 4]  Plan 0  Spec 0  Active 0  Done 0"))
  }

  @Test func anyChecklistItemCanBeTicked() throws {
    try a.store.edit(.task(4), TaskEdit { $0.addedItems = (1...40).map { "item \($0)" } })
    var state = try board()
    try use(&state, "\r")
    try use(&state, "\u{1B}[Z ")
    #expect(try a.task(4).checklist.map(\.isDone).lastIndex(of: true) == 39)
    #expect(state.screen.contains("[x] item 40"))
  }
}
