import CTransitSystem

extension RandomAccessCollection<UInt8> {
  /// Where a text starts. The C library finds that many times faster than a generic search.
  package func offsets(of text: String) -> [Int] {
    withContiguousStorageIfAvailable { buffer in
      guard let start = buffer.baseAddress else { return [] }
      var offsets: [Int] = []
      while case let from = offsets.last.map({ $0 + 1 }) ?? 0,
        let found = transit_find(start + from, buffer.count - from, text)
      {
        offsets.append(UnsafeRawPointer(start).distance(to: found))
      }
      return offsets
    } ?? []
  }
}
