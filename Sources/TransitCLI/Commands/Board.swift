import TransitAPI
import TransitKit
import TransitTerminal
import TransitWeb

private let printed = Option("print", "Print the board once, at COLUMNS wide")
private let html = Option("html", "Print one self-contained, read-only web page")

extension Command {
  static let board = Command(
    name: "board", summary: "Open the kanban board",
    details: "Press ? there for the keys. Without a terminal it prints once.",
    options: [printed, html, .inProjects, .at, .branches], writes: true, example: "board --print -p Website"
  ) { call in
    let console = call.console
    let projects = call.arguments.all(.inProjects).map(ProjectReference.named)
    let store: TaskStore
    do {
      store = try call.store
    } catch let error as TransitError where error.code == .notAStore && !call.arguments.namesCommand && !console.isJSON
    {
      try call.console.printHelp(for: call.arguments)
      throw error
    }
    if console.isInteractive, !console.isJSON, ![printed, html, .at].contains(where: call.has) {
      return try BoardApp.run(
        store, projects: projects, showsBranches: call.has(.branches), palette: console.palette,
        version: Program.version)
    }
    let title = call[.at] ?? store.branchHint
    try ShowBoard(of: projects, from: call.viewpoint()).run(on: store) { content, view in
      guard !call.has(html) else { return try console.print(document: BoardPage.html(content, in: view, title: title)) }
      try console.print(
        json: BoardJSON.json(content, title: title),
        text: PrintedBoard.lines(content, title: title, width: console.width ?? 120, palette: console.palette))
    }
  }
}
