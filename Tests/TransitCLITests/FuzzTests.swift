import Testing
import TransitKit

@testable import TransitTestSupport

/// A quick run of the checks that `make fuzz` makes at length. A crash fails the run.
@Suite struct FuzzTests {
  private static let tokens = [
    "\"", "\\", "\\u", "\\ud83d", "{", "[", "]", "}", ",", ":", "\n", "\r", "-", "1e999", "9999999999999999999999",
    "\u{1B}[", "é", "'", "---", ";", " ", "T", "/",
  ]

  @Test(arguments: FuzzedParser.all)
  func damagedSamplesBreakNoPromise(_ parser: FuzzedParser) throws {
    var random = Seeded(1)
    let samples = try parser.samples()
    for _ in 0..<300 {
      var bytes = random.pick(samples)
      for _ in 0...random.below(4) { Self.damage(&bytes, borrowingFrom: random.pick(samples), using: &random) }
      #expect(throws: Never.self, "\(String(bytes: bytes).debugDescription)") { try parser.check(bytes) }
    }
  }

  private static func damage(_ bytes: inout [UInt8], borrowingFrom other: [UInt8], using random: inout Seeded) {
    let start = random.below(bytes.count + 1)
    let end = min(bytes.count, start + random.pick([0, 1, 1, 3, 20, 1 << 20]))
    let borrowed = Array(other.dropFirst(random.below(other.count + 1)).prefix(30))
    let replacements = [[], [UInt8(random.below(256))], random.pick(tokens).bytes, borrowed]
    bytes.replaceSubrange(start..<end, with: random.pick(replacements))
  }
}
