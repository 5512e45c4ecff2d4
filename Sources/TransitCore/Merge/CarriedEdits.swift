/// The edits between two versions of a record, made again on a third from which someone has removed text.
///
/// What the first version had and the third lacks stays out. Where an edit has reworded such text, the words that it
/// kept become `…`.
package struct CarriedEdits {
  package private(set) var record: AnyRecord
  package private(set) var hasEdits = false
  package private(set) var hasLeftOutText = false

  /// What goes with other fields, or is nobody's edit.
  private static let bookkeeping = ["id", "creationDate", "superseded", "lastStatusChangeDate", "completionDate"]

  package init(from base: AnyRecord, to own: AnyRecord, onto theirs: AnyRecord, at moment: WriteMoment) throws {
    record = theirs
    let (old, target) = (base.record.stored, theirs.record.stored)
    var new = own.record.stored
    // An edit that lost to a value which has been removed since stands again.
    for (name, losers) in own.record.losers {
      guard case let field = StoredField(name), old[field] == new[field], old[field] != target[field],
        let text = losers.last(where: { base.record.losers[name]?.contains($0) != true })
      else { continue }
      new[field] = field.isProse ? JSON(lines: text) : text.map(JSON.string) ?? (field.isMetadata ? nil : .null)
    }
    // Transit names a branch after its task.
    if let branch = new[.metadata(ClaimMark.branch)]?.string, old[.metadata(ClaimMark.branch)] != .string(branch) {
      let named = [old, target].map { Self.words(in: StorePath.slug($0["name"]?.string ?? "", fallback: "")) }
      new[.metadata(ClaimMark.branch)] = .string(leavingOut(named[0].subtracting(named[1]), of: branch))
    }
    let joined = try RecordMerge.merge(base: nil, ours: base, theirs: theirs).record.stored
    var stored = target
    var displaced: [StoredField] = []
    for field in StoredField.all(in: [old, new], splittingMetadata: own.task != nil)
    where old[field] != new[field] && !Self.bookkeeping.contains(field.name) {
      stored[field] = value(of: field, in: own, from: old[field], to: new[field], onto: target[field])
      guard !["displayId", "formerDisplayIds"].contains(field.name), stored[field] != target[field] else { continue }
      hasEdits = true
      let isUnseen = target[field] != old[field] && joined[field] == target[field]
      if isUnseen, !field.isSet, !field.isProse { displaced.append(field) }
    }
    var edited = try theirs.replacingValues(with: stored).record
    if var task = edited as? TaskRecord, let other = theirs.task {
      task.restateStatus(asChangeFrom: other, at: own.task?.lastStatusChangeDate ?? task.lastStatusChangeDate)
      hasEdits = hasEdits || (task.number != other.number)
      edited = task
    }
    for field in displaced { edited.losers.add(field.text(of: target[field]), to: field.name) }
    record = (AnyRecord(edited) ?? theirs).stamped(since: theirs, at: moment)
  }

  private mutating func value(
    of field: StoredField, in own: AnyRecord, from old: JSON?, to new: JSON?, onto target: JSON?
  )
    -> JSON?
  {
    guard old != target else { return new }
    if field.isSet {
      let (before, after) = (old?.array ?? [], new?.array ?? [])
      let kept = (target?.array ?? []).filter { after.contains($0) || !before.contains($0) }
      return .array(kept + after.filter { !before.contains($0) && !kept.contains($0) })
    }
    if field.isProse {
      return JSON(lines(from: field.lines(of: old), to: field.lines(of: new), onto: field.lines(of: target)))
    }
    // What the bridge and imports keep there repeats the record's other values.
    if own.record.unknown[field.name] != nil { return target }
    let isFreeText = field.taskField == nil || field.taskField == .name
    guard isFreeText, !["status", "color", "dueDate", "startDate", "endDate"].contains(field.name),
      let text = new?.string
    else { return new }
    return .string(
      leavingOut(Self.words(in: old?.string ?? "").subtracting(Self.words(in: target?.string ?? "")), of: text))
  }

  private mutating func lines(from old: [String], to new: [String], onto target: [String]) -> [String] {
    let removed = Set(old).subtracting(target).filter { !Self.words(in: $0).isEmpty }
    let remaining = Self.words(in: target.joined(separator: " "))
    var cleaned = old
    var added: [String] = []
    for hunk in LineDiff.hunks(from: old, to: new).reversed() {
      let reworded = Self.words(in: old[hunk.range].filter(removed.contains).joined(separator: " ")).subtracting(
        remaining)
      let lines = hunk.lines.filter { !removed.contains($0) }.map { leavingOut(reworded, of: $0) }
      cleaned.replaceSubrange(hunk.range, with: lines)
      added = lines + added
    }
    let merged = LineMerge(base: old, winner: LineMerge.Side(target), loser: LineMerge.Side(cleaned)).lines
    let present = Set(merged)
    return merged + added.filter { !present.contains($0) }
  }

  private mutating func leavingOut(_ words: Set<String>, of text: String) -> String {
    let kept = Self.runs(of: text).map { words.contains($0) ? "…" : $0 }.joined()
    hasLeftOutText = hasLeftOutText || kept != text
    return kept
  }

  private static func words(in text: String) -> Set<String> {
    Set(runs(of: text).filter { $0.first.map(isOfWord) == true })
  }

  /// The text in words, and what is between them.
  private static func runs(of text: String) -> [String] {
    text.reduce(into: []) { runs, character in
      if runs.last?.last.map(isOfWord) == isOfWord(character) {
        runs[runs.count - 1].append(character)
      } else {
        runs.append(String(character))
      }
    }
  }

  private static func isOfWord(_ character: Character) -> Bool { character.isLetter || character.isNumber }
}

extension AnyRecord {
  /// A stand-in with the record's identity, and nothing that anyone has typed.
  package var withoutText: AnyRecord {
    let name = "(removed \(id.short))"
    switch self {
    case .task(let task):
      var blank = TaskRecord(
        id: id, name: name, type: task.type, projectID: task.projectID, creationDate: task.creationDate)
      blank.number = task.number
      blank.move(to: task.status, at: task.lastStatusChangeDate)
      return .task(blank)
    case .project(let project):
      return .project(
        Project(id: id, name: name, description: name, color: project.color, creationDate: project.creationDate))
    case .milestone(let milestone):
      return .milestone(
        Milestone(id: id, projectID: milestone.projectID, name: name, creationDate: milestone.creationDate))
    case .sprint(let sprint):
      return .sprint(
        Sprint(
          id: id, name: name, startDate: sprint.startDate, endDate: sprint.endDate, creationDate: sprint.creationDate))
    case .comment(let comment):
      return .comment(
        TaskComment(id: id, taskID: comment.taskID, author: name, creationDate: comment.creationDate, text: name))
    }
  }
}
