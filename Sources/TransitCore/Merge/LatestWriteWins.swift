/// Of the writes to a field that no other has seen, the latest gives the value, and the others are superseded.
extension StampedValue {
  /// The merge of two copies. Without an ancestor it is their join: commutative, associative and idempotent.
  static func merge(base: StampedValue?, _ ours: StampedValue, _ theirs: StampedValue) -> StampedValue {
    if ours == theirs || theirs == base { return ours }
    if ours == base { return theirs }
    // A write that the ancestor has and a side lacks was replaced there, even if the stamps have forgotten that.
    let candidates = Set.merge(base: Set(base?.versions ?? []), Set(ours.versions), Set(theirs.versions))
    let seen = Set(candidates.flatMap { $0.stamp.seen.map(\.id) })
    let unseen = candidates.filter { !seen.contains($0.stamp.id) }
    let unstamped = Set.merge(base: base?.unstamped ?? [], ours.unstamped, theirs.unstamped).filter {
      !seen.contains(id(ofUnstamped: $0))
    }
    // Reverts can leave nothing, and so can stamps that were tampered with.
    return StampedValue(unseen, unstamped: unstamped)
      ?? StampedValue(unseen.union([ours.current, theirs.current]), unstamped: unstamped)
      ?? (ours.current.isLater(than: theirs.current) ? ours : theirs)
  }

  /// Nil if none of the versions can win.
  init?(_ versions: Set<Version>, unstamped: Set<String?>) {
    let ordered = versions.sorted { $0.isLater(than: $1) }
    guard let latest = ordered.first, latest.stamp.time > Self.timeOfRefused else { return nil }
    self.init(current: latest, rivals: Array(ordered.dropFirst()), unstamped: unstamped)
  }
}

extension StampedValue.Version {
  /// A tie in time goes to the greater value.
  func isLater(than other: Self) -> Bool {
    if stamp.time != other.stamp.time { return stamp.time > other.stamp.time }
    if text != other.text { return (other.text ?? "").precedes(text ?? "") || other.text == nil }
    return other.stamp.description < stamp.description
  }
}

extension Set {
  /// What both sides have, and what either has added to their ancestor.
  static func merge(base: Set, _ ours: Set, _ theirs: Set) -> Set {
    ours.union(theirs).subtracting(base).union(ours.intersection(theirs))
  }
}
