/// Near matches for a mistyped word.
package enum Suggestion {
  /// ` Did you mean "…"?` for the nearest candidate, or nothing if none is near.
  package static func sentence(for word: String, among candidates: some Sequence<String>) -> String {
    nearest(to: word, among: candidates).map { " Did you mean \($0.quoted)?" } ?? ""
  }

  package static func nearest(to word: String, among candidates: some Sequence<String>) -> String? {
    let typed = letters(of: word)
    guard !typed.isEmpty else { return nil }
    let scored = candidates.map { candidate in
      let known = letters(of: candidate)
      let isPart = typed.count >= 3 && known.contains(typed)
      return (candidate: candidate, distance: min(distance(typed, known), isPart ? 1 : .max))
    }
    return scored.filter { $0.distance <= min(max(1, typed.count / 3), typed.count - 1) }.min {
      $0.distance < $1.distance
    }?.candidate
  }

  /// Only the start counts. It is cut by scalars, because one character can hold any number of combining marks.
  private static func letters(of word: String) -> [Character] { Array(String(word.unicodeScalars.prefix(60)).looseKey) }

  /// Edits between two words, counting a swap of neighbours as one.
  private static func distance(_ a: [Character], _ b: [Character]) -> Int {
    var rows = [Array(0...b.count)]
    for i in a.indices {
      var row = [i + 1]
      for j in b.indices {
        var best = min(rows[i][j + 1] + 1, row[j] + 1, rows[i][j] + (a[i] == b[j] ? 0 : 1))
        if i > 0, j > 0, a[i] == b[j - 1], a[i - 1] == b[j] { best = min(best, rows[i - 1][j - 1] + 1) }
        row.append(best)
      }
      rows.append(row)
    }
    return rows[a.count][b.count]
  }
}
