/// A stretch of days with the tasks that are planned for it, from any project.
public struct Sprint: Sendable, Hashable, Identifiable {
  /// The identity, which never changes.
  public package(set) var id: RecordID
  /// One line. Names match trimmed and without case.
  public package(set) var name: String
  /// Its first day.
  public package(set) var startDate: CalendarDay
  /// Its last day.
  public package(set) var endDate: CalendarDay
  /// Its figures as they were when it was closed; nil while it is open.
  public package(set) var result: SprintFigures?
  /// When it was added.
  public package(set) var creationDate: Timestamp
  package var losers = Losers()
  package var stamps = Stamps()
  package var unknown: [String: JSON] = [:]
  package var layout = KeyLayout()

  /// The name that stands for the sprint that is under way.
  package static let current = "current"
  package static let mostDays = 366

  package init(id: RecordID, name: String, startDate: CalendarDay, endDate: CalendarDay, creationDate: Timestamp) {
    (self.id, self.name, self.startDate, self.endDate, self.creationDate) = (id, name, startDate, endDate, creationDate)
  }

  /// Whether it has been closed.
  public var isClosed: Bool { result != nil }

  /// The metadata by which a task that has left it says whether it was committed or added.
  package var leaverKey: String { "sprint.left." + id.short }
}

extension Sprint: NamedRecord {
  var precedence: Int32 { startDate.ordinal }
}

extension ProjectDirectory {
  /// The open sprint that has today among its days, or else the one that began last.
  package func currentSprint(on today: CalendarDay) -> Sprint? {
    let begun = sprints.filter { !$0.isClosed && $0.startDate <= today }
    return begun.last { today <= $0.endDate } ?? begun.last
  }

  /// By its name, by the start of its id, or as `current`.
  package func findSprint(_ text: String, on today: CalendarDay) throws(TransitError) -> Sprint {
    let isCurrent = text.trimmed.lowercased() == Sprint.current
    let matches = isCurrent ? currentSprint(on: today).map { [$0] } ?? [] : sprints(fitting: text)
    guard let match = matches.first else {
      let open = sprints.filter { !$0.isClosed }.prefix(12).map { "\($0.name.quoted) from \($0.startDate)" }
      let cause =
        isCurrent
        ? "No sprint is under way."
        : "There is no sprint \(text.quoted).\(Suggestion.sentence(for: text, among: sprints.map(\.name)))"
      let choices: Message =
        open.isEmpty ? "\(step: .addSprint)" : "The open ones are: \(open.joined(separator: ", "))."
      throw TransitError(.sprintNotFound, advising: "\(cause) \(choices)")
    }
    guard matches.count == 1 else {
      throw .invalid(
        "\(matches.count) sprints match \(text.quoted): \(matches.map(\.id.short).joined(separator: ", ")). Name one by its id, and rename it."
      )
    }
    return match
  }
}
