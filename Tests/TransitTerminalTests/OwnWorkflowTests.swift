import Testing
import TransitKit

@testable import TransitTerminal
@testable import TransitTestSupport

/// The board under a team's own workflow.
@Suite struct OwnWorkflowTests {
  private func board(of clone: Clone, width: Int = 80) throws -> BoardState {
    BoardState(try clone.store.load(Needs()), width: width, height: 24, palette: .monochrome, version: "1")
  }

  @Test(arguments: [2, 3, 9, 40]) func everyColumnCanBeReached(count: Int) throws {
    let a = try Sandbox().started(.branch)
    let statuses = (1...count).map {
      JSON.object(["name": .string("step-\($0)"), "category": $0 == count ? "done" : "working"])
    }
    try a.store.setWorkflow(JSON.object(["statuses": .array(statuses)]).compactText)
    try a.sh("transit add one")
    for width in [30, 80] {
      var state = try board(of: a, width: width)
      for step in 2...count {
        _ = state.type(">")
        #expect(state.selected?.status.rawValue == "step-\(step)")
        #expect(state.screen.contains("Step \(step) 1") && state.screen.contains("T-1"), "\(state.screen)")
      }
      #expect(state.type(">").isEmpty)
    }
  }

  @Test func itFollowsAChangeOfWorkflowWhileOpen() throws {
    let a = try Sandbox().team(tasks: ["one", "two", "three"])
    try a.sh("transit move 1 2 3 doing")
    var state = try board(of: a)
    #expect(state.screen.contains("Doing 3/2!"))
    _ = state.type("6")
    try a.sh("transit workflow set simple")
    _ = state.handle(.loaded(try a.store.load(Needs())))
    #expect(state.columns.map(\.count) == [0, 3, 0])
    #expect(state.screen.contains("To Do 0"))
  }

  @Test func aChoiceIsPickedAndANumberTyped() throws {
    let a = try Sandbox().team(tasks: ["one"])
    let id = try a.task(1).id
    var form = Form(editing: try a.store.read { try TaskSheet(.id(id), in: $0) })
    let row = try #require(form.fields.firstIndex { $0.label.hasPrefix("severity") })
    #expect(form.fields[row].options.map(\.label) == ["none", "minor", "major"])
    form.choose(2, in: row)
    form.focus = row + 1
    form.paste("4")
    _ = try a.store.apply(form.change())
    #expect(try a.task(1).metadata == ["severity": "major", "cost": "4"])
  }
}
