/// The SHA-1 that ends an index file, as FIPS 180-4 defines it. libgit2 offers to hash only whole objects.
struct IndexChecksum {
  static let size = 20

  private var state: [UInt32] = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476, 0xC3D2_E1F0]
  private static let blockSize = 64

  init(of content: [UInt8]) {
    let message = Self.padded(content)
    for start in stride(from: 0, to: message.count, by: Self.blockSize) {
      absorb(Self.schedule(of: message[start..<start + Self.blockSize]))
    }
  }

  var bytes: [UInt8] { state.flatMap { withUnsafeBytes(of: $0.bigEndian, Array.init) } }

  /// The content, a one bit, zeros, and the content's length in bits, in whole blocks.
  private static func padded(_ content: [UInt8]) -> [UInt8] {
    let length = withUnsafeBytes(of: UInt64(content.count * 8).bigEndian, Array.init)
    let overhang = (content.count + 1 + length.count) % blockSize
    let zeros = [UInt8](repeating: 0, count: (blockSize - overhang) % blockSize)
    return content + [0x80] + zeros + length
  }

  /// One word for each of a block's 80 rounds.
  private static func schedule(of block: ArraySlice<UInt8>) -> [UInt32] {
    var words = [UInt32](repeating: 0, count: 80)
    for (offset, byte) in block.enumerated() { words[offset / 4] = words[offset / 4] << 8 | UInt32(byte) }
    for round in 16..<80 {
      words[round] = rotated(words[round - 3] ^ words[round - 8] ^ words[round - 14] ^ words[round - 16], by: 1)
    }
    return words
  }

  private mutating func absorb(_ words: [UInt32]) {
    var (a, b, c, d, e) = (state[0], state[1], state[2], state[3], state[4])
    for (round, word) in words.enumerated() {
      let next = Self.rotated(a, by: 5) &+ Self.mix(b, c, d, in: round) &+ e &+ word
      (a, b, c, d, e) = (next, a, Self.rotated(b, by: 30), c, d)
    }
    state = zip(state, [a, b, c, d, e]).map(&+)
  }

  /// A round's function of three words, plus its constant.
  private static func mix(_ b: UInt32, _ c: UInt32, _ d: UInt32, in round: Int) -> UInt32 {
    switch round {
    case ..<20: ((b & c) | (~b & d)) &+ 0x5A82_7999
    case ..<40: (b ^ c ^ d) &+ 0x6ED9_EBA1
    case ..<60: ((b & c) | (d & (b | c))) &+ 0x8F1B_BCDC
    default: (b ^ c ^ d) &+ 0xCA62_C1D6
    }
  }

  private static func rotated(_ word: UInt32, by bits: UInt32) -> UInt32 { word << bits | word >> (32 - bits) }
}
