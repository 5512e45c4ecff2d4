/// Puts a user's text into Markdown as text: it cannot format, link, embed HTML or mention anyone.
package enum Markdown {
  package static func inline(_ text: String) -> String {
    var result = ""
    var previous: Unicode.Scalar = " "
    let scalars = Array(text.printable.unicodeScalars)
    for (index, scalar) in scalars.enumerated() {
      let next = index + 1 < scalars.count ? scalars[index + 1] : " "
      let isNumberNext = ("0"..."9").contains(next)
      switch scalar {
      case "&": result += "&amp;"
      case "<": result += "&lt;"
      case ">": result += "&gt;"
      // Forges find mentions, references and links after unescaping, so only an invisible break stops them.
      case "@", "#": result += "\(scalar)&#8203;"
      case ":" where next != " ", "!" where isNumberNext, "." where previous == "w" && next != " ",
        "-" where previous == "H" && isNumberNext:
        result += "\(scalar)&#8203;"
      case "\\", "`", "*", "_", "[", "]", "|", "~", "$": result += "\\\(scalar)"
      default: result.unicodeScalars.append(scalar)
      }
      previous = scalar
    }
    return result
  }

  /// The same for the start of a list item, where a dash, a plus or a number would start another list.
  package static func item(_ text: String) -> String {
    let escaped = inline(text)
    let digits = escaped.utf8.prefix(while: \.isDigit).count
    let markers = digits == 0 ? "-+" : ".)"
    guard let next = escaped.dropFirst(digits).first, markers.contains(next) else { return escaped }
    return escaped.prefix(digits) + "\\" + escaped.dropFirst(digits)
  }

  /// A fenced block whose fence is longer than any run of backticks inside.
  package static func block(_ lines: [String], language: String, indent: Int) -> String {
    let longest = lines.flatMap { $0.printable.utf8.split { $0 != .backtick } }.map(\.count).max() ?? 0
    let fence = String(repeating: "`", count: max(3, longest + 1))
    return ([fence + language] + lines.map(\.printable) + [fence]).map {
      String(repeating: " ", count: indent) + $0 + "\n"
    }.joined()
  }
}
