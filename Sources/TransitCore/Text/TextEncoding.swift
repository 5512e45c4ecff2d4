/// Brings text to UTF-8 from the encodings that editors, shells and spreadsheets save.
package enum TextEncoding {
  /// The text as UTF-8 without a byte order mark. Bytes that fit no encoding are returned as they are.
  package static func utf8(_ bytes: [UInt8]) -> [UInt8] {
    if bytes.starts(with: [0xEF, 0xBB, 0xBF]) { return Array(bytes.drop(prefix: [0xEF, 0xBB, 0xBF])) }
    if bytes.starts(with: [0xFF, 0xFE]) { return utf16(bytes[2...], lowByte: 0) }
    if bytes.starts(with: [0xFE, 0xFF]) { return utf16(bytes[2...], lowByte: 1) }
    if bytes.count >= 4, (bytes[0] == 0) != (bytes[1] == 0), (bytes[0] == 0) == (bytes[2] == 0) {
      return utf16(bytes[...], lowByte: bytes[0] == 0 ? 1 : 0)
    }
    return isWindows1252(bytes) ? windows1252(bytes) : bytes
  }

  /// The line of the first byte that is not UTF-8, or nil if all are.
  package static func firstInvalidLine(in bytes: [UInt8]) -> Int? {
    if String(validating: bytes, as: UTF8.self) != nil { return nil }
    return bytes.split(separator: .lineFeed, omittingEmptySubsequences: false)
      .firstIndex { String(validating: $0, as: UTF8.self) == nil }.map { $0 + 1 }
  }

  private static func utf16(_ bytes: ArraySlice<UInt8>, lowByte: Int) -> [UInt8] {
    let units = stride(from: bytes.startIndex, to: bytes.endIndex - 1, by: 2).map {
      UInt16(bytes[$0 + lowByte]) | UInt16(bytes[$0 + 1 - lowByte]) << 8
    }
    return String(decoding: units, as: UTF16.self).bytes
  }

  /// True for text that is not UTF-8 and has next to no UTF-8 in it. A mix of the two cannot be read safely.
  private static func isWindows1252(_ bytes: [UInt8]) -> Bool {
    guard bytes.contains(where: { $0 >= 128 }), String(validating: bytes, as: UTF8.self) == nil else { return false }
    let beyondASCII = String(bytes: bytes).unicodeScalars.filter { !$0.isASCII }
    return beyondASCII.count { $0 != "\u{FFFD}" } * 20 < beyondASCII.count
  }

  private static func windows1252(_ bytes: [UInt8]) -> [UInt8] {
    let upper = Array("€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ".unicodeScalars)
    var text = String.UnicodeScalarView()
    for byte in bytes { text.append((128..<160).contains(byte) ? upper[Int(byte) - 128] : Unicode.Scalar(byte)) }
    return String(text).bytes
  }
}

extension [UInt8] {
  fileprivate func drop(prefix: [UInt8]) -> ArraySlice<UInt8> {
    var rest = self[...]
    while rest.starts(with: prefix) { rest = rest.dropFirst(prefix.count) }
    return rest
  }
}
