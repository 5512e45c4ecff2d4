/// What a date term accepts: `X`, `<X`, `<=X`, `>X`, `>=X` or `X..Y`, where `*` leaves an end open.
package struct QueryRange: Sendable {
  private var lowest = Int64.min
  private var highest = Int64.max

  /// - Parameters:
  ///   - text: The term's value.
  ///   - span: The first and last point that one date stands for.
  package init(_ text: String, span: (String) throws -> ClosedRange<Int64>) rethrows {
    if let dots = text.firstRange(of: "..") {
      let start = String(text[..<dots.lowerBound])
      let end = String(text[dots.upperBound...])
      if !["", "*"].contains(start) { lowest = try span(start).lowerBound }
      if !["", "*"].contains(end) { highest = try span(end).upperBound }
    } else if let date = text.removingPrefix("<=") {
      highest = try span(date).upperBound
    } else if let date = text.removingPrefix("<") {
      highest = try span(date).lowerBound - 1
    } else if let date = text.removingPrefix(">=") {
      lowest = try span(date).lowerBound
    } else if let date = text.removingPrefix(">") {
      lowest = try span(date).upperBound + 1
    } else {
      let only = try span(text)
      lowest = only.lowerBound
      highest = only.upperBound
    }
  }

  package var isBackwards: Bool { lowest > highest }

  package func contains(_ point: Int64) -> Bool { lowest <= point && point <= highest }
}
