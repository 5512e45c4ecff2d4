import TransitKit

package struct ShowDiff: StoreOperation {
  package static let signature = Signature(
    "show-diff", "What changed in the tasks, in a range of commits.", takes: [Parameter("range", .string)],
    effect: .reads, tool: .unlisted(resultKey: "changes"))

  private let range: String?

  package init(of range: String?) { self.range = range }

  package init(_ input: Input) { self.init(of: input.string("range")) }

  package func run(on store: TaskStore) throws -> StoreDiff { try store.diff(range) }

  package func json(of diff: StoreDiff, on store: TaskStore, for fields: FieldSelection?) -> JSON { diff.json }
}

package struct ShowReport: StoreOperation {
  package static let signature = Signature(
    "show-report", "What was finished, and how long it took.",
    takes: [
      Parameter("since", .string), Parameter("project", .oneOrMore(.string)),
      Parameter("milestone", .oneOrMore(.string)),
    ], effect: .reads, tool: .unlisted())

  private let since: String?
  private let projects: [String]
  private let milestones: [String]

  package init(since: String?, in projects: [String], milestones: [String] = []) {
    self.milestones = milestones
    self.since = since
    self.projects = projects
  }

  package init(_ input: Input) {
    self.init(since: input.string("since"), in: input.strings("project"), milestones: input.strings("milestone"))
  }

  package func run(on store: TaskStore) throws -> ProgressReport {
    let now = store.options.now()
    let start = try since.map { try Timestamp(parsing: $0, now: now) } ?? now.adding(seconds: -28 * 86400)
    return try store.report(
      since: start, projects: projects.map(ProjectReference.named), milestones: milestones.map { .named($0) })
  }

  package func json(of report: ProgressReport, on store: TaskStore, for fields: FieldSelection?) -> JSON { report.json }
}

package struct ShowChangelog: StoreOperation {
  package static let signature = Signature(
    "show-changelog", "The tasks that were finished in a range of commits.",
    takes: [Parameter("range", .string), .fields] + [TaskField.milestone, .project].flatMap(\.filterParameters),
    effect: .reads, tool: .unlisted())

  private let range: String?
  private let query: TaskQuery

  package init(of range: String?, matching query: TaskQuery) {
    self.range = range
    self.query = query
  }

  package init(_ input: Input) throws {
    var query = TaskQuery.all
    try input.filter(&query)
    self.init(of: input.string("range"), matching: query)
  }

  package func run(on store: TaskStore) throws -> Changelog { try store.changelog(range, matching: query) }

  package func json(of notes: Changelog, on store: TaskStore, for fields: FieldSelection?) throws -> JSON {
    [
      "from": JSON(notes.start), "to": JSON(notes.end),
      "tasks": try store.read { try $0.json(notes.tasks, for: fields) },
    ]
  }
}
