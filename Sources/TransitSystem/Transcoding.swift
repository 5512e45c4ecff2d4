import CTransitSystem

extension [UInt8] {
  /// The same text in UTF-8, by iconv; nil if that lacks the encoding.
  ///
  /// A last character that is cut short is left out. Half of a UTF-16 pair becomes U+FFFD, and a byte that a code page
  /// leaves undefined the character of its number.
  package func utf8(from encoding: String) -> [UInt8]? {
    guard let converter = iconv_open("UTF-8", encoding), Int(bitPattern: converter) != -1 else { return nil }
    defer { iconv_close(converter) }
    var result: [UInt8] = []
    var buffer = [UInt8](repeating: 0, count: 1 << 16)
    return withUnsafeBytes { source in
      var (input, left) = (
        UnsafeMutablePointer(mutating: source.baseAddress?.assumingMemoryBound(to: CChar.self)), count
      )
      while left > 0 {
        var room = buffer.count
        let failure = buffer.withUnsafeMutableBytes { target in
          var output = target.baseAddress?.assumingMemoryBound(to: CChar.self)
          return iconv(converter, &input, &left, &output, &room) == -1 ? errno : 0
        }
        result += buffer.dropLast(room)
        if failure == E2BIG { continue }
        guard failure == EILSEQ else { break }
        let width = encoding.hasPrefix("UTF-16") ? 2 : 1
        result += String(width == 2 ? "\u{FFFD}" : Unicode.Scalar(source[count - left])).utf8
        input = input?.advanced(by: width)
        left -= width
      }
      return result
    }
  }
}
