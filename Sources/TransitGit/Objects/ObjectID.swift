import TransitSystem

/// The name of a git object, in hex: 40 digits, or 64 in a SHA-256 repository.
package struct ObjectID: Hashable, Sendable, CustomStringConvertible {
  package let bytes: [UInt8]

  package init(bytes: some Sequence<UInt8>) { self.bytes = Array(bytes) }

  /// Reads a full hex name. Git's all-zero name, which stands for no object, gives nil.
  package init?(_ hex: some StringProtocol) {
    let digits = hex.utf8.compactMap(\.hexValue)
    guard digits.count == hex.utf8.count, digits.count == 40 || digits.count == 64, digits.contains(where: { $0 != 0 })
    else { return nil }
    bytes = stride(from: 0, to: digits.count, by: 2).map { digits[$0] << 4 | digits[$0 + 1] }
  }

  package var description: String {
    String(unsafeUninitializedCapacity: bytes.count * 2) { buffer in
      for index in 0..<bytes.count * 2 {
        let digit = index % 2 == 0 ? bytes[index / 2] >> 4 : bytes[index / 2] & 15
        buffer[index] = UInt8(digit: digit)
      }
      return bytes.count * 2
    }
  }

  package var short: String { String(description.prefix(7)) }
}

package enum ObjectKind: String, Sendable {
  case blob, tree, commit
}
