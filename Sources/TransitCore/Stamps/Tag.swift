/// A 36-bit hash, spelled in base 36. Stamps use it for ids and for digests.
///
/// A tag is only ever compared with the few dozen others of one field of one record.
struct Tag: Sendable, Hashable, Comparable, CustomStringConvertible {
  private static let width = 7

  private let bits: UInt64

  init(of words: [String]) {
    var fingerprint = Fingerprint()
    for word in words { fingerprint.add(word) }
    bits = fingerprint.value >> 28
  }

  /// The digest of a stored value.
  init(of value: JSON?) { self.init(of: [(value ?? .null).compactText]) }

  init?(spelled text: some StringProtocol) {
    guard text.utf8.count == Self.width, let bits = UInt64(text, radix: 36) else { return nil }
    self.bits = bits
  }

  var description: String { String(bits, width: Self.width, radix: 36) }

  static func < (a: Tag, b: Tag) -> Bool { a.bits < b.bits }
}
