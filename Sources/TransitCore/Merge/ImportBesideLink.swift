/// The bridged fields of a task that one side linked to an issue while the other imported it.
///
/// An export may be older than the link, and the bridge would send its values over the issue's. So what the import gave
/// stands in for the ancestor: only an edit made after it can change the linked version.
struct ImportBesideLink {
  private static let singles: [TaskField] = [.name, .description, .status, .assignee, .milestone, .parent]
  private static let sets: [TaskField] = [.labels, .blockedBy]

  /// The values that the merge is to have, whatever the stamps say.
  private var settled: [String: JSON] = [:]
  /// The edits made after the import that lost, because the linked version differs from the import too.
  private var losers: [(field: StoredField, value: JSON?)] = []

  private let base: JSONObject?
  private let linked: JSONObject
  private let imported: JSONObject
  private let marks: ImportMarks
  /// What either side had as superseded already.
  private let earlierLosers: Losers

  /// Nil unless just one version has an issue, and the other has had an import since their ancestor.
  init?(base baseTask: TaskRecord?, ours ourTask: TaskRecord, theirs theirTask: TaskRecord) {
    let isOursLinked = ourTask.unknown[BridgeKeys.issue] != nil
    guard isOursLinked != (theirTask.unknown[BridgeKeys.issue] != nil) else { return nil }
    let (base, ours, theirs) = (baseTask?.stored, ourTask.stored, theirTask.stored)
    earlierLosers = ourTask.losers.merging(theirTask.losers, uniquingKeysWith: +)
    self.base = base
    linked = isOursLinked ? ours : theirs
    imported = isOursLinked ? theirs : ours
    guard let stored = imported[ImportMarks.key], stored != base?[ImportMarks.key] else { return nil }
    marks = ImportMarks(stored)
    for field in Self.singles where linked[field.key] != imported[field.key] { settleValue(.key(field.key)) }
    for field in Self.sets where linked[field.key] != imported[field.key] { settleSet(.key(field.key)) }
  }

  func applied(to merged: TaskRecord) throws -> TaskRecord {
    var stored = merged.stored
    for (key, value) in settled { stored[key] = value }
    var task = try merged.replacingValues(with: stored)
    for key in settled.keys {
      task.losers[key]?.removeAll { earlierLosers[key]?.contains($0) != true }
      if task.losers[key]?.isEmpty == true { task.losers[key] = nil }
    }
    for (field, value) in losers { task.losers.add(field.text(of: value), to: field.name) }
    return task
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
    let keys = field.taskField == .status ? RecordFields.statusKeys : [field.name]
    for key in keys { settled[key] = version[key] ?? .null }
  }

  private func isEmpty(_ field: StoredField, in version: JSONObject) -> Bool { field.text(of: version[field]) == nil }
}
