import TransitCore

/// New ids, the same ones each time that a transaction's closure runs: the numbers were granted for those.
final class IDSupply {
  private let random: () -> UInt64
  private var drawn: [RecordID] = []

  init(random: @escaping () -> UInt64) { self.random = random }

  func id(at position: Int) -> RecordID {
    while drawn.count <= position { drawn.append(RecordID(drawing: random)) }
    return drawn[position]
  }
}
