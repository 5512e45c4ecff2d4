/// The bridged fields of a task that one side linked to an issue while the other imported it.
///
/// An export may be older than the link, and the bridge would send its values over the issue's. So what the import gave
/// stands in for the ancestor: only an edit made after it can change the linked version.
struct ImportBesideLink {
  private static let singles: [TaskField] = [.name, .description, .status, .assignee, .milestone, .parent]
  private static let sets: [TaskField] = [.labels, .blockedBy]

  /// The values that both sides are to have before their other fields merge.
  private var settled: [String: JSON] = [:]
  /// The edits made after the import that lost, because the linked version differs from the import too.
  private(set) var losers: [(field: StoredField, value: JSON?)] = []

  private let base: JSONObject?
  private let linked: JSONObject
  private let imported: JSONObject
  private let marks: ImportMarks

  /// Nil unless just one version has an issue, and the other has had an import since their ancestor.
  init?(base: JSONObject?, ours: JSONObject, theirs: JSONObject) {
    let isOursLinked = ours[BridgeKeys.issue] != nil
    guard isOursLinked != (theirs[BridgeKeys.issue] != nil) else { return nil }
    self.base = base
    linked = isOursLinked ? ours : theirs
    imported = isOursLinked ? theirs : ours
    guard let stored = imported[ImportMarks.key], stored != base?[ImportMarks.key] else { return nil }
    marks = ImportMarks(stored)
    for field in Self.singles where linked[field.key] != imported[field.key] { settleValue(.key(field.key)) }
    for field in Self.sets where linked[field.key] != imported[field.key] { settleSet(.key(field.key)) }
  }

  func applied(to version: JSONObject) -> JSONObject {
    var version = version
    for (key, value) in settled { version[key] = value }
    return version
  }

  private mutating func settleValue(_ field: StoredField) {
    // The import had no news here, so the ancestor is the true one.
    if let base, marks.include(base[field], as: field) { return }
    if marks.include(linked[field], as: field) { return take(field, from: imported) }
    let isEdited = !marks.include(imported[field], as: field) && !isEmpty(field, in: imported)
    // An import leaves no mark for a parent or a milestone that it left empty.
    let isOnlyValue = isEmpty(field, in: linked) && [.parent, .milestone].contains(field.taskField)
    if isEdited, isOnlyValue { return }
    take(field, from: linked)
    if isEdited { losers.append((field, imported[field])) }
  }

  private mutating func settleSet(_ field: StoredField) {
    let ancestral = base?[field]?.array ?? []
    let importedItems = imported[field]?.array ?? []
    let linkedItems = linked[field]?.array ?? []
    let kept = linkedItems.filter { importedItems.contains($0) || !marks.include($0, as: field) }
    let added = importedItems.filter { !marks.include($0, as: field) && !ancestral.contains($0) }
    settled[field.name] = .array(kept + added.filter { !kept.contains($0) })
  }

  private mutating func take(_ field: StoredField, from version: JSONObject) {
    let keys = field.taskField == .status ? RecordMerge.statusKeys : [field.name]
    for key in keys { settled[key] = version[key] ?? .null }
  }

  private func isEmpty(_ field: StoredField, in version: JSONObject) -> Bool { field.text(of: version[field]) == nil }
}
