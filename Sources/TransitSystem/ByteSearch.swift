import CTransitSystem

extension ArraySlice<UInt8> {
  /// How far from its start a text is, each time. The C library finds that many times faster than a generic search.
  package func offsets(of text: String) -> [Int] {
    withUnsafeBytes { buffer in
      guard let start = buffer.baseAddress else { return [] }
      var offsets: [Int] = []
      while case let from = offsets.last.map({ $0 + 1 }) ?? 0,
        let found = transit_find(start + from, buffer.count - from, text)
      {
        offsets.append(start.distance(to: found))
      }
      return offsets
    }
  }
}
