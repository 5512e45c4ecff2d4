/// What can still be read from the text of a file that does not parse.
package enum Salvage {
  /// The text after each `"key":` in a file, without quotes, with its line.
  package static func values(of key: String, in bytes: [UInt8]) -> [(text: String, line: Int)] {
    let marker = "\"\(key)\"".bytes
    return TextEncoding.utf8(bytes).split(separator: .lineFeed, omittingEmptySubsequences: false).enumerated()
      .compactMap {
        guard let found = $1.firstRange(of: marker) else { return nil }
        let value = $1[found.upperBound...].drop { $0 == .colon || $0 == .space || $0 == .quote }
        return (String(bytes: value.prefix(64).prefix { $0.isASCIIAlphanumeric || $0 == .hyphen }), $0 + 1)
      }
  }

  /// The line on which a key first occurs, or 1.
  package static func line(of key: String, in bytes: [UInt8]) -> Int { values(of: key, in: bytes).first?.line ?? 1 }
}
