import Testing
import TransitCore

@testable import TransitTestSupport

@Suite struct QueryParserTests {
  @Test(arguments: [
    ("asignee:me", 1, #"Did you mean "assignee"?"#), ("login http://x", 7, "put it in quotes"),
    ("a status:dne", 3, #"Did you mean "done"?"#), ("is:redy", 1, #"Did you mean "ready"?"#),
    ("has:lable", 1, #"Did you mean "label"?"#),
    ("label:", 1, "use no:label"), ("label:a, b", 1, "A value is missing"), (#"a "b c"#, 3, "never closed"),
    ("(a b", 1, "never closed"),
    ("a b)", 4, "closes nothing"), ("a OR", 3, "Nothing follows"), ("OR a", 1, "A term is missing"),
    ("a ()", 4, "A term is missing"),
    ("a - b", 3, "minus sign"), (#""""#, 1, "nothing between the quotes"), ("meta:x", 1, "meta.KEY:VALUE"),
    ("rank:1", 1, "has:rank"),
    ("parent:x", 1, "does not name a task"), ("é @", 3, "A value is missing"),
  ])
  func anErrorPointsAtItsPlace(query: String, column: Int, advice: String) throws {
    let hint = try #require(failure { try TaskQuery(parsing: query).verify(in: .standard) }).hint
    #expect(hint.hasPrefix("At column \(column) of the query"), "\(hint)")
    #expect(hint.contains(advice), "\(hint)")
  }

  @Test(arguments: ["(", "-", "NOT "]) func nestingHasALimit(opener: String) throws {
    func nested(_ depth: Int) -> String {
      String(repeating: opener, count: depth) + "a" + String(repeating: ")", count: opener == "(" ? depth : 0)
    }
    #expect(failure { try QueryExpression(parsing: nested(32)) } == nil)
    #expect(failure { try QueryExpression(parsing: nested(33)) }?.hint.contains("limit of 32") == true)
  }

  @Test func lengthHasALimit() {
    #expect(failure { try QueryExpression(parsing: String(repeating: "a ", count: 1000)) } == nil)
    #expect(
      failure { try QueryExpression(parsing: String(repeating: "a", count: 2001)) }?.hint.contains("limit of 2000")
        == true)
  }

  @Test func anyTextParsesOrIsRefusedAtAColumnInsideIt() {
    var random = Seeded(17)
    let pieces = [
      "(", ")", "-", "\"", "\\", ":", ",", " ", "OR", "@", "label", "meta.", "is", "due", "..", "<", "é", "\u{301}",
      "\0", "\n", "a",
    ]
    var outcomes: Set<Bool> = []
    for _ in 0..<knob("FUZZ_ROUNDS", 3000) {
      let text = (0...random.below(12)).map { _ in random.pick(pieces) }.joined()
      let error = failure { try QueryExpression(parsing: text) }
      outcomes.insert(error == nil)
      guard let hint = error?.hint else { continue }
      let column = hint.removingPrefix("At column ")?.cut(at: " ").flatMap { Int($0.before) } ?? 0
      #expect((1...text.unicodeScalars.count).contains(column), "\(text.debugDescription): \(hint)")
    }
    #expect(outcomes == [true, false])
  }

  @Test func anyTextCanBeAValue() throws {
    var random = Seeded(18)
    let pieces = ["(", ")", "-", "\"", "\\", ":", ",", " ", "OR", "@", "me", "é", "\u{301}"]
    for _ in 0..<1000 {
      let text = (0...random.below(6)).map { _ in random.pick(pieces) }.joined()
      guard !text.trimmed.isEmpty else { continue }
      #expect(try QueryExpression(parsing: "label:" + text.queryValue).root.terms.map(\.value) == [text])
    }
  }

  @Test(arguments: [
    ("sta", ["status:"]), ("-is:e", ["-is:ended"]), ("(type:bug,c", ["(type:bug,chore"]), ("a @m", ["a @me"]),
    ("status:done", []), ("x:", []),
  ])
  func theLastWordIsCompleted(typed: String, expected: [String]) {
    let (stem, endings) = QueryCompletion().candidates(for: typed)
    #expect(endings.map { stem + $0 } == expected)
  }
}
