/// The merge of one field with a source outside the store, such as an export or a forge's issue.
///
/// Such a source keeps no stamps, so the merge goes by what it said last time. An import remembers that as hashes, and the
/// bridge as values.
package struct OutsideMerge<Value: Equatable> {
  package enum Outcome {
    case ours, theirs
    /// Both have changed it. The side that cannot keep a losing value should win.
    case conflict
  }

  private let wasSaid: (Value) -> Bool
  private let isUnedited: (Value) -> Bool

  /// - Parameters:
  ///   - wasSaid: Whether a value, or an item of a set, is no news if the source has it.
  ///   - isUnedited: Whether one that is here came from the source, and so is nobody's choice.
  package init(wasSaid: @escaping (Value) -> Bool, isUnedited: @escaping (Value) -> Bool) {
    self.wasSaid = wasSaid
    self.isUnedited = isUnedited
  }

  /// For a source whose last values are known.
  package init(since agreed: [Value]) { self.init(wasSaid: agreed.contains, isUnedited: agreed.contains) }

  package func outcome(ours: Value, theirs: Value) -> Outcome {
    if ours == theirs || wasSaid(theirs) { return .ours }
    return isUnedited(ours) ? .theirs : .conflict
  }

  /// A set has no conflicts: the source's additions and removals are made in ours. An item may come twice.
  package func items(ours: [Value], theirs: [Value]) -> [Value] {
    ours.filter { theirs.contains($0) || !isUnedited($0) } + theirs.filter { !wasSaid($0) }
  }
}
