/// A fast 64-bit hash that is the same in every process. It detects change; it does not resist an attacker.
package struct Fingerprint {
  package private(set) var value: UInt64

  package init(seed: UInt64 = 0) { value = 0x243F_6A88_85A3_08D3 ^ seed }

  package static func of(_ bytes: [UInt8], seed: UInt64 = 0) -> UInt64 {
    var fingerprint = Fingerprint(seed: seed)
    bytes.withUnsafeBytes { fingerprint.add($0) }
    return fingerprint.value
  }

  package mutating func add(_ word: UInt64) {
    let product = (value ^ word).multipliedFullWidth(by: 0x9E37_79B9_7F4A_7C15)
    value = (product.high ^ product.low) &+ 0x1319_8A2E_0370_7344
  }

  package mutating func add(_ text: String) {
    var text = text
    text.withUTF8 { add(UnsafeRawBufferPointer($0)) }
  }

  package mutating func add(_ bytes: UnsafeRawBufferPointer) {
    var offset = 0
    while offset + 8 <= bytes.count {
      add(UInt64(littleEndian: bytes.loadUnaligned(fromByteOffset: offset, as: UInt64.self)))
      offset += 8
    }
    add(bytes[offset...].reduce(0) { $0 << 8 | UInt64($1) })
    add(UInt64(bytes.count))
  }
}
