import TransitSystem

/// Brings text to UTF-8 from the encodings that editors, shells and spreadsheets save.
package enum TextEncoding {
  private static let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]

  /// The text as UTF-8 without a byte order mark. Bytes that fit no encoding are returned as they are.
  package static func utf8(_ bytes: [UInt8]) -> [UInt8] {
    var text = name(of: bytes).flatMap(bytes.utf8(from:)) ?? bytes
    let marks = stride(from: 0, to: text.count, by: 3).prefix { text[$0...].starts(with: byteOrderMark) }.count
    if marks > 0 { text.removeFirst(marks * 3) }
    return text
  }

  /// The line of the first byte that is not UTF-8, or nil if all are.
  package static func firstInvalidLine(in bytes: [UInt8]) -> Int? {
    if String(validating: bytes, as: UTF8.self) != nil { return nil }
    return bytes.split(separator: .lineFeed, omittingEmptySubsequences: false)
      .firstIndex { String(validating: $0, as: UTF8.self) == nil }.map { $0 + 1 }
  }

  /// Nil for UTF-8, and for a mix with it, which cannot be read safely.
  ///
  /// A statistical detector would take a short Windows-1252 text for another code page, and change its letters.
  private static func name(of bytes: [UInt8]) -> String? {
    if bytes.starts(with: [0xFF, 0xFE]) || bytes.starts(with: [0xFE, 0xFF]) { return "UTF-16" }
    if let zero = bytes.prefix(2).firstIndex(of: 0) { return zero == 0 ? "UTF-16BE" : "UTF-16LE" }
    guard bytes.contains(where: { $0 >= 128 }), String(validating: bytes, as: UTF8.self) == nil else { return nil }
    let beyondASCII = String(bytes: bytes).unicodeScalars.filter { !$0.isASCII }
    return beyondASCII.count { $0 != "\u{FFFD}" } * 20 < beyondASCII.count ? "WINDOWS-1252" : nil
  }
}
