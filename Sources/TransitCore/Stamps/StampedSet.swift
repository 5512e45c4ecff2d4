/// A field that holds a set, as the additions that no removal has seen.
///
/// Each addition has an id, and a removal names the additions that it takes out.
struct StampedSet: Equatable {
  private struct Addition: Hashable {
    let item: JSON
    let id: Tag
  }

  /// Of how many writes a stamp keeps the removals. A merge without an ancestor can bring back an item that is forgotten.
  static let mostRemovals = 16

  private var additions: Set<Addition> = []
  /// The additions that were taken out, each with a number that rises from one removing write to the next.
  private var removals: [Tag: Int] = [:]

  var items: Set<JSON> { Set(additions.map(\.item)) }

  /// The stamped additions that an earlier copy knows nothing of. One whose item a redaction has taken out still counts.
  func additions(since earlier: StampedSet) -> Set<Tag> {
    let stamped = additions.filter { $0.id != impliedID(of: $0.item) }.map(\.id)
    return Set(stamped + removals.keys).subtracting(earlier.additions.map(\.id) + earlier.removals.keys)
  }

  /// Reads a field. What its stamp does not account for was there from the start, or is a hand edit.
  init(items: [JSON], stamp: String?) {
    var stamped: [Tag: [Tag]] = [:]
    for word in stamp?.split(separator: " ") ?? [] {
      let parts = word.dropFirst().split(separator: ":")
      let ids = parts.dropFirst().compactMap { Tag(spelled: $0) }
      if word.first == "+", let digest = parts.first.flatMap({ Tag(spelled: $0) }) {
        stamped[digest, default: []] += ids
      } else if word.first == "-", let number = parts.first.flatMap({ UInt32($0) }) {
        for id in ids { removals[id] = Int(number) }
      }
    }
    for item in items {
      let ids = stamped.removeValue(forKey: Tag(of: item))?.filter { removals[$0] == nil } ?? []
      additions.formUnion((ids.isEmpty ? [impliedID(of: item)] : ids).map { Addition(item: item, id: $0) })
    }
    remove(stamped.values.joined())
  }

  /// Nil if there is nothing to say.
  var stamp: String? {
    func word(_ start: String, _ ids: [Tag]) -> String {
      ([start] + ids.sorted().map(\.description)).joined(separator: ":")
    }
    let added = Dictionary(grouping: additions, by: \.item).compactMap { item, additions in
      additions.map(\.id) == [Tag(of: item)] ? nil : word("+\(Tag(of: item))", additions.map(\.id))
    }
    let removed = Dictionary(grouping: removals, by: \.value).sorted { $0.key > $1.key }
    return (added.sorted() + removed.map { word("-\($0.key)", $0.value.map(\.key)) }).joined(separator: " ").nonEmpty
  }

  /// The merge of two copies. Without an ancestor it is their join: commutative, associative and idempotent.
  ///
  /// What the ancestor has and a side lacks is left out, so a cherry-pick or a revert carries only its own change.
  static func merge(base: StampedSet?, _ ours: StampedSet, _ theirs: StampedSet) -> StampedSet {
    if theirs == base { return ours }
    if ours == base { return theirs }
    var merged = ours
    let removed = Set.merge(
      base: Set(base?.removals.keys.map { $0 } ?? []), Set(ours.removals.keys), Set(theirs.removals.keys))
    merged.removals = ours.removals.merging(theirs.removals, uniquingKeysWith: max).filter { removed.contains($0.key) }
    merged.additions = Set.merge(base: base?.additions ?? [], ours.additions, theirs.additions).filter {
      !removed.contains($0.id)
    }
    merged.forgetOldRemovals()
    return merged
  }

  /// Adds and removes items, so that the set holds exactly some.
  mutating func write(_ wanted: Set<JSON>, at moment: WriteMoment) {
    let before = Tag(of: [stamp ?? ""]).description
    let added = wanted.subtracting(items)
    let gone = additions.filter { !wanted.contains($0.item) }
    additions.subtract(gone)
    remove(gone.map(\.id))
    additions.formUnion(added.map { Addition(item: $0, id: moment.id(of: [$0.compactText, before])) })
  }

  /// Gives an addition of its own to each item that has none in the stamp, and that an earlier copy lacks.
  mutating func stampItems(beyond earlier: StampedSet, at moment: WriteMoment) {
    let all = items
    let known = earlier.items
    additions = additions.filter { known.contains($0.item) || $0.id != impliedID(of: $0.item) }
    write(all, at: moment)
  }

  /// The addition of an item that the stamp does not name: its digest, unless that has been removed before.
  private func impliedID(of item: JSON) -> Tag {
    var id = Tag(of: item)
    while removals[id] != nil { id = Tag(of: [id.description]) }
    return id
  }

  private mutating func remove(_ ids: some Sequence<Tag>) {
    let number = (removals.values.max() ?? 0) + 1
    for id in ids { removals[id] = number }
    forgetOldRemovals()
  }

  private mutating func forgetOldRemovals() {
    let oldest = (removals.values.max() ?? 0) - Self.mostRemovals
    removals = removals.filter { $0.value > oldest }
  }
}
