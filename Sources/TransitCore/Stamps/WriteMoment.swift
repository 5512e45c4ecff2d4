/// What makes the stamps of one write its own: when it was made, and a random number.
package struct WriteMoment: Sendable {
  /// Nil is as early as possible: just after what the write has seen.
  private var time: Timestamp?
  private let nonce: UInt64
  private var yields = false

  package init(time: Timestamp?, nonce: UInt64) {
    self.time = time
    self.nonce = nonce
  }

  /// For a write that any clone would make the same, and that must then have the same bytes.
  package static var derived: WriteMoment { WriteMoment(time: nil, nonce: 0) }

  /// The same, but not before a certain time.
  package func delayed(until earliest: Timestamp) -> WriteMoment {
    WriteMoment(time: max(time ?? earliest, earliest), nonce: nonce)
  }

  /// The same for a write that only takes something back, and so loses to every write that it has not seen.
  package var yielding: WriteMoment {
    var moment = self
    moment.yields = true
    return moment
  }

  /// The time of a stamp, in milliseconds. A slow clock must not put it before what it replaces.
  func time(after seen: Int64) -> Int64 { yields ? 0 : max(time?.milliseconds ?? 0, seen + 1) }

  func id(of words: [String]) -> Tag { Tag(of: [String(nonce), String(time?.milliseconds ?? 0)] + words) }
}
