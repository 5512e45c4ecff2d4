import TransitKit

extension Command {
  static let tick = ticking(true, name: "tick", summary: "Tick items of a task's checklist", report: "Ticked")
  static let untick = ticking(false, name: "untick", summary: "Clear the ticks of items", report: "Unticked")

  private static func ticking(_ isDone: Bool, name: String, summary: String, report: String) -> Command {
    Command(
      name: name, summary: summary,
      details:
        "The checklist is the lines like \"- [ ] An item\" in the description. \"transit show\" gives their numbers.",
      operands: [Operand(name: "TASK", kind: .task), Operand(name: "ITEM", count: 1...Int.max)], writes: true,
      example: "\(name) T-1 1 2"
    ) { call in
      let numbers = try call.operands.dropFirst().flatMap(\.commaItems).map { text in
        guard let number = Int(text) else {
          throw call.arguments.failure("\(text.quoted) is not the number of an item. Expected a whole number from 1.")
        }
        return number
      }
      let edit = TaskEdit { for number in numbers { $0.ticks[number] = isDone } }
      let noun = edit.ticks.count == 1 ? "item" : "items"
      try call.apply(
        edit, to: call.task,
        report: "\(report) \(noun) \(edit.ticks.keys.sorted().map(String.init).joined(separator: ", ")) of")
    }
  }
}
