/// The versions of a file that has conflict markers in it, in any of the styles of git and jj.
package struct ConflictedFile {
  /// Git leaves two. jj can leave more.
  package let sides: [[UInt8]]
  /// The ancestor of each side after the first, and the one before it. None if the markers leave them out.
  package let bases: [[UInt8]]

  fileprivate struct Conflict {
    var sides: [[UInt8]] = []
    var bases: [[UInt8]] = []
  }

  /// Nil if it has no markers.
  package init?(_ bytes: [UInt8]) {
    // Text that all versions share, and then a conflict.
    var parts: [(shared: [UInt8], conflict: Conflict)] = []
    var shared: [UInt8] = []
    var conflict = Conflict()
    var section: Character?
    for line in bytes.split(separator: .lineFeed, omittingEmptySubsequences: false) {
      let marks = section == nil ? "<" : "|=>%+-\\"
      guard let mark = marks.first(where: { line.starts(with: String(repeating: $0, count: 7).utf8) }) else {
        if let section { conflict.add(line, to: section) } else { shared += line + [.lineFeed] }
        continue
      }
      // jj has a marker straight after the first, where git starts our side.
      if section == "<", "%+".contains(mark) { conflict.sides = [] }
      if "<=%+".contains(mark) { conflict.sides.append([]) }
      if "|%-".contains(mark) { conflict.bases.append([]) }
      if mark == ">" {
        parts.append((shared, conflict))
        (shared, conflict) = ([], Conflict())
      }
      if mark != "\\" { section = mark == ">" ? nil : mark }
    }
    guard let count = parts.first?.conflict.sides.count, count > 1, section == nil,
      parts.allSatisfy({ $0.conflict.sides.count == count })
    else { return nil }
    sides = (0..<count).map { index in parts.flatMap { $0.shared + $0.conflict.sides[index] } + shared }
    let hasBases = parts.allSatisfy { $0.conflict.bases.count == count - 1 }
    bases = (0..<(hasBases ? count - 1 : 0)).map { index in
      parts.flatMap { $0.shared + $0.conflict.bases[index] } + shared
    }
  }
}

extension ConflictedFile.Conflict {
  /// After `%`, jj gives an ancestor and a side as the differences between them.
  fileprivate mutating func add(_ line: ArraySlice<UInt8>, to section: Character) {
    let isDiff = section == "%"
    let text = (isDiff ? line.dropFirst() : line) + [.lineFeed]
    if isDiff ? line.first != .hyphen : "<=+".contains(section) { sides[sides.count - 1] += text }
    if isDiff ? line.first != .plus : "|-".contains(section) { bases[bases.count - 1] += text }
  }
}
