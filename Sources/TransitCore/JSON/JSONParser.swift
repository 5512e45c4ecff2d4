/// What is wrong with a text, and on which line.
package struct ParseError: Error, Sendable, Equatable {
  package let line: Int
  package let cause: String

  package init(line: Int, _ cause: String) {
    self.line = line
    self.cause = cause
  }
}

extension JSON {
  /// Parses exactly one value of strict JSON in UTF-8.
  package init(parsing bytes: [UInt8], firstLine: Int = 1) throws(ParseError) {
    var parser = JSONParser(bytes, line: firstLine)
    self = try parser.value()
    guard parser.isAtEnd() else { throw parser.unexpected("the end of the text") }
  }
}

/// Reads JSON values one after another.
package struct JSONParser {
  private let bytes: [UInt8]
  /// How many bytes have been read.
  package private(set) var offset = 0
  package private(set) var line: Int

  package init(_ bytes: [UInt8], line: Int = 1) {
    self.bytes = bytes
    self.line = line
  }

  package mutating func isAtEnd() -> Bool { peek() == nil }

  /// Skips white space, then takes the next byte if it is `character`.
  package mutating func take(_ character: Unicode.Scalar) -> Bool {
    guard peek() == UInt8(ascii: character) else { return false }
    offset += 1
    return true
  }

  package mutating func value(depth: Int = 0) throws(ParseError) -> JSON {
    switch peek() {
    case .quote: return .string(try string())
    case .openBrace, .openBracket:
      guard depth < Limits.jsonDepth else {
        throw ParseError(line: line, "JSON nested deeper than the limit of \(Limits.jsonDepth) levels")
      }
      return take("{") ? try object(depth: depth + 1) : try array(depth: depth + 1)
    case UInt8(ascii: "n") where takeWord("null"): return .null
    case UInt8(ascii: "t") where takeWord("true"): return .bool(true)
    case UInt8(ascii: "f") where takeWord("false"): return .bool(false)
    default: return try number()
    }
  }

  package mutating func unexpected(_ expected: String) -> ParseError {
    guard peek() != nil else { return ParseError(line: line, "bad JSON: expected \(expected), but the text ends") }
    let rest = bytes[offset...].prefix(20).prefix { $0 != .lineFeed }
    if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].contains(where: { rest.starts(with: $0.utf8) }) {
      return ParseError(line: line, "conflict markers from a git merge")
    }
    return ParseError(line: line, "bad JSON: expected \(expected), found \(String(bytes: rest).quoted)")
  }

  private mutating func peek() -> UInt8? {
    while offset < bytes.count {
      let byte = bytes[offset]
      if byte == .lineFeed {
        line += 1
      } else if byte != .space && byte != .tab && byte != .carriageReturn {
        return byte
      }
      offset += 1
    }
    return nil
  }

  private mutating func takeWord(_ word: String) -> Bool {
    guard bytes[offset...].starts(with: word.utf8) else { return false }
    offset += word.utf8.count
    return true
  }

  private mutating func object(depth: Int) throws(ParseError) -> JSON {
    var members: [JSONObject.Member] = []
    if take("}") { return .object(JSONObject()) }
    members.reserveCapacity(depth == 1 ? 16 : 2)
    repeat {
      guard peek() == .quote else { throw unexpected("a key in double quotes") }
      let keyLine = line
      let key = try string()
      guard take(":") else { throw unexpected("a colon") }
      members.append(JSONObject.Member(key, try value(depth: depth), line: keyLine))
    } while take(",")
    guard take("}") else { throw unexpected("a comma or }") }
    return .object(JSONObject(members))
  }

  private mutating func array(depth: Int) throws(ParseError) -> JSON {
    offset += 1
    var items: [JSON] = []
    if take("]") { return .array(items) }
    repeat { items.append(try value(depth: depth)) } while take(",")
    guard take("]") else { throw unexpected("a comma or ]") }
    return .array(items)
  }

  private mutating func number() throws(ParseError) -> JSON {
    var end = offset
    func skip(_ characters: String) -> Bool {
      guard end < bytes.count, characters.utf8.contains(bytes[end]) else { return false }
      end += 1
      return true
    }
    func skipDigits() -> Bool {
      let start = end
      while end < bytes.count, bytes[end].isDigit { end += 1 }
      return end > start
    }
    _ = skip("-")
    var isValid = skip("0") || skipDigits()
    if skip(".") { isValid = skipDigits() && isValid }
    if skip("eE") {
      _ = skip("+-")
      isValid = skipDigits() && isValid
    }
    guard isValid else { throw unexpected("a value") }
    defer { offset = end }
    return .number(String(bytes: bytes[offset..<end]))
  }

  private mutating func string() throws(ParseError) -> String {
    offset += 1
    var unescaped: [UInt8] = []
    while true {
      let start = offset
      var seen: UInt8 = 0
      offset = bytes.withUnsafeBufferPointer { buffer in
        var end = start
        while end < buffer.count, buffer[end] != .quote, buffer[end] != .backslash, buffer[end] >= .space {
          seen |= buffer[end]
          end += 1
        }
        return end
      }
      guard offset < bytes.count, bytes[offset] >= .space else {
        throw ParseError(line: line, "bad JSON: a string is not closed on its line, or holds a raw control character")
      }
      let run = bytes[start..<offset]
      offset += 1
      if bytes[offset - 1] == .backslash {
        unescaped += run
        try appendEscape(to: &unescaped)
      } else if unescaped.isEmpty && seen < 128 {
        return String(decoding: run, as: UTF8.self)
      } else if let text = String(validating: unescaped + run, as: UTF8.self) {
        return text
      } else {
        throw ParseError(line: line, "text that is not valid UTF-8")
      }
    }
  }

  private mutating func appendEscape(to text: inout [UInt8]) throws(ParseError) {
    let letter = offset < bytes.count ? bytes[offset] : 0
    offset = min(offset + 1, bytes.count)
    switch Unicode.Scalar(letter) {
    case "\"", "\\", "/": text.append(letter)
    case "b": text.append(.backspace)
    case "t": text.append(.tab)
    case "n": text.append(.lineFeed)
    case "f": text.append(12)
    case "r": text.append(.carriageReturn)
    case "u":
      var code = try hexUnit()
      if (0xD800..<0xDC00).contains(code), takeWord("\\u") {
        let low = try hexUnit()
        if (0xDC00..<0xE000).contains(low) { code = 0x10000 + (code - 0xD800) << 10 + (low - 0xDC00) }
      }
      guard let scalar = Unicode.Scalar(code) else { throw ParseError(line: line, "bad JSON: half a surrogate pair") }
      text += scalar.utf8
    default: throw ParseError(line: line, "bad JSON: an unknown escape; write a backslash as \\\\")
    }
  }

  private mutating func hexUnit() throws(ParseError) -> UInt32 {
    let digits = bytes[offset...].prefix(4).compactMap(\.hexValue)
    guard digits.count == 4 else { throw ParseError(line: line, "bad JSON: \\u needs four hex digits") }
    offset += 4
    return digits.reduce(0) { $0 << 4 | UInt32($1) }
  }
}
