/// A link from one task to another, which blocks nothing.
public struct TaskLink: Sendable, Hashable, Comparable {
  /// What a link says. Later releases may add kinds, so a `switch` needs a default.
  public struct Kind: Sendable, Hashable, RawRepresentable, CaseIterable {
    /// Its name, such as `relates-to`.
    public let rawValue: String

    /// Creates a kind from its name.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// The two have to do with each other.
    public static let relatesTo = Kind(rawValue: "relates-to")
    /// The task says what the other already does.
    public static let duplicates = Kind(rawValue: "duplicates")
    /// The task takes the other's place.
    public static let supersedes = Kind(rawValue: "supersedes")
    /// The task was found during work on the other.
    public static let discoveredFrom = Kind(rawValue: "discovered-from")

    /// Every kind of this release.
    public static let allCases = [relatesTo, duplicates, supersedes, discoveredFrom]
  }

  /// What it says.
  public let kind: Kind
  /// The task that it leads to.
  public let taskID: RecordID

  package init(_ kind: Kind, to taskID: RecordID) {
    self.kind = kind
    self.taskID = taskID
  }

  /// Reads `relates-to ID`, with a kind of any release.
  package init?(stored text: String) {
    guard let (kind, target) = text.cut(at: " "), let id = RecordID(target.trimmed), !kind.isEmpty else { return nil }
    self.init(Kind(rawValue: kind), to: id)
  }

  package var stored: String { "\(kind.rawValue) \(taskID)" }

  /// Orders links by kind, and then by id.
  public static func < (a: TaskLink, b: TaskLink) -> Bool { a.stored.precedes(b.stored) }
}

extension TaskLink.Kind {
  package static var words: [String] { allCases.map(\.rawValue) }

  package init(parsing text: String, strictly: Bool = false) throws(TransitError) {
    let match = Self.allCases.first { strictly ? $0.rawValue == text : $0.rawValue.looseKey == text.looseKey }
    guard let match else {
      let suggestion = Suggestion.sentence(for: text, among: Self.words)
      throw .invalid(
        "\(text.quoted) is not a kind of link.\(suggestion) Expected one of: \(Self.words.joined(separator: ", ")).")
    }
    self = match
  }
}
