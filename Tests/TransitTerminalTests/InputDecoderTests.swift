import Testing
import TransitKit
import TransitTerminal

@testable import TransitTestSupport

@Suite struct InputDecoderTests {
  private static let esc = "\u{1B}"
  private static let unknown: [[UInt8]] =
    [
      "[Muus", "[M ux", "u", "é", "\(esc)[A", "[[A", "[117;3u", "[?62;4c", "OP", "]11;rgb:ffff/aaaa/eeee\u{7}",
      "]52;c;us\(esc)\\",
      "P>|xterm(390)\(esc)\\", "_Gi=1;OK\(esc)\\", "[" + String(repeating: "1;", count: 100) + "u",
      "]0;" + String(repeating: "u", count: 300) + "\(esc)\\",
    ].map { (esc + $0).bytes } + [[0x1B, 0x5B, 0x4D, 0x20, 0xE0, 0x75], [0x9B] + "1u".bytes, "\u{9D}0;u\u{7}".bytes]

  @Test(arguments: unknown) func unknownInputIsDroppedWholeHoweverItIsSplit(bytes: [UInt8]) {
    for cut in 0...bytes.count {
      var decoder = InputDecoder()
      var events = decoder.decode(Array(bytes[..<cut]))
      // Once a sequence is under way, a pause in it changes nothing.
      if cut > 3 { events += decoder.flush() }
      events += decoder.decode(bytes[cut...] + "j".bytes)
      #expect(events == [.key(.character("j"))], "cut at \(cut)")
    }
  }

  @Test func theRestOfAReportThatCameLateIsNoKeys() {
    var decoder = InputDecoder()
    let events = decoder.decode([.escape]) + decoder.flush() + decoder.decode("[Muus".bytes)
    #expect(events == [.key(.escape)])
  }

  @Test(arguments: ["]", "P", "[", "O"]) func altWithAnOpenerSwallowsNoLaterKey(letter: String) {
    var decoder = InputDecoder()
    let events = decoder.decode((Self.esc + letter).bytes) + decoder.flush() + decoder.decode("j".bytes)
    #expect(events == [.key(.character("j"))])
  }
}
