import TransitCore

/// The pieces of Markdown that other markups are turned into.
extension Markdown {
  static func fenced(_ code: String, language: String = "") -> String {
    let fence = String(repeating: "`", count: max(3, longestRun(in: code) + 1))
    let lines = code.lines.drop(while: \.trimmed.isEmpty).reversed().drop(while: \.trimmed.isEmpty).reversed()
    return ([fence + (language.allSatisfy { $0.isLetter || $0.isNumber } ? language : "")] + lines + [fence]).joined(
      separator: "\n")
  }

  static func code(_ text: String) -> String {
    let (ticks, gap) = (String(repeating: "`", count: longestRun(in: text) + 1), text.contains("`") ? " " : "")
    return ticks + gap + text + gap + ticks
  }

  static func link(_ text: String, to address: String) -> String {
    "[\(text)](\(address.contains(where: " ()".contains) ? "<\(address)>" : address))"
  }

  static func row(_ cells: [String]) -> String { "| " + cells.joined(separator: " | ") + " |" }

  private static func longestRun(in text: String) -> Int {
    text.utf8.split { $0 != UInt8(ascii: "`") }.map(\.count).max() ?? 0
  }
}
