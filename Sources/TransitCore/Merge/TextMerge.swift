/// Makes one text of two rival ones, line by line against git's ancestor.
///
/// A side stays superseded unless every line that the result lacks of it was taken out by a write that had seen it.
struct TextMerge {
  private typealias Version = StampedValue.Version

  private struct Side {
    let version: Version
    let lines: [String]
    /// The marks of the ancestor's lines that it has written again. Nil if its stamp no longer tells.
    let rewritten: Set<String>?
    /// Whether its text was made from the ancestor's, as it is not in a cherry-pick.
    let buildsOnBase: Bool
  }

  private static let oldestWrites = 6

  private let base: [String]
  private let winner: Side
  private let loser: Side
  private let merged: StampedValue

  /// Nil where the texts are to stay rivals, or one has replaced the other.
  ///
  /// - Parameters:
  ///   - base: The field in git's ancestor.
  ///   - ours: The field on one side.
  ///   - theirs: The field on the other.
  ///   - merged: Their merge as single values.
  init?(base: StampedValue, _ ours: StampedValue, _ theirs: StampedValue, merged: StampedValue) {
    let (later, earlier) = ours.current.isLater(than: theirs.current) ? (ours, theirs) : (theirs, ours)
    guard merged.current == later.current, merged.rivals.contains(earlier.current),
      later.current.text != nil, earlier.current.text != nil, later.current.text != earlier.current.text
    else { return nil }
    // After a squash the sides share a write that the ancestor lacks, and a change to its lines would look like none.
    let ancestral = base.versions.reduce(into: Set<Tag>()) { $0.formUnion($1.stamp.known) }
    guard ours.current.stamp.known.intersection(theirs.current.stamp.known).isSubset(of: ancestral) else { return nil }
    self.base = base.current.text?.lines ?? []
    self.merged = merged
    winner = Self.side(later, from: base.current)
    loser = Self.side(earlier, from: base.current)
    guard [winner, loser].allSatisfy({ $0.rewritten != nil || $0.lines != self.base }) else { return nil }
  }

  var result: StampedValue {
    let merge = LineMerge(base: base, winner: edits(of: winner), loser: edits(of: loser))
    let text = merge.lines.joined(separator: "\n")
    guard text.utf8.count <= Limits.textBytes else { return merged }
    let present = Set(merge.lines)
    func isHeld(_ side: Side, facing other: Side) -> Bool {
      (side.rewritten != nil && other.buildsOnBase) || side.lines.allSatisfy(present.contains)
    }
    let holdsLoser = merge.isClean && isHeld(loser, facing: winner)
    guard holdsLoser || merge.lines != winner.lines else { return merged }

    let held = (isHeld(winner, facing: loser) ? [winner] : []) + (holdsLoser ? [loser] : [])
    let value = JSON(lines: text)
    let stamp = Stamp(
      of: Tag(of: value), adding: AddedLines(in: merge.lines, beyond: held.flatMap(\.lines)),
      replacing: held.map(\.version.stamp), time: winner.version.stamp.time + 1, moment: .derived)
    return StampedValue(
      current: Version(value: value, text: text.nonEmpty, stamp: stamp),
      rivals: merged.versions.filter { !held.map(\.version).contains($0) }, unstamped: merged.unstamped)
  }

  private func edits(of side: Side) -> LineMerge.Side {
    guard let marks = side.rewritten, !marks.isEmpty else { return LineMerge.Side(side.lines) }
    return LineMerge.Side(side.lines, rewritten: base.indices.filter { marks.contains(AddedLines.mark(of: base[$0])) })
  }

  private static func side(_ field: StampedValue, from base: Version) -> Side {
    let stamp = field.current.stamp
    let lines = field.current.text?.lines ?? []
    // A text without a stamp does not say what it was made from, so git's word is all there is.
    let buildsOnBase = stamp.known.contains(base.stamp.id) || (base.stamp.isImplied && !field.rivals.contains(base))
    let ancestral = base.stamp.known
    // What a full stamp has forgotten came before the oldest writes that it names, on each line of work that it joins.
    let namesEveryWrite =
      stamp.seen.count < Stamp.mostSeen || stamp.seen.suffix(Self.oldestWrites).allSatisfy { ancestral.contains($0.id) }

    let added = ([stamp.write] + stamp.seen).filter { !ancestral.contains($0.id) }.map(\.lines)
    let net = AddedLines(in: lines, beyond: base.text?.lines ?? [])
    let rewritten: Set<String>? =
      if !namesEveryWrite {
        nil
      } else if added.allSatisfy(\.hasMarks) {
        Set(AddedLines.subtracting(net.marks, from: added.flatMap(\.marks)))
      } else {
        added.reduce(0) { $0 + $1.count } > net.count ? nil : []
      }
    return Side(version: field.current, lines: lines, rewritten: rewritten, buildsOnBase: buildsOnBase)
  }
}
