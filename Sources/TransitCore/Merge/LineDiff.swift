/// Differences between texts, line by line, and the three-way merge built on them.
package enum LineDiff {
  /// A run of old lines and what replaces it.
  package struct Hunk: Equatable, Sendable {
    package let range: Range<Int>
    package let lines: [String]
  }

  /// Past this many differing lines a comparison would take too long, and they count as one hunk.
  private static let mostLines = 4000

  package static func hunks(from old: [String], to new: [String]) -> [Hunk] {
    let start = zip(old, new).prefix { $0 == $1 }.count
    let tail = zip(old[start...].reversed(), new[start...].reversed()).prefix { $0 == $1 }.count
    let (before, after) = (Array(old[start..<old.count - tail]), Array(new[start..<new.count - tail]))
    guard before.count + after.count <= mostLines else {
      return [Hunk(range: start..<start + before.count, lines: after)]
    }
    var (removed, inserted): (Set<Int>, Set<Int>) = ([], [])
    for change in after.difference(from: before) {
      switch change {
      case .remove(let offset, _, _): removed.insert(offset)
      case .insert(let offset, _, _): inserted.insert(offset)
      }
    }
    var hunks: [Hunk] = []
    var (i, j) = (0, 0)
    while i <= before.count && j <= after.count {
      let (firstOld, firstNew) = (i, j)
      while removed.contains(i) { i += 1 }
      while inserted.contains(j) { j += 1 }
      if i > firstOld || j > firstNew {
        hunks.append(Hunk(range: start + firstOld..<start + i, lines: Array(after[firstNew..<j])))
      }
      (i, j) = (i + 1, j + 1)
    }
    return hunks
  }

  /// Both sides' changes. Where they overlap, the winner's stand, and `isClean` is false.
  package static func merge(base: [String], winner: [String], loser: [String]) -> (lines: [String], isClean: Bool) {
    // Two texts written from nothing are rival values, not neighbouring edits.
    guard !base.isEmpty else { return (winner, false) }
    let winning = hunks(from: base, to: winner).flatMap(lineByLine)
    var chosen = winning
    var isClean = true
    for hunk in hunks(from: base, to: loser).flatMap(lineByLine) {
      if hunk.range.isEmpty, let twin = winning.firstIndex(where: { $0.range == hunk.range }) {
        chosen[twin] = Hunk(range: hunk.range, lines: joined(winning[twin].lines, hunk.lines))
      } else if let rival = winning.first(where: { collide($0.range, hunk.range) }) {
        isClean = isClean && rival == hunk
      } else {
        chosen.append(hunk)
      }
    }
    var (lines, position): ([String], Int) = ([], 0)
    for hunk in chosen.sorted(by: { ($0.range.lowerBound, $0.range.count) < ($1.range.lowerBound, $1.range.count) }) {
      lines += base[position..<hunk.range.lowerBound] + hunk.lines
      position = hunk.range.upperBound
    }
    return (lines + base[position...], isClean)
  }

  private static func lineByLine(_ hunk: Hunk) -> [Hunk] {
    guard hunk.range.count == hunk.lines.count, hunk.lines.count <= mostLines else { return [hunk] }
    return zip(hunk.range, hunk.lines).map { Hunk(range: $0..<$0 + 1, lines: [$1]) }
  }

  private static func collide(_ a: Range<Int>, _ b: Range<Int>) -> Bool {
    a.lowerBound < b.upperBound && b.lowerBound < a.upperBound
  }

  /// Two insertions at one place, in an order that does not depend on the side.
  private static func joined(_ a: [String], _ b: [String]) -> [String] {
    if a.starts(with: b) { return a }
    if b.starts(with: a) { return b }
    return a.lexicographicallyPrecedes(b, by: { $0.precedes($1) }) ? a + b : b + a
  }
}
