/// A word or a sign of a query.
struct QueryToken {
  enum Kind: Equatable {
    case open, close, not, and, or
    /// Any one of the values will do. A bare word has no key.
    case term(key: String?, values: [Value])
  }

  struct Value: Equatable {
    let text: String
    let isQuoted: Bool
  }

  let kind: Kind
  let place: QueryPlace

  static func all(in text: String) throws(TransitError) -> [QueryToken] {
    var scanner = QueryScanner(text)
    var tokens: [QueryToken] = []
    while let token = try scanner.next() { tokens.append(token) }
    return tokens
  }
}

private struct QueryScanner {
  private static let operators: [String: QueryToken.Kind] = ["OR": .or, "AND": .and, "NOT": .not]

  private let scalars: [Unicode.Scalar]
  private var position = 0
  private var start = 0

  init(_ text: String) { scalars = Array(text.unicodeScalars) }

  mutating func next() throws(TransitError) -> QueryToken? {
    while current?.properties.isWhitespace == true { position += 1 }
    guard current != nil else { return nil }
    start = position
    let kind = try nextKind()
    return QueryToken(kind: kind, place: place)
  }

  private var current: Unicode.Scalar? { position < scalars.count ? scalars[position] : nil }
  private var place: QueryPlace { QueryPlace(column: start + 1, text: text(start..<position)) }
  private var isAtEndOfWord: Bool { current.map { $0.properties.isWhitespace || $0 == "(" || $0 == ")" } ?? true }

  private func text(_ range: Range<Int>) -> String { String(String.UnicodeScalarView(scalars[range])) }

  private mutating func take(_ sign: Unicode.Scalar) -> Bool {
    guard current == sign else { return false }
    position += 1
    return true
  }

  private mutating func nextKind() throws(TransitError) -> QueryToken.Kind {
    if take("(") { return .open }
    if take(")") { return .close }
    if take("-") {
      if current?.properties.isWhitespace == false { return .not }
      throw place.failure("A minus sign negates what follows it directly. Remove the space after it, or the sign.")
    }
    if take("@") { return .term(key: TaskField.assignee.queryName, values: try values()) }
    if let key = try key() { return .term(key: key, values: try values()) }
    let word = try value(endsAtComma: false)
    return (word.isQuoted ? nil : Self.operators[word.text]) ?? .term(key: nil, values: [word])
  }

  /// Reads `KEY:`, or nothing if the word has no key. A key of metadata can be quoted: `meta."due by":`.
  private mutating func key() throws(TransitError) -> String? {
    guard current?.properties.isAlphabetic == true else { return nil }
    while !isAtEndOfWord, current != ":", current != "\"" { position += 1 }
    var name = text(start..<position)
    if name.hasSuffix("."), current == "\"" { name += try quotedText() }
    if take(":") { return name }
    position = start
    return nil
  }

  private mutating func values() throws(TransitError) -> [QueryToken.Value] {
    var values = [try value(endsAtComma: true)]
    while take(",") { values.append(try value(endsAtComma: true)) }
    return values
  }

  private mutating func value(endsAtComma: Bool) throws(TransitError) -> QueryToken.Value {
    if current == "\"" { return QueryToken.Value(text: try quotedText(), isQuoted: true) }
    let first = position
    while !isAtEndOfWord, !(endsAtComma && current == ",") { position += 1 }
    return QueryToken.Value(text: text(first..<position), isQuoted: false)
  }

  /// A backslash makes the quote or the backslash after it text.
  private mutating func quotedText() throws(TransitError) -> String {
    let opening = position
    var result = String.UnicodeScalarView()
    position += 1
    while let scalar = current {
      position += 1
      if scalar == "\"" { return String(result) }
      let isEscape = scalar == "\\" && (current == "\"" || current == "\\")
      result.append(isEscape ? scalars[position] : scalar)
      if isEscape { position += 1 }
    }
    throw QueryPlace(column: opening + 1, text: text(opening..<position)).failure(
      "This quote is never closed. Add \" at its end.")
  }
}

extension String {
  /// The text as one value of a query.
  package var queryValue: String {
    let needsQuotes =
      isEmpty || unicodeScalars.contains { $0.properties.isWhitespace || "(),\"".unicodeScalars.contains($0) }
    guard needsQuotes || lowercased() == "me" || hasPrefix("@") else { return self }
    let escaped = pieces(separatedBy: "\\").joined(separator: "\\\\").pieces(separatedBy: "\"").joined(
      separator: "\\\"")
    return "\"\(escaped)\""
  }
}
