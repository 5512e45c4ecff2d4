import TransitCore

/// What a source says of a task's parent, milestone, dates, links and position, in its own words.
///
/// `PlanReader` makes fields of these once every task is known. A value that it cannot use is kept as metadata.
struct SourcePlan {
  struct Value {
    /// What the source calls it.
    let name: String
    fileprivate(set) var written: String

    var text: String { written.trimmed }
    var metadataKey: String { ImportKeys.prefix + name }
    var linkKind: TaskLink.Kind { SourcePlan.linkKinds[name.folded] ?? .relatesTo }
  }

  private static let linkKinds: [String: TaskLink.Kind] = [
    "related": .relatesTo, "relatesto": .relatesTo, "outwardissuelinkrelates": .relatesTo,
    "inwardissuelinkrelates": .relatesTo, "duplicates": .duplicates, "outwardissuelinkduplicate": .duplicates,
    "supersedes": .supersedes, "discoveredfrom": .discoveredFrom,
  ]

  /// What trackers call each field, best first, with letters and digits only.
  static let names: [TaskField: [String]] = [
    .parent: [
      "parentchild", "parenttaskid", "parentkey", "parentissue", "parentid", "parent", "parenttask",
      "customfieldepiclink",
    ],
    .milestone: ["milestone", "projectmilestone"], .dueDate: ["due", "duedate", "dueat", "dueon", "deadline"],
    .deferDate: ["startdate", "deferuntil", "deferdate", "wait", "scheduled"], .links: linkKinds.keys.sorted(),
    .rank: ["order", "ordinal", "customfieldrank"],
  ]

  private static let usualNames: [TaskField: String] = [
    .parent: "parent", .milestone: "milestone", .dueDate: "due", .deferDate: "start date", .links: "related",
    .rank: "order",
  ]
  private static let fields = Dictionary(uniqueKeysWithValues: names.flatMap { field, all in all.map { ($0, field) } })

  private var values: [TaskField: [Value]] = [:]

  init() {}

  /// What an earlier import could not use, or had no field for.
  init(keptIn metadata: [String: String]) {
    for (key, text) in metadata {
      guard let name = key.removingPrefix(ImportKeys.prefix), let field = Self.field(named: name) else { continue }
      add(text, to: field, as: name)
    }
  }

  /// The field that a source's key or column is for, if it is one of the plan's.
  static func field(named name: String) -> TaskField? { fields[name.folded] }

  /// The best first.
  subscript(field: TaskField) -> [Value] { values[field] ?? [] }

  var days: [String] { (self[.dueDate] + self[.deferDate]).map(\.text) }
  var namesTasks: Bool { !self[.parent].isEmpty || !self[.links].isEmpty }
  var all: [Value] { Array(values.values.joined()) }

  /// A second value under one name joins the first.
  mutating func add(_ text: String?, to field: TaskField, as given: String? = nil) {
    guard let text, !text.trimmed.isEmpty, let name = given ?? Self.usualNames[field] else { return }
    if let index = self[field].firstIndex(where: { $0.name == name }) {
      values[field]?[index].written += ", " + text
      return
    }
    func order(_ value: Value) -> (Int, String) {
      (Self.names[field]?.firstIndex(of: value.name.folded) ?? 0, value.name)
    }
    values[field] = (self[field] + [Value(name: name, written: text)]).sorted { order($0) < order($1) }
  }

  /// The value that has a name, by default the field's usual one.
  func text(of field: TaskField, named name: String? = nil) -> String? {
    self[field].first { $0.name == name ?? Self.usualNames[field] }?.written
  }

  @discardableResult
  mutating func take(_ field: TaskField, named name: String? = nil) -> String? {
    defer { values[field]?.removeAll { $0.name == name ?? Self.usualNames[field] } }
    return text(of: field, named: name)
  }
}
