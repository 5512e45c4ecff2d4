/// Finds the ancestor for a record whose history repeats writes that were taken before, as after a squash or a rebase.
///
/// Git's ancestor is too old for such a record: a merge from it would make those writes again, over whatever has been
/// written since. So each one that arrives again is first applied to the ancestor.
package struct RepeatedWrites {
  /// One change to a record.
  package struct Write {
    /// Nil if it added the record.
    package let old: AnyRecord?
    package let new: AnyRecord

    package init(from old: AnyRecord?, to new: AnyRecord) {
      self.old = old
      self.new = new
    }
  }

  /// What is known of how a write that was taken stands to the history that arrives.
  package enum Kinship: Comparable {
    /// Nothing, so it counts only where the same value is written again.
    case unknown
    /// It was on the same line of work, so another value for the same part follows it and is no rival.
    case continued
    /// It is in that history, even if it has been undone there without a trace.
    case contained
    /// Git's ancestor has it.
    case ancestral
  }

  package typealias Taken = (write: Write, kinship: Kinship)

  private typealias Part = MergeHistory.Part

  private struct Step {
    let old: JSONObject
    let new: JSONObject
    var kinship = Kinship.unknown

    func changes(_ part: Part) -> Bool { part.value(in: old) != part.value(in: new) }
    func agrees(with record: JSONObject, on part: Part) -> Bool { part.value(in: new) == part.value(in: record) }
  }

  private let taken: [Step]
  private let arriving: [Step]
  private let isTask: Bool
  private var ancestor: JSONObject

  /// - Parameters:
  ///   - tip: The record as it arrives.
  ///   - base: The record in git's ancestor.
  ///   - taken: The writes to it that were taken, in that order.
  ///   - arriving: The writes that lead from `base` to `tip`, oldest first.
  package static func ancestor(of tip: AnyRecord, from base: AnyRecord?, taken: [Taken], arriving: [Write]) throws
    -> AnyRecord?
  {
    let taken = taken.filter { $0.write.new.id == tip.id }
    let arriving = arriving.filter { $0.new.id == tip.id }
    let asAdded = taken.first { $0.write.old == nil }?.write.new
    guard !taken.isEmpty, let start = base ?? asAdded, start.id == tip.id else { return base }
    let format = ([start, tip] + taken.map(\.write.new)).compactMap { $0.task?.format }.max()
    func conformed(_ record: AnyRecord) -> AnyRecord { format.map(record.conformed) ?? record }
    func step(_ write: Write, kinship: Kinship = .unknown) -> Step {
      let old = write.old ?? asAdded ?? start
      return Step(old: conformed(old).record.stored, new: conformed(write.new).record.stored, kinship: kinship)
    }
    // A merge commit can write what none of its parents did, so the net change counts as a last write.
    let whole = Write(from: start, to: tip)
    var repeats = RepeatedWrites(
      taken: taken.map { step($0.write, kinship: $0.kinship) }, arriving: (arriving + [whole]).map { step($0) },
      isTask: format != nil, ancestor: conformed(start).record.stored)
    for part in repeats.parts { repeats.advance(part) }
    return try conformed(start).replacingValues(with: repeats.ancestor)
  }

  /// The parts that the taken writes hold.
  private var parts: [Part] {
    let records = taken.flatMap { [$0.old, $0.new] }
    return StoredField.all(in: records, splittingMetadata: isTask).flatMap { field -> [Part] in
      guard isTask else { return [.field(field)] }
      if RecordMerge.statusKeys.contains(field.name) { return field.name == "status" ? [.status] : [] }
      guard field.isSet else { return [.field(field)] }
      return records.flatMap { RecordMerge.items(of: $0[field]) }.sortedSet.map { .member(of: field, item: $0) }
    }
  }

  /// Gives a part the last of its taken values that the arriving history has been through.
  private mutating func advance(_ part: Part) {
    let awaited = awaitedSteps(of: part)
    var rest = arriving.filter { $0.changes(part) }[...]
    let last = rest.last?.new
    let endsOnTakenValue = awaited.contains { step in last.map { holds(step, in: $0, at: part) } == true }
    for step in awaited {
      if let position = rest.firstIndex(where: { holds(step, in: $0.new, at: part) }) {
        rest = rest[position...]
        apply(step, to: part)
      } else if step.kinship == .contained {
        apply(step, to: part)
      } else if step.kinship == .continued, !endsOnTakenValue, let last, overwrites(step, in: last, at: part) {
        apply(step, to: part)
      }
    }
  }

  /// The taken writes to a part that have yet to reach git's ancestor. A write that was taken twice counts once.
  private func awaitedSteps(of part: Part) -> [Step] {
    var awaited: [Step] = []
    for step in taken where step.changes(part) {
      let twin = awaited.lastIndex { $0.agrees(with: step.new, on: part) }
      if step.kinship == .ancestral {
        awaited.removeFirst(twin.map { $0 + 1 } ?? awaited.count)
      } else if let twin, awaited.last?.agrees(with: step.old, on: part) == false {
        awaited[twin].kinship = max(awaited[twin].kinship, step.kinship)
      } else {
        awaited.append(step)
      }
    }
    return awaited
  }

  /// Whether a record shows a write. A text does so among other edits too.
  private func holds(_ step: Step, in record: JSONObject, at part: Part) -> Bool {
    if step.agrees(with: record, on: part) { return true }
    guard case .field(let field) = part, field.isProse else { return false }
    let lines = field.lines(of: record[field])
    if field.lines(of: step.old[field]).isEmpty { return field.lines(of: step.new[field]).allSatisfy(lines.contains) }
    let merge = merging(step, into: record, at: field)
    return merge.isClean && merge.lines == lines
  }

  /// Whether a record's other value stands where a write put its own. In a text, that takes an edit of the same lines.
  private func overwrites(_ step: Step, in record: JSONObject, at part: Part) -> Bool {
    guard case .field(let field) = part, field.isProse else { return true }
    return !merging(step, into: record, at: field).isClean
  }

  private func merging(_ step: Step, into record: JSONObject, at field: StoredField) -> LineMerge {
    LineMerge(
      base: field.lines(of: step.old[field]), winner: LineMerge.Side(field.lines(of: step.new[field])),
      loser: LineMerge.Side(field.lines(of: record[field])))
  }

  private mutating func apply(_ step: Step, to part: Part) {
    switch part {
    case .field(let field) where field.isProse && ancestor[field] != step.old[field]:
      ancestor[field] = JSON(merging(step, into: ancestor, at: field).lines)
    case .field(let field):
      ancestor[field] = step.new[field]
    case .status:
      for key in RecordMerge.statusKeys { ancestor[key] = step.new[key] }
    case .member(let field, let item):
      let others = (ancestor[field]?.array ?? []).filter { $0.compactText != item }
      let written = (step.new[field]?.array ?? []).filter { $0.compactText == item }
      ancestor[field] = .array(others + written)
    case .superseded:
      break
    }
  }
}
