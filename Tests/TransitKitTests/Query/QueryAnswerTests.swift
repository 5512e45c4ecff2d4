import Testing
import TransitKit

@testable import TransitTestSupport

/// Random queries on random stores, beside a filter that is written as plainly as it can be.
@Suite struct QueryAnswerTests {
  /// A query, with what it means.
  private struct Sample {
    let text: String
    let matches: (TaskRecord) -> Bool
    /// Whether a task that matches does so by a term about ended tasks, and the same for the negated query.
    var asks: (TaskRecord) -> Bool = { _ in false }
    var asksWhenNegated: (TaskRecord) -> Bool = { _ in false }

    var negated: Sample {
      Sample(text: "-(\(text))", matches: { !matches($0) }, asks: asksWhenNegated, asksWhenNegated: asks)
    }

    func and(_ other: Sample) -> Sample {
      let both = { matches($0) && other.matches($0) }
      return Sample(
        text: "(\(text)) (\(other.text))", matches: both, asks: { both($0) && (asks($0) || other.asks($0)) },
        asksWhenNegated: { asksWhenNegated($0) || other.asksWhenNegated($0) })
    }

    func or(_ other: Sample) -> Sample {
      let meaning = negated.and(other.negated).negated
      return Sample(
        text: "\(text) OR \(other.text)", matches: meaning.matches, asks: meaning.asks,
        asksWhenNegated: meaning.asksWhenNegated)
    }
  }

  private static let words = ["login", "logo", "cache", "export"]
  private static let today = CalendarDay(ordinal: 21915 + 10)

  private func fill(_ clone: Clone, using random: inout Seeded) throws {
    try clone.store.write { transaction in
      try transaction.addProject("App", description: "x")
      try transaction.addMilestone("Version 1", in: .named("Web"))
    }
    var ids: [RecordID] = []
    for day in 0..<10 {
      var edits: [TaskEdit] = []
      for _ in 0..<6 { edits.append(edit(after: ids, using: &random)) }
      ids += try clone.at(day * 86400 + 3600).store.write { transaction in
        try edits.map { try transaction.addTask("task", details: $0) }
      }
    }
  }

  private func edit(after ids: [RecordID], using random: inout Seeded) -> TaskEdit {
    var edit = TaskEdit()
    let project = random.pick(["Web", "App"])
    edit.name = random.pick(Self.words) + " " + random.pick(Self.words).uppercased()
    edit.project = .named(project)
    edit.status = random.pick(TaskStatus.allCases)
    edit.type = random.pick(TaskType.allCases)
    edit.priority = random.pick(Priority.allCases + [nil])
    edit.assignee = random.pick(["Tester", "ann", "me", nil])
    edit.addedLabels = ["ui", "API", "needs review"].filter { _ in random.below(3) == 0 }
    edit.description = random.pick(["slow page", nil])
    edit.metadata = random.pick([[:], ["team": "a"], ["team": "b"]])
    if random.below(2) == 0 { edit.dueDate = Self.today.adding(days: random.below(20) - 5) }
    if project == "Web", random.below(2) == 0 { edit.milestone = .named("Version 1") }
    if !ids.isEmpty, random.below(3) == 0 { edit.addedBlockers = [.id(random.pick(ids))] }
    return edit
  }

  private func terms(among tasks: [TaskRecord]) -> [Sample] {
    let active = Set(tasks.filter { !$0.status.isTerminal }.map(\.id))
    let isBlocked = { (task: TaskRecord) in active.contains(task.id) && task.blockedBy.contains(where: active.contains)
    }
    let hasEnded = { (task: TaskRecord) in task.status.isTerminal }
    let ending = { (text: String, matches: @escaping (TaskRecord) -> Bool) in
      Sample(text: text, matches: matches, asks: matches)
    }
    func daysAhead(_ task: TaskRecord) -> Int? { task.dueDate.map { Int($0.ordinal - Self.today.ordinal) } }
    func age(_ task: TaskRecord) -> Int { Int(Self.today.ordinal - CalendarDay(inUTC: task.creationDate).ordinal) }
    let plain: [(String, (TaskRecord) -> Bool)] = [
      ("status:idea,In-Progress", { [.idea, .inProgress].contains($0.status) }), ("type:bug", { $0.type == .bug }),
      ("priority:high,low", { $0.priority == .high || $0.priority == .low }), ("no:priority", { $0.priority == nil }),
      ("assignee:me", { $0.assignee == "Tester" }), (#"assignee:"me""#, { $0.assignee == "me" }),
      ("@ANN", { $0.assignee == "ann" }),
      ("label:UI,api", { $0.labels.contains("ui") || $0.labels.contains("API") }),
      (#"label:"Needs Review""#, { $0.labels.contains("needs review") }), ("has:label", { !$0.labels.isEmpty }),
      (#"milestone:"version 1""#, { $0.milestoneID != nil }), ("has:description", { $0.description != nil }),
      ("meta.team:a", { $0.metadata["team"] == "a" }), ("no:meta.team", { $0.metadata["team"] == nil }),
      ("due:<7d", { daysAhead($0).map { $0 < 7 } ?? false }), ("due:>=1w", { daysAhead($0).map { $0 >= 7 } ?? false }),
      ("due:today..3d", { daysAhead($0).map((0...3).contains) ?? false }),
      ("created:>4d", { age($0) < 4 }), ("created:2030-01-02..2030-01-03", { (8...9).contains(age($0)) }),
      ("is:overdue", { !hasEnded($0) && daysAhead($0).map { $0 < 0 } ?? false }), ("is:blocked", isBlocked),
      ("is:ready", { $0.status == .readyForImplementation && $0.assignee == nil && !isBlocked($0) }),
      ("log", { $0.name.lowercased().contains("log") }), ("slow", { $0.description != nil }),
      (#""login cache""#, { $0.name == "login CACHE" }), ("name:xpor", { $0.name.lowercased().contains("export") }),
      ("blocked-by:1", { task in task.blockedBy.contains { id in tasks.contains { $0.id == id && $0.number == 1 } } }),
    ]
    return plain.map { Sample(text: $0, matches: $1) } + [
      ending("status:done") { $0.status == .done }, ending("is:ended", hasEnded),
      Sample(text: "is:active", matches: { !hasEnded($0) }, asksWhenNegated: hasEnded),
    ]
  }

  private func query(of terms: [Sample], depth: Int, using random: inout Seeded) -> Sample {
    guard depth > 0 else { return random.pick(terms) }
    let first = query(of: terms, depth: random.below(depth), using: &random)
    let second = query(of: terms, depth: depth - 1, using: &random)
    return random.pick([first.and(second), first.or(second), first.or(second), second.negated])
  }

  @Test(arguments: 1...3) func answersEqualThoseOfANaiveFilter(seed: Int) throws {
    var random = Seeded(seed)
    let clone = try Sandbox().repository()
    try fill(clone, using: &random)
    let store = try clone.at(10 * 86400 + 3600).store
    let tasks = try clone.tasks.map { try store.task($0) }
    let terms = terms(among: tasks)
    for sample in terms + (0..<100).map({ _ in query(of: terms, depth: 1 + random.below(3), using: &random) }) {
      var query = try TaskQuery(parsing: sample.text)
      query.order = .number
      let listed = tasks.filter { sample.matches($0) && (!$0.status.isTerminal || sample.asks($0)) }
      #expect(try store.tasks(matching: query).map(\.number) == listed.map(\.number), "\(sample.text)")
      query.includesAll = true
      #expect(
        try store.tasks(matching: query).map(\.number) == tasks.filter(sample.matches).map(\.number),
        "\(sample.text) --all")
    }
  }
}
