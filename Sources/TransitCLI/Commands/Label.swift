import TransitAPI
import TransitKit
import TransitTerminal

extension Command {
  static let labelList = Command(
    name: "label list", summary: "List the labels, with how many tasks have each", pages: true, example: "label list"
  ) { call in
    let labels = try call.answer(QueryLabels()) { labels, _ in
      table(labels.map { [Line($0.name, .bold), Line($0.total.counted("task")), Line("\($0.active) active", .dim)] })
    }
    if labels.isEmpty, !call.console.isJSON {
      call.console.note("There are no labels. Add one with: transit edit TASK --label LABEL")
    }
  }

  static let labelRename = Command(
    name: "label rename", summary: "Rename a label on every task",
    details: "Ended tasks get the new label too, in the same commit. If the new label is in use, the two become one.",
    operands: [Operand(name: "OLD", kind: .item(of: .labels)), Operand(name: "NEW")], options: [.dryRun], writes: true,
    example: "label rename auth login"
  ) { call in
    let old = call.operands[0]
    let new = call.operands[1]
    let rename = RenameLabel(old, to: new)
    try call.perform(rename) { ids, transaction in
      let verb = call.has(.dryRun) ? "Would rename" : "Renamed"
      try call.console.print(
        json: rename.json(of: ids, in: transaction, for: call.console.fields),
        text: [Line("\(verb) \(old.quoted) to \(new.quoted) on \(ids.count.counted("task")).")])
    }
  }
}
