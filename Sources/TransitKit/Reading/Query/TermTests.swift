import TransitCore

/// What each kind of term asks of a task. Negation is the caller's.
final class TermTests {
  typealias Test = (TaskSummary) throws -> Bool

  private let view: StoreView
  private lazy var searcher = Searcher(in: view)

  init(in view: StoreView) { self.view = view }

  func test(for term: QueryTerm) throws -> Test {
    try term.verify(in: view.workflow)
    switch term.key {
    case .category:
      let category = try StatusCategory(parsing: term.value)
      return { $0.status.category == category }
    case .ownField(let name):
      return try view.workflow.field(named: name).map { try test(of: $0, for: term) } ?? { _ in false }
    case .field(let field): return try test(of: field, for: term)
    case .state: return try test(for: term.state ?? .active)
    case .presence: return test(for: QueryPresence(named: term.value, in: view.workflow) ?? .checklist)
    case .date(let key):
      let range = try range(term.value, span: span(ofPast:))
      return { key.date(of: $0).map { range.contains($0.milliseconds) } ?? false }
    case .metadata(let key):
      var indexFilter = IndexFilter.all
      indexFilter.metadata = [key: [term.value]]
      return isAmong(try view.source.summaries(indexFilter).map(\.id))
    case .repository:
      let name = term.value.trimmed.lowercased()
      return { [view] in try view.repository(of: $0) == name }
    case .verified: return { [view] in try view.verified($0)?.rawValue == term.value.lowercased() }
    case .file:
      let path = term.value.split(separator: "/").filter { $0 != "." }.joined(separator: "/")
      guard !path.pieces(separatedBy: "/").contains(".."), !term.value.hasPrefix("/") else {
        throw TransitError.invalid("Give the path from the root of the working tree.")
      }
      return lazily { [self] in isAmong(try view.existingCode().trail.tasks(touching: path.nonEmpty ?? ".", in: view)) }
    case .released:
      return lazily { [view] in
        let test = try view.existingCode().trail.test(forReleaseIn: term.value, in: view)
        return { try view.source.task(withID: $0.id).map { try test($0.record) } ?? false }
      }
    case .text where term.value == QueryTerm.currentTask && !term.isQuoted:
      return isAmong([try view.taskOfCurrentBranch().id])
    case .text: return isAmong(try searcher.scores(for: term.value, asPhrase: term.isQuoted).keys)
    case .view: throw TransitError.invalid("A view cannot be used here.")
    }
  }

  private func test(of field: TaskField, for term: QueryTerm) throws -> Test {
    let value = valueReader(of: field)
    switch field.kind {
    case .word:
      let wanted = try view.workflow.words(of: field)?.word(parsing: term.value).name
      return { $0.values[field].word?.name == wanted }
    case .number:
      let range = try range(term.value) { try Self.span(ofNumber: $0, as: "the \(field.entry.noun)") }
      return { $0.values[field].amount.map { range.contains($0.millionths) } ?? false }
    case .line where field == .name, .prose:
      let part = term.value.lowercased()
      return { try value($0).text?.lowercased().contains(part) ?? false }
    case .line:
      let isActor = !term.isQuoted && ["me", "@me"].contains(term.value.lowercased())
      let name = isActor ? try view.actor() : term.value.trimmed
      let names = [name, term.isQuoted ? nil : name.removingPrefix("@")].compactMap { $0?.lowercased() }
      return { try value($0).text.map { names.contains($0.lowercased()) } ?? false }
    case .lines:
      let wanted = term.value.trimmed.lowercased()
      return { try value($0).texts.contains { $0.lowercased() == wanted } }
    case .day:
      let range = try range(term.value, span: span(ofDay:))
      return { try value($0).day.map { range.contains(Int64($0.ordinal)) } ?? false }
    case .project, .milestone, .sprint, .task, .tasks, .links:
      let wanted = try records(named: term.value, by: field)
      return { task in
        let value = try value(task)
        return value.id.map(wanted.contains) ?? value.ids.contains(where: wanted.contains)
      }
    case .pairs, .rank: return { _ in false }
    }
  }

  private func test(of field: WorkflowField, for term: QueryTerm) throws -> Test {
    guard field.kind != .text else {
      let wanted = term.value.trimmed.lowercased()
      return { $0.ownFields[field.name]?.lowercased() == wanted }
    }
    // A choice can itself look like a range.
    let exact = field.kind == .choice ? field.place(of: term.value) : nil
    let range = try range(exact == nil ? term.value : "") { text in
      let place = try exact ?? field.place(of: field.value(parsing: text, today: view.today)) ?? 0
      return place...place
    }
    return { $0.ownFields[field.name].flatMap(field.place(of:)).map(range.contains) ?? false }
  }

  private static func span(ofNumber text: String, as name: String) throws -> ClosedRange<Int64> {
    let number = try Amount(parsing: text, as: name).millionths
    return number...number
  }

  private func test(for state: QueryState) throws -> Test {
    switch state {
    case .active: return { !$0.status.isTerminal }
    case .ended: return { $0.status.isTerminal }
    case .overdue: return { [today = view.today] in $0.isOverdue(on: today) }
    case .blocked: return isAmong(try view.waiting(among: view.source.summaries(.active)).keys)
    case .waiting:
      let byClaims = try view.awaitingByClaims()
      return { !$0.status.isTerminal && ($0.openQuestion != nil || byClaims.contains($0.id)) }
    case .ready: return isAmong(try view.unordered(.ready(), among: nil).map(\.id))
    }
  }

  private func test(for presence: QueryPresence) -> Test {
    switch presence {
    case .checklist: return { $0.checklistProgress.total > 0 }
    case .field(let field):
      let value = valueReader(of: field)
      return { try field.entry.presence != .optional || !value($0).isEmpty }
    case .metadata(let key) where view.workflow.fields.contains { $0.name == key }: return { $0.ownFields[key] != nil }
    case .metadata(let key):
      let value = valueReader(of: .metadata)
      return { try value($0).pairs[key] != nil }
    }
  }

  /// For a test that needs git, which a query that is only being checked can do without.
  private func lazily(_ make: @escaping () throws -> Test) -> Test {
    var made: Test?
    return { task in
      let test = try made ?? make()
      made = test
      return try test(task)
    }
  }

  private func isAmong(_ ids: some Sequence<RecordID>) -> Test {
    let wanted = Set(ids)
    return { wanted.contains($0.id) }
  }

  private func valueReader(of field: TaskField) -> (TaskSummary) throws -> FieldValue {
    guard !field.entry.isListed else { return { $0.values[field] } }
    return { [source = view.source] in try source.task(withID: $0.id)?.record.values[field] ?? .empty }
  }

  private func records(named name: String, by field: TaskField) throws -> [RecordID] {
    switch field.kind.target {
    case .project: [try view.projects.find(.named(name)).id]
    case .milestone: try view.projects.milestones(fitting: .named(name)).map(\.id)
    case .sprint: [try view.projects.findSprint(name, on: view.today).id]
    case _ where name == QueryTerm.currentTask: [try view.taskOfCurrentBranch().id]
    default: [try view.stored(TaskReference(parsing: name)).record.id]
    }
  }

  private func range(_ text: String, span: (String) throws -> ClosedRange<Int64>) throws -> QueryRange {
    let range = try QueryRange(text, span: span)
    guard !range.isBackwards else {
      throw TransitError.invalid("The range ends before it starts. Put the earlier or lesser value first.")
    }
    return range
  }

  /// For a date of the plan, `7d` lies ahead.
  private func span(ofDay text: String) throws -> ClosedRange<Int64> {
    let day = Int64(try CalendarDay(parsing: text, today: view.today).ordinal)
    return day...day
  }

  /// For a date of the record, `7d` lies behind. A day, or an age in days or weeks, stands for that whole local day.
  private func span(ofPast text: String) throws -> ClosedRange<Int64> {
    let instant = try Timestamp(parsing: text, now: view.time)
    let isExact = text.lowercased().hasSuffix("h") || text.contains(":")
    let day = instant.localDay
    guard !isExact, let start = Timestamp(typed: day.description, now: view.time),
      let next = Timestamp(typed: day.adding(days: 1).description, now: view.time), start < next
    else { return instant.milliseconds...instant.milliseconds }
    return start.milliseconds...next.milliseconds - 1
  }
}
