import TransitAPI
import TransitKit
import TransitTerminal

extension Command {
  static let viewSave = Command(
    name: "view save", summary: "Keep a query under a name, for the whole team",
    details:
      "Use it as view:NAME in any query, or with v on the board. It replaces a view of that name. In it, me is whoever asks.",
    operands: [Operand(name: "NAME", kind: .view), Operand(name: "QUERY", kind: .query, count: 1...Int.max)],
    writes: true,
    example: "view save triage type:bug no:priority"
  ) { call in
    let view = try call.store.perform(
      SaveView(call.operands[0], query: call.queryText(of: Array(call.operands.dropFirst()))))
    let use = "transit list " + ("view:" + view.name.queryValue).shellWord
    try call.console.print(json: view.json, text: [Line("Saved view \(view.name). To see it, run: \(use)")])
  }

  static let viewList = Command(name: "view list", summary: "List the saved views", example: "view list") { call in
    let views = try call.answer(QueryViews()) { views, _ in table(views.flatMap(\.rows)) }
    if views.isEmpty, !call.console.isJSON {
      call.console.note("There are no views. Save one with: transit view save NAME QUERY")
    }
  }

  static let viewRemove = Command(
    name: "view remove", summary: "Remove a saved view", operands: [Operand(name: "VIEW", kind: .view)], writes: true,
    example: "view remove triage"
  ) { call in
    let view = try call.store.perform(RemoveView(named: call.operands[0]))
    try call.console.print(json: view.json, text: [Line("Removed view \(view.name), which was: \(view.query)")])
  }
}

extension SavedView {
  fileprivate var rows: [[Line]] {
    [[Line(name, .bold), Line(query)]] + superseded.map { [Line("  superseded", .dim), Line($0 ?? "(removed)", .dim)] }
  }
}
