/// The identity of a task, project or comment: a UUID, written in lower case.
public struct RecordID: Hashable, Comparable, Sendable, LosslessStringConvertible {
  package let high: UInt64
  package let low: UInt64

  package init(high: UInt64, low: UInt64) {
    self.high = high
    self.low = low
  }

  static var zero: RecordID { RecordID(high: 0, low: 0) }

  /// A UUID of the given version from 128 arbitrary bits: 4 for random bits, 8 for a hash.
  package init(high: UInt64, low: UInt64, version: UInt64) {
    self.init(high: high & ~0xF000 | version << 12, low: low & ~(3 << 62) | 2 << 62)
  }

  /// Reads a UUID in either letter case, with or without hyphens.
  public init?(_ text: String) {
    var high: UInt64 = 0
    var low: UInt64 = 0
    var count: Int = 0
    for byte in text.utf8 where byte != .hyphen {
      guard let digit = byte.hexValue else { return nil }
      high = high << 4 | low >> 60
      low = low << 4 | UInt64(digit)
      count += 1
    }
    guard count == 32 else { return nil }
    self.init(high: high, low: low)
  }

  /// The 36-character form.
  public var description: String {
    String(unsafeUninitializedCapacity: 36) { buffer in
      var position = 0
      for index in 0..<32 {
        if index == 8 || index == 12 || index == 16 || index == 20 {
          buffer[position] = .hyphen
          position += 1
        }
        let digit = UInt8((index < 16 ? high : low) >> UInt64(60 - index % 16 * 4) & 15)
        buffer[position] = UInt8(digit: digit)
        position += 1
      }
      return 36
    }
  }

  /// The first eight hex digits, which name a task that has no number yet.
  public var short: String { String(leadingBits, width: 8, radix: 16) }

  /// Orders ids as their text would sort.
  public static func < (a: RecordID, b: RecordID) -> Bool { (a.high, a.low) < (b.high, b.low) }

  package var leadingBits: UInt32 { UInt32(high >> 32) }

  /// The first two hex digits, which name the record's folder, and its file on the counter branch.
  package var shard: String { String(high >> 56, width: 2, radix: 16) }
}

/// Eight or more leading hex digits of an id.
package struct IDPrefix: Hashable, Sendable {
  package let digits: String
  package let leadingBits: UInt32

  package init?(_ text: String) {
    digits = text.lowercased().filter { $0 != "-" }
    guard (8...32).contains(digits.utf8.count), digits.utf8.allSatisfy({ $0.hexValue != nil }),
      let bits = UInt32(digits.prefix(8), radix: 16)
    else { return nil }
    leadingBits = bits
  }

  package func matches(_ id: RecordID) -> Bool {
    id.leadingBits == leadingBits && id.description.utf8.filter { $0 != .hyphen }.starts(with: digits.utf8)
  }
}
