import TransitKit
import TransitTerminal

extension Command {
  static let initialize = Command(
    name: "init", summary: "Start tracking tasks in this repository",
    details: "Creates .transit, and a git repository if there is none. It is harmless to repeat.", writes: true,
    example: "init"
  ) { call in
    let creation = try TaskStore.initialize(at: call.namedFolder ?? ".", options: call.options)
    let store = creation.store
    var lines: [Line] = creation.madeRepository ? [Line("Created a git repository in \(store.root).")] : []
    if creation.madeStore {
      lines += [
        Line("Created \(store.root)/.transit."), "", Line("What Transit does in this repository", .bold),
        "  It commits each task change on the current branch, with only the files in .transit.",
        "  It pushes the branch transit-ids, which holds task numbers and no text, when you add a task.",
        "  It pushes your branch only on \"transit sync\", and only if no code would go with it.",
      ]
    } else {
      lines.append(Line("\(store.root)/.transit is already set up."))
    }
    let steps =
      (try store.projects().isEmpty ? ["project add Website -d \"The public site\""] : []) + [
        "add \"Fix login redirect\" -t bug", "board",
      ]
    try call.console.print(
      json: ["path": .string(store.root + "/.transit"), "created": .bool(creation.madeStore)],
      text: lines + ["", Line("Next", .bold)] + steps.map { Line("  transit " + $0) })
  }
}
