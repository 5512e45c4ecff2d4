import CTransitSystem

extension [UInt8] {
  /// The same text in UTF-8, by iconv; nil if it is not in the encoding. A last character that is cut short is left out.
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
        if failure != E2BIG { return failure == EILSEQ ? nil : result }
      }
      return result
    }
  }
}
