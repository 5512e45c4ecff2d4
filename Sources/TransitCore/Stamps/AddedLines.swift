/// The lines that one write put into a text. Blank ones do not count.
///
/// Comparing two texts cannot show a line that was taken out and written again, or that two people both wrote.
struct AddedLines: Sendable, Hashable {
  static let markWidth = 4

  private(set) var count = 0
  /// A short hash of each line, sorted. It is empty where a stamp had no room for them.
  private(set) var marks: [String] = []

  init() {}

  /// The lines of a text that another lacks.
  init(in new: [String], beyond old: [String]) {
    marks = Self.subtracting(old, from: new).filter { !$0.trimmed.isEmpty }.map(Self.mark).sorted()
    count = marks.count
  }

  /// Reads `+` and the marks, or `*` and their number.
  init?(spelled text: Substring) {
    let rest = Array(text.utf8.dropFirst())
    switch text.first {
    case nil: break
    case "*":
      guard let number = UInt32(text.dropFirst()) else { return nil }
      count = Int(number)
    case "+" where rest.count.isMultiple(of: Self.markWidth):
      marks = stride(from: 0, to: rest.count, by: Self.markWidth).map { String(bytes: rest[$0..<$0 + Self.markWidth]) }
      count = marks.count
    default: return nil
    }
  }

  var spelling: String { count == 0 ? "" : hasMarks ? "+" + marks.joined() : "*\(count)" }
  var hasMarks: Bool { marks.count == count }

  mutating func forgetMarks() { marks = [] }

  static func mark(of line: String) -> String { String(Tag(of: [line]).description.suffix(markWidth)) }

  /// What is left of a list when each item of another takes out one equal item.
  static func subtracting(_ taken: [String], from items: [String]) -> [String] {
    var counts = Dictionary(taken.map { ($0, 1) }, uniquingKeysWith: +)
    return items.filter { item in
      counts[item, default: 0] -= 1
      return counts[item, default: 0] < 0
    }
  }
}
