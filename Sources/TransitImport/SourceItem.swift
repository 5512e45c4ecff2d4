import TransitKit

/// The formats that can be imported.
package enum ImportFormat: String, Vocabulary {
  case beads, backlog, taskwarrior, github, jira, linear, csv, transit

  package static var noun: String { "format" }
  package static var errorCode: TransitError.Code { .invalidInput }

  package var title: String {
    switch self {
    case .beads: "beads"
    case .backlog: "Backlog.md"
    case .taskwarrior: "Taskwarrior"
    case .github: "GitHub issues"
    case .jira: "Jira"
    case .linear: "Linear"
    case .csv: "a spreadsheet"
    case .transit: "a Transit export"
    }
  }
}

/// One record of another tracker, in its own words.
struct SourceItem {
  struct Comment {
    var id: String?
    var author: String?
    var date: String?
    var text: String
  }

  /// Where the record is, for a message: "line 3".
  let place: String
  var id: String?
  /// What tells it from every record of every other source, if the source has such a thing.
  var globalID: String?
  /// Its id here, if it comes from Transit's own CSV.
  var ownID: RecordID?
  var url: String?
  var project: String?
  var title: String?
  var description: String?
  var status: String?
  /// What the format says the status means, where it says more than the word does.
  var statusMeaning: TaskStatus?
  var type: String?
  var priority: String?
  var assignee: String?
  var labels: [String] = []
  /// The ids of the records that it waits for.
  var blockers: [String] = []
  var comments: [Comment] = []
  var created: String?
  var updated: String?
  var ended: String?
  /// Whatever has no field, by metadata key.
  var metadata: [String: String] = [:]

  init(at place: String) { self.place = place }

  /// Keeps a value that has no field.
  mutating func keep(_ key: String, _ value: String?) {
    guard let value, !value.trimmed.isEmpty else { return }
    let name = "import." + key.printable.trimmed.shortened(to: 100)
    metadata[name] = metadata[name].map { $0 + ", " + value } ?? value
  }
}

/// What a reader made of its input.
struct SourceContent {
  var items: [SourceItem] = []
  /// The records that are not tasks, counted by the reason.
  var passedOver: [String: Int] = [:]
  var invalid: [(place: String, cause: String)] = []
  var archive: [ArchivedRecord] = []
}

/// The fields of one JSON record. Each is taken once, and those that are left go into metadata.
struct LooseFields {
  private var members: [(key: String, member: JSONObject.Member)?]

  init(_ object: JSONObject) { members = object.members.map { (Self.key($0.key), $0) } }

  /// The value of the first of some keys that has one. Letter case and underscores do not count.
  mutating func take(_ keys: String...) -> JSON {
    var found = JSON.null
    for key in keys {
      guard let index = members.lastIndex(where: { $0?.key == key }), let value = members[index].take()?.member.value
      else { continue }
      if found == .null { found = value }
    }
    return found
  }

  func keepRest(in item: inout SourceItem) {
    for case (_, let member)? in members { item.keep(member.key, member.value.plainText) }
  }

  static func key(_ name: String) -> String {
    String(bytes: name.utf8.filter { $0 != .underscore && $0 != .space && $0 != .hyphen }).lowercased()
  }
}

extension JSON {
  /// A value as text: a string as it is, anything else as JSON, and nothing for an empty one.
  var plainText: String? {
    self == .null || self == [] || self == [:] ? nil : (string ?? integer.map(String.init) ?? compactText).nonEmpty
  }

  /// The items of an array, or of a string with commas.
  var items: [JSON] { array ?? string.map { $0.commaItems.map(JSON.string) } ?? (self == .null ? [] : [self]) }

  /// The name of a person, label or milestone, whether it is a string or an object.
  var name: String? {
    object == nil ? plainText : ["login", "name", "title"].lazy.compactMap { self[$0].plainText }.first
  }
}

extension String {
  var commaItems: [String] { pieces(separatedBy: ",").map(\.trimmed).filter { !$0.isEmpty } }

  /// The text with line feeds for line ends.
  var withLineFeeds: String {
    utf8.contains(.carriageReturn)
      ? split(omittingEmptySubsequences: false) { $0 == "\r\n" || $0 == "\r" }.joined(separator: "\n") : self
  }
}
