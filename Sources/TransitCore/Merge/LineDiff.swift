/// Differences between texts, line by line.
package enum LineDiff {
  /// A run of old lines and what replaces it.
  package struct Hunk: Equatable, Sendable {
    package let range: Range<Int>
    package let lines: [String]
  }

  /// What turns `old` into `new`, in order.
  package static func hunks(from old: [String], to new: [String]) -> [Hunk] {
    let end = Alignment.Match(old: old.count, new: new.count)
    var hunks: [Hunk] = []
    var next = Alignment.Match(old: 0, new: 0)
    for match in Alignment.matches(between: old, and: new) + [end] {
      if match != next {
        hunks.append(Hunk(range: next.old..<match.old, lines: Array(new[next.new..<match.new])))
      }
      next = Alignment.Match(old: match.old + 1, new: match.new + 1)
    }
    return hunks
  }
}
