import TransitSystem

extension String {
  package init(bytes: some Collection<UInt8>) { self.init(decoding: bytes, as: UTF8.self) }

  package var bytes: [UInt8] { Array(utf8) }

  /// The text split at each line feed. A carriage return stays in its line, so joining gives the text back.
  package var lines: [String] { pieces(separatedBy: "\n") }

  /// The text split at an ASCII character, empty pieces included. Unlike `split`, a combining mark cannot hide it.
  package func pieces(separatedBy character: Unicode.Scalar) -> [String] {
    utf8.split(separator: UInt8(ascii: character), omittingEmptySubsequences: false).map { String(Substring($0)) }
  }

  /// The text before and after the first occurrence of an ASCII character.
  package func cut(at separator: Unicode.Scalar) -> (before: String, after: String)? {
    guard let index = unicodeScalars.firstIndex(of: separator) else { return nil }
    return (String(unicodeScalars[..<index]), String(unicodeScalars[unicodeScalars.index(after: index)...]))
  }

  package var trimmed: String {
    var scalars = unicodeScalars[...]
    while scalars.first?.properties.isWhitespace == true { scalars.removeFirst() }
    while scalars.last?.properties.isWhitespace == true { scalars.removeLast() }
    return String(scalars)
  }

  package var nonEmpty: String? { isEmpty ? nil : self }

  /// Lower case without spaces, hyphens and underscores, so that `In Progress` equals `in_progress`.
  package var looseKey: String { lowercased().filter { !$0.isWhitespace && $0 != "-" && $0 != "_" } }

  /// The rest of the text after a prefix, or nil if it does not start so.
  package func removingPrefix(_ prefix: String) -> String? {
    utf8.starts(with: prefix.utf8) ? String(bytes: utf8.dropFirst(prefix.utf8.count)) : nil
  }

  package func removingSuffix(_ suffix: String) -> String? {
    utf8.reversed().starts(with: suffix.utf8.reversed()) ? String(bytes: utf8.dropLast(suffix.utf8.count)) : nil
  }

  /// The order of UTF-8 bytes, which is the order of every sorted list in a stored file.
  package func precedes(_ other: String) -> Bool { utf8.lexicographicallyPrecedes(other.utf8) }

  /// At most `count` characters, ending in an ellipsis if it was cut.
  package func shortened(to count: Int) -> String {
    dropFirst(count).isEmpty ? self : prefix(Swift.max(0, count - 1)) + "…"
  }

  /// The text as one harmless line: line breaks and tabs become spaces, and other controls a replacement character.
  package var printable: String {
    if utf8.allSatisfy({ $0 >= .space && $0 < .delete }) { return self }
    var result = UnicodeScalarView()
    for scalar in unicodeScalars {
      switch scalar {
      case "\t", "\n", "\u{2028}", "\u{2029}": result.append(" ")
      case "\r": continue
      // The control characters, and those that change the direction of text.
      case "\0"..<" ", "\u{7F}"..<"\u{A0}", "\u{202A}"..."\u{202E}", "\u{2066}"..."\u{2069}": result.append("\u{FFFD}")
      default: result.append(scalar)
      }
    }
    return String(result)
  }

  /// The same for text that keeps its line feeds and tabs.
  package var printableLines: String {
    lines.map { $0.pieces(separatedBy: "\t").map(\.printable).joined(separator: "\t") }.joined(separator: "\n")
  }

  /// The text with a full stop at its end.
  package var sentence: String { hasSuffix(".") ? self : self + "." }

  /// The trimmed pieces between commas, without empty ones.
  package var commaItems: [String] { pieces(separatedBy: ",").map(\.trimmed).filter { !$0.isEmpty } }

  /// The start of a value that could be of any length, as one harmless line.
  package var excerpt: String { shortened(to: 80).printable.abridged(toBytes: 400) }

  /// The value as a message quotes it.
  package var quoted: String { "\"\(excerpt)\"" }

  /// The text as one word of a POSIX shell command.
  package var shellWord: String {
    let isPlain = !isEmpty && utf8.allSatisfy { $0.isASCIIAlphanumeric || "-_./:=@+,".utf8.contains($0) }
    return isPlain ? self : singleQuoted
  }

  package init(_ number: some BinaryInteger, width: Int, radix: Int = 10) {
    let digits = String(number, radix: radix)
    self = String(repeating: "0", count: Swift.max(0, width - digits.utf8.count)) + digits
  }
}

extension Sequence<String> {
  /// The distinct strings, in the order of their UTF-8 bytes.
  package var sortedSet: [String] { Set(self).sorted { $0.precedes($1) } }
}

extension Int {
  /// The number with a noun that takes a plain "s" in the plural.
  package func counted(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }
}

extension Int64 {
  /// So many seconds, in the largest unit of which they make two.
  package var span: String {
    let (length, unit) = [(Int64(86400), "day"), (3600, "hour")].first { self >= 2 * $0.0 } ?? (60, "minute")
    return Int(self / length).counted(unit)
  }
}
