import Testing
import TransitCore

@testable import TransitTestSupport

@Suite struct MessageLengthTests {
  @Test(arguments: ["x", "é", "€", "😀", "\u{301}"])
  func aHugeValueLeavesRoomForTheWayOut(unit: String) {
    let value = String(repeating: unit, count: 100_000)
    let hint = TransitError.invalid("Both \(value) and \(value.quoted) are wrong. \(step: .sync)").hint
    #expect(hint.utf8.count <= Limits.messageBytes)
    #expect(hint.contains("are wrong. Sync."))
    #expect(!hint.unicodeScalars.contains("\u{FFFD}"))
  }

  @Test func aSuggestionReadsOnlyTheStartOfAWord() {
    let word = "status" + String(repeating: "\u{301}", count: 100_000) + "andmuchmore"
    #expect(Suggestion.nearest(to: word, among: ["label", "status"]) == "status")
  }

  @Test func manyShortPiecesAreBoundedToo() {
    let message = Message(joining: Array(repeating: "Word.", count: 10_000))
    #expect(Notice(message).description.utf8.count <= Limits.messageBytes)
  }

  @Test func textAtTheLimitIsLeftAlone() {
    let text = String(repeating: "x", count: Limits.messageBytes)
    #expect(text.abridged() == text)
  }
}
