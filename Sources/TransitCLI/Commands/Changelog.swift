import TransitAPI
import TransitKit

private let milestone = TaskField.milestone.filterOption

extension Command {
  static let changelog = Command(
    name: "changelog", summary: "Write release notes of what was finished, in Markdown",
    details:
      "The range is A..B, or A for all since. The default is all since the last tag, or with --milestone, the whole milestone.",
    operands: [Operand(name: "RANGE", kind: .branch, count: 0...1)], options: [milestone, .inProjects], pages: true,
    example: "changelog"
  ) { call in
    var query = TaskQuery.all
    try call.filter(&query)
    let notes = ShowChangelog(of: call.operands.first, matching: query)
    guard call.console.isJSON else {
      return try call.console.print(document: notes.run(on: call.store).markdown(titled: call[milestone]))
    }
    try call.run(notes) { _ in [] }
  }
}

extension Changelog {
  private static let headings: KeyValuePairs<TaskType, String> = [
    .feature: "Features", .bug: "Bug fixes", .documentation: "Documentation", .research: "Research", .chore: "Chores",
  ]

  fileprivate func markdown(titled name: String?) -> String {
    let limits = [start.map { "since " + $0 }, end.map { "up to " + $0 }].compactMap { $0 }
    let title = ([name ?? "Changes"] + limits).joined(separator: " ")
    let own = Workflow.current.types.filter { type in !Self.headings.contains { $0.key == type } }
    let headings = own.map { (key: $0, value: WorkflowDefinition.Status.title(of: $0.rawValue)) } + Self.headings
    let sections = headings.compactMap { type, heading -> String? in
      let items = tasks.filter { $0.type == type }.map { "- \(Markdown.item($0.name)) (\($0.handle))\n" }
      return items.isEmpty ? nil : "### \(heading)\n\n" + items.joined()
    }
    return (["## \(Markdown.inline(title))\n"] + (sections.isEmpty ? ["No task was finished.\n"] : sections)).joined(
      separator: "\n")
  }
}
