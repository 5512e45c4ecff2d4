import TransitKit

private let before = Option("before", value: "TASK", kind: .task, "Put it just before this task")
private let after = Option(
  "after", value: "TASK", kind: .task, "Put it just after this task, which is ranked too if it is not")
private let top = Option("top", "Put it before every other task")
private let bottom = Option("bottom", "Put it last among the ranked tasks")
private let clear = Option("clear", "Take it out of the manual order")
private let places = [before, after, top, bottom, clear]

extension Command {
  static let rank = Command(
    name: "rank", summary: "Give a task a place in the manual order",
    details:
      "In a column, tasks that are ready for the next step stay first, ranked cards follow, and then the rest. next goes by priority, then rank, then age.",
    operands: [Operand(name: "TASK", kind: .task)], options: places, writes: true, example: "rank T-2 --before T-1"
  ) { call in
    guard places.count(where: call.has) == 1 else {
      throw call.arguments.failure("Say where, with one of --before TASK, --after TASK, --top, --bottom or --clear.")
    }
    let position = try call.rankPosition()
    try call.apply(
      TaskEdit { $0.rank = .some(position) }, to: call.task, report: position == nil ? "Unranked" : "Ranked")
  }
}

extension Invocation {
  fileprivate func rankPosition() throws -> RankPosition? {
    if let task = self[before] { return .before(try TaskReference(parsing: task)) }
    if let task = self[after] { return .after(try TaskReference(parsing: task)) }
    return has(top) ? .top : has(bottom) ? .bottom : nil
  }
}
