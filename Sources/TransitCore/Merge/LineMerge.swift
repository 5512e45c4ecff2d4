/// The three-way merge of a text, line by line.
package struct LineMerge {
  /// One side's text.
  package struct Side {
    let lines: [String]
    /// The ancestor's lines that it has written again, as by changing one back. Each is still its edit.
    let rewritten: [Int]

    package init(_ lines: [String], rewritten: [Int] = []) {
      self.lines = lines
      self.rewritten = rewritten
    }
  }

  package let lines: [String]
  /// Whether every change of the loser's is in `lines`.
  package let isClean: Bool

  private typealias Hunk = LineDiff.Hunk

  /// Takes both sides' changes. Where they overlap, the winner's stand.
  package init(base: [String], winner: Side, loser: Side) {
    guard !base.isEmpty else {
      let both = Self.joinedFromNothing(winner.lines, loser.lines)
      lines = both ?? winner.lines
      isClean = both != nil
      return
    }
    var winning = Self.edits(of: winner, to: base)
    var kept: [Hunk] = []
    var isClean = true
    var cursor = 0
    for hunk in Self.edits(of: loser, to: base) {
      while cursor < winning.count, winning[cursor].range.upperBound < hunk.range.lowerBound { cursor += 1 }
      let nearby = (cursor..<winning.count).prefix { winning[$0].range.lowerBound <= hunk.range.upperBound }
      if hunk.range.isEmpty, let twin = nearby.first(where: { winning[$0].range == hunk.range }) {
        winning[twin] = Hunk(range: hunk.range, lines: Self.joined(winning[twin].lines, hunk.lines))
      } else if let rival = nearby.first(where: { Self.collide(winning[$0].range, hunk.range) }) {
        isClean = isClean && winning[rival] == hunk
      } else {
        kept.append(hunk)
      }
    }
    lines = Self.applying(winning + kept, to: base)
    self.isClean = isClean
  }

  /// A side's changes, in order. A line that it changed back is a change to itself.
  private static func edits(of side: Side, to base: [String]) -> [Hunk] {
    let changes = LineDiff.hunks(from: base, to: side.lines).flatMap { lineByLine($0, in: base) }
    let changedBack = Set(side.rewritten).subtracting(changes.flatMap(\.range))
    return inOrder(changes + changedBack.map { Hunk(range: $0..<$0 + 1, lines: [base[$0]]) })
  }

  private static func applying(_ hunks: [Hunk], to base: [String]) -> [String] {
    var lines: [String] = []
    var position = 0
    for hunk in inOrder(hunks) {
      lines += base[position..<hunk.range.lowerBound]
      lines += hunk.lines
      position = hunk.range.upperBound
    }
    return lines + base[position...]
  }

  private static func inOrder(_ hunks: [Hunk]) -> [Hunk] {
    hunks.sorted { ($0.range.lowerBound, $0.range.count) < ($1.range.lowerBound, $1.range.count) }
  }

  /// Splits a change into one for each line, as far as it is plain which line became which.
  private static func lineByLine(_ hunk: Hunk, in base: [String]) -> [Hunk] {
    let isOneForOne = hunk.range.count == hunk.lines.count
    let pairs = zip(hunk.range, hunk.lines).prefix { isOneForOne || Checklist.areOneItem(base[$0], $1) }
    let rest = Hunk(range: hunk.range.dropFirst(pairs.count), lines: Array(hunk.lines.dropFirst(pairs.count)))
    return pairs.map { Hunk(range: $0..<$0 + 1, lines: [$1]) } + (isOneForOne ? [] : [rest])
  }

  private static func collide(_ a: Range<Int>, _ b: Range<Int>) -> Bool {
    a.lowerBound < b.upperBound && b.lowerBound < a.upperBound
  }

  /// Two texts written from nothing are rival values, unless one is only checklist items.
  private static func joinedFromNothing(_ a: [String], _ b: [String]) -> [String]? {
    let isList = [a, b].map { !$0.isEmpty && $0.allSatisfy(Checklist.isItem) }
    guard !a.isEmpty, !b.isEmpty, isList.contains(true) else { return nil }
    if !isList.contains(false) { return joined(a, b) }
    let (prose, list) = isList[0] ? (b, a) : (a, b)
    let present = Set(prose)
    let rest = list.filter { !present.contains($0) }
    return prose + (rest.isEmpty || prose.last.map(Checklist.isItem) == true ? [] : [""]) + rest
  }

  /// Two insertions at one place, in an order that does not depend on the side.
  private static func joined(_ a: [String], _ b: [String]) -> [String] {
    if a.starts(with: b) { return a }
    if b.starts(with: a) { return b }
    let (first, second) = a.lexicographicallyPrecedes(b, by: { $0.precedes($1) }) ? (a, b) : (b, a)
    // Two lists that start alike are one list. Other lines, such as a fence, may be needed twice.
    guard second.allSatisfy({ $0.isEmpty || Checklist.isItem($0) }) else { return first + second }
    return first + second.dropFirst(zip(first, second).prefix { $0 == $1 }.count)
  }
}
