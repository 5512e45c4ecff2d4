/// A group of tasks with a name and a colour.
public struct Project: Sendable, Hashable, Identifiable {
  /// The identity, which never changes.
  public package(set) var id: RecordID
  /// One line. Names match trimmed and without case.
  public package(set) var name: String
  /// What the project is about.
  public package(set) var description: String
  /// The colour of its cards.
  public package(set) var color: ProjectColor
  /// The repository that its tasks are about. Transit compares it with remotes and never contacts it.
  public package(set) var gitRepo: String?
  /// Whether it has left the board, the pickers and default lists.
  public package(set) var isArchived = false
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

  package init(id: RecordID, name: String, description: String, color: ProjectColor, creationDate: Timestamp) {
    self.id = id
    self.name = name
    self.description = description
    self.color = color
    self.creationDate = creationDate
  }

  /// The last part of ``gitRepo``, in lower case.
  package var repositoryName: String? {
    gitRepo.flatMap { RepositoryAddress($0).name ?? RepositoryAddress("/" + $0).name }
  }

  package func isNamed(_ other: String) -> Bool { name.trimmed.lowercased() == other.trimmed.lowercased() }
}

/// A project's colour.
public struct ProjectColor: Sendable, Hashable, LosslessStringConvertible {
  /// The colour as `#rrggbb`.
  public let description: String

  /// Reads `#rrggbb` or `#rgb`, with or without the `#`, or the name of a palette colour such as `teal`.
  public init?(_ text: String) {
    let text = text.trimmed
    let digits = text.removingPrefix("#") ?? text
    if digits.utf8.allSatisfy({ $0.hexValue != nil }), digits.utf8.count == 6 || digits.utf8.count == 3 {
      description = "#" + (digits.utf8.count == 6 ? digits : digits.map { "\($0)\($0)" }.joined())
    } else if let named = Self.palette.first(where: {
      $0.name == text.lowercased() || ($0.name, text) == ("grey", "gray")
    }) {
      self = named.color
    } else {
      return nil
    }
  }

  private init(hex: String) { description = hex }

  package init(parsing text: String) throws(TransitError) {
    guard let color = ProjectColor(text) else {
      let names = Self.palette.map(\.name)
      throw .invalid(
        "\(text.quoted) is not a colour.\(Suggestion.sentence(for: text, among: names)) "
          + "Expected a hex value such as #3b82f6, or one of: \(names.joined(separator: ", ")).")
    }
    self = color
  }

  /// Mid-tones that can be told apart on light and dark backgrounds, in the order that new projects take them.
  package static let palette: [(name: String, color: ProjectColor)] = [
    ("blue", "#3b82f6"), ("orange", "#e8790c"), ("green", "#22a55b"), ("purple", "#a05ce8"), ("pink", "#e5509b"),
    ("teal", "#12a5a0"), ("yellow", "#c49a06"), ("red", "#e5484d"), ("indigo", "#6e6ef0"), ("cyan", "#1ba3d4"),
    ("brown", "#a87d55"), ("grey", "#87909c"),
  ].map { ($0, ProjectColor(hex: $1)) }

  package static var neutral: ProjectColor { palette[palette.count - 1].color }

  /// The first palette colour among those that are least used.
  package static func unused(among used: [ProjectColor]) -> ProjectColor {
    palette.map(\.color).min { a, b in used.count { $0.rgb == a.rgb } < used.count { $0.rgb == b.rgb } } ?? neutral
  }

  package var rgb: UInt32 { description.utf8.compactMap(\.hexValue).reduce(0) { $0 << 4 | UInt32($1) } }
}
