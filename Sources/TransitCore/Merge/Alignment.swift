/// Finds the lines that two texts have in common, in time that grows with their length however much they differ.
///
/// It is Myers's shortest edit script, searched a bounded number of edits at a time. Where that bound is reached, the
/// lines that occur once in each text split the problem.
struct Alignment {
  /// The positions of one line in the two texts.
  struct Match: Equatable {
    let old: Int
    let new: Int
  }

  private static let mostEditsPerSearch = 256

  /// Each line as a number. Equal lines have the same one.
  private let old: [Int]
  private let new: [Int]
  private var matches: [Match] = []

  /// The common lines, in order.
  static func matches(between oldLines: [String], and newLines: [String]) -> [Match] {
    var numbers: [String: Int] = [:]
    func number(of line: String) -> Int {
      if let known = numbers[line] { return known }
      let next = numbers.count
      numbers[line] = next
      return next
    }
    let old = oldLines.map(number)
    let new = newLines.map(number)
    let found = matchesOfSharedLines(old, new)
    // Among repeated lines many alignments are equally short, and lines that were replaced in place should read so.
    guard old.count == new.count else { return found }
    let inPlace = old.indices.filter { old[$0] == new[$0] }
    return inPlace.count >= found.count ? inPlace.map { Match(old: $0, new: $0) } : found
  }

  private static func matchesOfSharedLines(_ old: [Int], _ new: [Int]) -> [Match] {
    let prefix = zip(old, new).prefix { $0 == $1 }.count
    let suffix = zip(old[prefix...].reversed(), new[prefix...].reversed()).prefix { $0 == $1 }.count
    let oldMiddle = prefix..<old.count - suffix
    let newMiddle = prefix..<new.count - suffix

    // A line that only one text has can match nothing, so the search need not step over it.
    let shared = Set(old[oldMiddle]).intersection(new[newMiddle])
    let oldPositions = oldMiddle.filter { shared.contains(old[$0]) }
    let newPositions = newMiddle.filter { shared.contains(new[$0]) }
    var alignment = Alignment(old: oldPositions.map { old[$0] }, new: newPositions.map { new[$0] })
    alignment.alignAll()

    let head = (0..<prefix).map { Match(old: $0, new: $0) }
    let middle = alignment.matches.map { Match(old: oldPositions[$0.old], new: newPositions[$0.new]) }
    let tail = (0..<suffix).map { Match(old: oldMiddle.upperBound + $0, new: newMiddle.upperBound + $0) }
    return head + middle + tail
  }

  private mutating func alignAll() {
    let origin = Match(old: 0, new: 0)
    let end = Match(old: old.count, new: new.count)
    if search(from: origin, to: end) == end { return }
    matches = []
    var position = origin
    for anchor in anchors() + [end] {
      while position != anchor { position = search(from: position, to: anchor) }
      guard anchor != end else { break }
      matches.append(anchor)
      position = Match(old: anchor.old + 1, new: anchor.new + 1)
    }
  }

  /// Records the matches on the path that gets furthest from `start` towards `end`, and returns where that path stops.
  private mutating func search(from start: Match, to end: Match) -> Match {
    let width = end.old - start.old
    let height = end.new - start.new
    guard width > 0, height > 0 else { return end }

    // After `edits` edits, `rounds[edits][i]` is how many old lines the best path with `i` removals has passed.
    let unreachable = -1
    var rounds: [[Int]] = []
    func step(edits: Int, removals: Int) -> (passed: Int, isRemoval: Bool) {
      guard edits > 0 else { return (0, false) }
      let previous = rounds[edits - 1]
      let diagonal = 2 * removals - edits
      var byRemoval = removals > 0 && previous[removals - 1] != unreachable ? previous[removals - 1] + 1 : unreachable
      var byInsertion = removals < edits ? previous[removals] : unreachable
      if byRemoval > width { byRemoval = unreachable }
      if byInsertion - diagonal > height { byInsertion = unreachable }
      return (max(byRemoval, byInsertion), byRemoval > byInsertion)
    }

    var best = (edits: 0, removals: 0, progress: -1)
    for edits in 0...Self.mostEditsPerSearch where best.progress < width + height {
      var round: [Int] = []
      round.reserveCapacity(edits + 1)
      for removals in 0...edits {
        let diagonal = 2 * removals - edits
        var passed = step(edits: edits, removals: removals).passed
        if passed != unreachable {
          while passed < width, passed - diagonal < height,
            old[start.old + passed] == new[start.new + passed - diagonal]
          {
            passed += 1
          }
          if 2 * passed - diagonal > best.progress { best = (edits, removals, 2 * passed - diagonal) }
        }
        round.append(passed)
      }
      rounds.append(round)
    }

    var path: [Match] = []
    var removals = best.removals
    for edits in (0...best.edits).reversed() {
      let diagonal = 2 * removals - edits
      let arrival = step(edits: edits, removals: removals)
      for passed in (arrival.passed..<rounds[edits][removals]).reversed() {
        path.append(Match(old: start.old + passed, new: start.new + passed - diagonal))
      }
      if arrival.isRemoval { removals -= 1 }
    }
    matches += path.reversed()
    let passed = rounds[best.edits][best.removals]
    return Match(old: start.old + passed, new: start.new + best.progress - passed)
  }

  /// The longest run, in order in both texts, of the lines that occur once in each.
  private func anchors() -> [Match] {
    let oldPlaces = Dictionary(grouping: old.indices) { old[$0] }
    let newPlaces = Dictionary(grouping: new.indices) { new[$0] }
    let candidates = old.indices.compactMap { position -> Match? in
      guard oldPlaces[old[position]]?.count == 1, let places = newPlaces[old[position]], places.count == 1 else {
        return nil
      }
      return Match(old: position, new: places[0])
    }

    // `runEnds[n]` is the candidate that ends a run of n + 1 earliest in the new text.
    var runEnds: [Int] = []
    var predecessors: [Int?] = []
    for (index, candidate) in candidates.enumerated() {
      var bounds = 0..<runEnds.count
      while !bounds.isEmpty {
        let middle = bounds.lowerBound + bounds.count / 2
        let isBefore = candidates[runEnds[middle]].new < candidate.new
        bounds = isBefore ? middle + 1..<bounds.upperBound : bounds.lowerBound..<middle
      }
      let length = bounds.lowerBound
      predecessors.append(length > 0 ? runEnds[length - 1] : nil)
      if length == runEnds.count { runEnds.append(index) } else { runEnds[length] = index }
    }
    guard let last = runEnds.last else { return [] }
    return sequence(first: last) { predecessors[$0] }.reversed().map { candidates[$0] }
  }
}
