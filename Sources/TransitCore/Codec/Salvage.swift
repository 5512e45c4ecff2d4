/// What can still be read from the text of a file that does not parse.
package enum Salvage {
  /// The text after each `"key":` in a file, without quotes, with its line.
  package static func values(of key: String, in bytes: [UInt8]) -> [(text: String, line: Int)] {
    let marker = "\"\(key)\"".bytes
    return TextEncoding.utf8(bytes).split(separator: 10, omittingEmptySubsequences: false).enumerated().compactMap {
      guard let found = $1.firstRange(of: marker) else { return nil }
      let value = $1[found.upperBound...].drop { $0 == 58 || $0 == 32 || $0 == 34 }
      return (String(bytes: value.prefix(64).prefix { $0.isASCIIAlphanumeric || $0 == 45 }), $0 + 1)
    }
  }

  /// The line on which a key first occurs, or 1.
  package static func line(of key: String, in bytes: [UInt8]) -> Int { values(of: key, in: bytes).first?.line ?? 1 }

  /// The two sides of a file with git's conflict markers, and their ancestor if the markers include it.
  package static func sides(of bytes: [UInt8]) -> (base: [UInt8]?, ours: [UInt8], theirs: [UInt8])? {
    var (base, ours, theirs): ([UInt8], [UInt8], [UInt8]) = ([], [], [])
    var (section, conflicts, bases): (Character, Int, Int) = (">", 0, 0)
    for line in bytes.split(separator: 10, omittingEmptySubsequences: false) {
      if let mark = "<|=>".first(where: { line.starts(with: String(repeating: $0, count: 7).utf8) }) {
        section = mark
        conflicts += mark == "<" ? 1 : 0
        bases += mark == "|" ? 1 : 0
        continue
      }
      if section == ">" || section == "|" { base += line + [10] }
      if section == ">" || section == "<" { ours += line + [10] }
      if section == ">" || section == "=" { theirs += line + [10] }
    }
    return conflicts == 0 ? nil : (bases == conflicts ? base : nil, ours, theirs)
  }
}
