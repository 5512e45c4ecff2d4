import TransitCore

/// The three-way merge of a task's values with an issue's.
///
/// The forge wins a conflict: a task can keep the value that lost, and an issue cannot.
struct FieldMerge {
  /// The fields that both sides have.
  private(set) var merged: IssueValues = [:]
  /// The fields in which the task's value lost.
  private(set) var conflicts: Set<IssueField> = []

  /// - Parameters:
  ///   - agreed: What both sides last had. A field that it lacks was empty.
  ///   - ours: The task's values.
  ///   - theirs: The issue's values.
  init(agreed: IssueValues, ours: IssueValues, theirs: IssueValues) {
    for field in IssueField.allCases {
      guard let here = ours[field], let there = theirs[field] else { continue }
      merged[field] = merge(field, base: agreed[field] ?? [], ours: here, theirs: there)
    }
  }

  private mutating func merge(_ field: IssueField, base: [String], ours: [String], theirs: [String]) -> [String] {
    if field.isSet { return OutsideMerge(since: base).items(ours: ours, theirs: theirs).sortedSet }
    let outcome = OutsideMerge(since: [base]).outcome(ours: ours, theirs: theirs)
    guard outcome == .conflict else { return outcome == .ours ? ours : theirs }
    if field == .body {
      let text = LineMerge(base: base, winner: LineMerge.Side(theirs), loser: LineMerge.Side(ours))
      let joined = text.lines.joined(separator: "\n")
      if joined.utf8.count <= Limits.textBytes {
        if !text.isClean { conflicts.insert(field) }
        return joined.comparableLines
      }
    }
    conflicts.insert(field)
    return theirs
  }
}
