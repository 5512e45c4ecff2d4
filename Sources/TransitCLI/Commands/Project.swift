import TransitAPI
import TransitKit
import TransitTerminal

private let color = Option(
  "color", value: "HEX|NAME", kind: .words(ProjectColor.palette.map(\.name)), "A colour such as #3b82f6 or teal")
private let repository = Option("repo", value: "URL", "The repository that its tasks are about")
private let newName = Option("name", value: "NAME", "A new name")
private let named = [Operand(name: "PROJECT", kind: .project)]

extension Command {
  static let projectAdd = Command(
    name: "project add", summary: "Add a project",
    details: "It needs a description. The colour defaults to an unused one from a palette.",
    operands: [Operand(name: "NAME")], options: [.description, color, repository], writes: true,
    example: "project add Website -d \"The public site\" --color teal"
  ) { call in
    var edit = try call.projectEdit()
    edit.name = call.operands[0]
    guard edit.description != nil else {
      throw call.arguments.failure("A project needs a description. Add: -d \"What it is about\"")
    }
    try call.changeProject(by: CreateProject(edit), report: "Added")
  }

  static let projectList = Command(
    name: "project list", summary: "List the projects",
    options: [Option("all", short: "a", "Include archived projects")], example: "project list"
  ) { call in
    let query = QueryProjects(includingArchived: call.has(.all))
    try call.store.answer(query) { projects, view in
      guard !call.console.isJSON else { return try call.console.print(query.json(of: projects, in: view, for: nil)) }
      guard !projects.isEmpty else {
        return call.console.note("There are no projects. \(view.projects.choices.commandLineText)")
      }
      let counts = try view.activeCounts()
      let rows = projects.map { project in
        [
          Theme.swatch(project, in: call.console.palette) + " " + Line(project.name, .bold),
          Line("\(counts[project.id] ?? 0) active\(project.isArchived ? ", archived" : "")"),
          Line(project.id.short, .dim),
          Line(project.description.lines.first ?? "", .dim),
        ]
      }
      try call.console.print(table(rows).map { $0.clipped(to: call.console.terminalWidth ?? .max) })
    }
  }

  static let projectShow = Command(
    name: "project show", summary: "Show a project", operands: named, example: "project show Website"
  ) { call in
    try call.read { view in
      let project = try view.projects.find(.named(call.operands[0]))
      let json = try view.json([project])[0]
      let created = project.creationDate == .unrecorded ? nil : project.creationDate.localText
      let facts: [(String, String?)] =
        [
          ("Active tasks", json["activeTaskCount"].compactText), ("Colour", project.color.description),
          ("Repository", project.gitRepo),
          ("Archived", project.isArchived ? "yes" : nil), ("Created", created),
          ("Id", project.id.description),
        ]
        + project.losers.shown.flatMap { field, values in
          values.map { ("Superseded " + field, $0) }
        }
      let heading = Theme.swatch(project, in: call.console.palette) + " " + Line(project.name, .bold)
      let description = project.description.wrapped(to: call.console.terminalWidth ?? .max).map { Line($0) }
      try call.console.print(
        json: json,
        text: [heading] + description + [""]
          + table(facts.compactMap { label, value in value.map { [Line(label + ":", .dim), Line($0)] } }))
    }
  }

  static let projectEdit = Command(
    name: "project edit", summary: "Change a project", operands: named,
    options: [newName, .description, color, repository], writes: true,
    example: "project edit Website --name Site --color orange"
  ) { call in
    let edit = try call.projectEdit()
    guard edit != ProjectEdit() else {
      throw call.arguments.failure("Say what to change: --name, -d, --color or --repo.")
    }
    try call.changeProject(by: EditProject(.named(call.operands[0]), edit), report: "Updated")
  }

  static let projectArchive = archiving(
    true, "archive", summary: "Take a project off the board and out of lists", report: "Archived")
  static let projectUnarchive = archiving(
    false, "unarchive", summary: "Bring an archived project back", report: "Brought back")

  private static func archiving(_ isArchived: Bool, _ verb: String, summary: String, report: String) -> Command {
    Command(
      name: "project " + verb, summary: summary, operands: named, writes: true, example: "project \(verb) Website"
    ) { call in
      let edit = ProjectEdit { $0.isArchived = isArchived }
      try call.changeProject(by: EditProject(.named(call.operands[0]), edit), report: report)
    }
  }
}

extension Invocation {
  fileprivate func projectEdit() throws -> ProjectEdit {
    var edit = ProjectEdit()
    edit.name = self[newName]
    edit.gitRepo = self[repository]
    edit.color = try self[color].map { try ProjectColor(parsing: $0) }
    edit.description = try self[.description].map { try text($0, as: "description") }
    return edit
  }

  fileprivate func changeProject<Change: WriteOperation>(by change: Change, report: String) throws
  where Change.Output == Project {
    try perform(change) { project, transaction in
      let verb = try transaction.hasChanges() ? report : "Nothing to change in"
      let line = Line(verb + " project ") + Line(project.name, Theme.style(of: project.color).adding(.bold))
      try console.print(json: change.json(of: project, in: transaction, for: nil), text: [line])
    }
  }
}
