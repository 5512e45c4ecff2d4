/// A goal of a project, which some of its tasks lead to.
public struct Milestone: Sendable, Hashable, Identifiable {
  /// Where a milestone stands. Later releases may add statuses, so a `switch` needs a default.
  public struct Status: Sendable, Hashable, RawRepresentable, CaseIterable {
    /// Its name, such as `open`.
    public let rawValue: String

    /// Creates a status from its name.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// Being worked towards.
    public static let open = Status(rawValue: "open")
    /// Reached.
    public static let done = Status(rawValue: "done")
    /// Given up.
    public static let abandoned = Status(rawValue: "abandoned")

    /// Every status of this release.
    public static let allCases = [open, done, abandoned]

    package static var words: [String] { allCases.map(\.rawValue) }

    package init?(loosely text: String) {
      guard let match = Self.allCases.first(where: { $0.rawValue == text.looseKey }) else { return nil }
      self = match
    }

    package init(parsing text: String) throws(TransitError) {
      guard let match = Self(loosely: text) else {
        let expected = Self.words.joined(separator: ", ")
        throw TransitError(
          .invalidStatus, "\(text.quoted) is not a status of a milestone. Expected one of: \(expected).")
      }
      self = match
    }
  }

  /// The identity, which never changes.
  public package(set) var id: RecordID
  /// The project it belongs to.
  public package(set) var projectID: RecordID
  /// One line. Names match trimmed and without case, and differ within a project.
  public package(set) var name: String
  /// What it is about, or nil.
  public package(set) var description: String?
  /// Where it stands.
  public package(set) var status = Status.open
  /// The day by which it should be reached.
  public package(set) var dueDate: CalendarDay?
  /// When it was added.
  public package(set) var creationDate: Timestamp
  /// Values that lost a merge, by field name, kept until that field is next edited.
  public var superseded: [String: [String]] { losers.texts }
  /// The names of the fields whose clearing lost a merge. JSON shows each as a null in `superseded`.
  public var supersededClearings: [String] { losers.clearings }
  package var losers = Losers()
  package var stamps = Stamps()
  package var unknown: [String: JSON] = [:]
  package var layout = KeyLayout()

  package init(id: RecordID, projectID: RecordID, name: String, creationDate: Timestamp) {
    self.id = id
    self.projectID = projectID
    self.name = name
    self.creationDate = creationDate
  }

  package var hasEnded: Bool { status == .done || status == .abandoned }

  package func isNamed(_ other: String) -> Bool { name.trimmed.lowercased() == other.trimmed.lowercased() }

  package func isOverdue(on today: CalendarDay) -> Bool { !hasEnded && dueDate.map { $0 < today } == true }
}

/// A way to name a milestone.
public struct MilestoneReference: Sendable, Hashable, CustomStringConvertible {
  /// The name or id.
  public let description: String
  package let isID: Bool
  /// The project to look in; nil for any.
  package var project: ProjectReference?

  /// The milestone with a name, trimmed and without case; or else with eight or more leading characters of its id.
  public static func named(_ name: String, in project: ProjectReference? = nil) -> MilestoneReference {
    MilestoneReference(description: name, isID: false, project: project)
  }

  /// The milestone with an id.
  public static func id(_ id: RecordID) -> MilestoneReference { .idText(id.description) }

  package static func idText(_ text: String) -> MilestoneReference { MilestoneReference(description: text, isID: true) }
}

/// Changes to a milestone. What is nil is left as it is.
public struct MilestoneEdit: Sendable, Hashable {
  /// A new name.
  public var name: String?
  /// A new description. An empty one clears it.
  public var description: String?
  /// A new status.
  public var status: Milestone.Status?
  /// A new due date. `.some(nil)` clears it.
  public var dueDate: CalendarDay??

  /// Creates an edit: `MilestoneEdit { $0.status = .done }`.
  public init(_ configure: (inout MilestoneEdit) -> Void = { _ in }) { configure(&self) }

  /// Takes the due date that a person typed. An empty one clears it.
  package mutating func setDueDate(parsing text: String, today: CalendarDay) throws(TransitError) {
    dueDate = .some(text.trimmed.isEmpty ? nil : try CalendarDay(parsing: text, today: today))
  }

  package func apply(to milestone: inout Milestone) throws(TransitError) {
    if let name {
      milestone.name = try Limits.line(name, as: "milestone name")
      milestone.losers["name"] = nil
    }
    if let description {
      milestone.description = try Limits.text(description, as: "description").nonEmpty
      milestone.losers["description"] = nil
    }
    if let status {
      milestone.status = try Milestone.Status(parsing: status.rawValue)
      milestone.losers["status"] = nil
    }
    if let dueDate {
      milestone.dueDate = dueDate
      milestone.losers["dueDate"] = nil
    }
  }
}
