import Testing
import TransitKit

@testable import TransitTerminal
@testable import TransitTestSupport

@Suite struct MarkdownTests {
  @Test(arguments: [
    ("# Title\nSome **bold** `code`", ["Title", "", "Some bold code"]),
    (
      "- one two three four five\n  1. inner\n- [x] done", ["• one two three four", "  five", "  1. inner", "[x] done"]
    ),
    ("> quoted\n\n```\na *b*\n```", ["│ quoted", "", "  a *b*"]), ("[site](http://x)", ["site (http://x)"]),
    ("a | b\n-|-\nlong | 2", ["a     b", "───────", "long  2"]), ("Array<Int> &#27;[2J", ["Array<Int> \u{FFFD}[2J"]),
  ])
  func markdownIsFormatted(text: String, expected: [String]) {
    #expect(MarkdownLines.lines(of: text, width: 20).map(\.text) == expected)
  }

  @Test func emphasisIsAStyle() {
    #expect(MarkdownLines.lines(of: "a **b**", width: 20).first?.spans.map(\.style) == [.plain, .bold])
  }

  @Test(arguments: [">", "- ", "*a ", "["]) func deepNestingKeepsItsText(opener: String) {
    let lines = MarkdownLines.lines(of: String(repeating: opener, count: 5000) + "end", width: 80)
    #expect(lines.map(\.text).joined().contains("end"))
  }

  @Test func aProgramGetsTheTextAsItWasWritten() throws {
    let a = try Sandbox().repository()
    #expect(try a.sh("transit add one -d '# A **b**' >/dev/null && transit show 1").contains("# A **b**"))
  }
}
