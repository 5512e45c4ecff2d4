import TransitKit
import TransitSystem

/// A JSON file that is changed in place, so that its layout, its comments and its trailing commas stay.
struct JSONText {
  /// A value, with where it is.
  struct Node {
    /// For a member of an object.
    var key: String?
    /// Of the key, if it has one.
    var start = 0
    var range = 0..<0
    /// Empty for an object or an array.
    var value = JSON.null
    var children: [Node] = []

    subscript(key: String) -> Node? { children.last { $0.key == key } }
  }

  private(set) var bytes: [UInt8]
  private(set) var root = Node()
  /// The same bytes with spaces in place of the comments.
  private var bare: [UInt8] = []

  init(_ file: [UInt8]) throws(ParseError) {
    bytes = file
    if Self.withoutComments(file).allSatisfy({ $0 <= .space }) {
      bytes += ((file.last ?? .lineFeed == .lineFeed ? "" : "\n") + "{}\n").bytes
    }
    try parse()
  }

  func hasComments(in range: Range<Int>) -> Bool { range.contains { bytes[$0] == .slash && bare[$0] != .slash } }

  /// Adds a member to an object, or an item to an array, at its end.
  mutating func append(_ value: JSON, as key: String? = nil, to container: Node) throws(ParseError) {
    let close = container.range.upperBound - 1
    let end = bytes[..<close].lastIndex { $0 > .space }.map { $0 + 1 } ?? close
    let label = key.map { JSON.string($0).compactText + ": " } ?? ""
    let last = container.children.last
    let hasTrailingComma = last.flatMap { comma(after: $0) } != nil
    var text: String
    if let last, !bytes[container.range.lowerBound..<last.start].contains(.lineFeed),
      bare[last.range.upperBound..<close] == bytes[last.range.upperBound..<close]
    {
      text = " " + label + String(bytes: value.line(.inline).dropLast()) + (hasTrailingComma ? "," : "")
    } else {
      let unit = root.children.first.map { indent(at: $0.start) }?.nonEmpty ?? "  "
      let outer = indent(at: container.range.lowerBound)
      let own = last.map { indent(at: $0.start) } ?? outer + unit
      let lines = String(bytes: value.line(.block(depth: 0)).dropLast()).lines.map { line in
        String(repeating: unit, count: line.prefix { $0 == " " }.count / 2) + line.drop { $0 == " " }
      }
      text = bytes.lineEnd + own + label + lines.joined(separator: bytes.lineEnd + own) + (hasTrailingComma ? "," : "")
      if !bytes[end..<close].contains(.lineFeed) { text += bytes.lineEnd + outer }
    }
    bytes.insert(contentsOf: text.bytes, at: end)
    if let last, !hasTrailingComma { bytes.insert(UInt8(ascii: ","), at: last.range.upperBound) }
    try parse()
  }

  mutating func remove(_ child: Node, from container: Node) throws(ParseError) {
    var start = bytes[..<child.start].lastIndex { $0 > .space }.map { $0 + 1 } ?? child.start
    let previous = container.children.last { $0.start < child.start }
    let ownComma = comma(after: child)
    var end = child.range.upperBound
    if let ownComma { bytes.remove(at: ownComma) }
    let rest = bytes[end...].prefix { $0 != .lineFeed }
    if rest.contains(where: { $0 > .space }), ownComma != nil && previous == nil || bare[start - 1] != bytes[start - 1]
    {
      // What follows on its line keeps that line, and so stays out of any comment above it.
      start = child.start
      end += rest.prefix { $0 <= .space }.count
    }
    if container.children.count == 1, case let close = container.range.upperBound - (ownComma == nil ? 1 : 2),
      start == container.range.lowerBound + 1, bytes[end..<close].allSatisfy({ $0 <= .space })
    {
      end = close
    }
    bytes.removeSubrange(start..<end)
    if ownComma == nil, let separator = previous.flatMap(comma(after:)) { bytes.remove(at: separator) }
    try parse()
  }

  private func comma(after node: Node) -> Int? {
    bare[node.range.upperBound...].firstIndex { $0 > .space }.flatMap { bare[$0] == UInt8(ascii: ",") ? $0 : nil }
  }

  private func indent(at offset: Int) -> String {
    let start = bytes[..<offset].lastIndex(of: .lineFeed).map { $0 + 1 } ?? 0
    return String(bytes: bytes[start..<offset].prefix { $0 <= .space })
  }

  private mutating func parse() throws(ParseError) {
    bare = Self.withoutComments(bytes)
    var parser = JSONParser(bare)
    root = try Self.node(in: &parser, depth: 0)
    guard parser.isAtEnd() else { throw parser.unexpected("the end of the text") }
  }

  private static func node(in parser: inout JSONParser, depth: Int) throws(ParseError) -> Node {
    _ = parser.isAtEnd()
    var node = Node(start: parser.offset)
    let isObject = depth < Limits.jsonDepth && parser.take("{")
    if isObject || (depth < Limits.jsonDepth && parser.take("[")) {
      let close: Unicode.Scalar = isObject ? "}" : "]"
      var mayGoOn = true
      while !parser.take(close) {
        guard mayGoOn else { throw parser.unexpected("a comma or \(close)") }
        let start = parser.offset
        let key = isObject ? try parser.value(depth: depth).string : nil
        guard !isObject || (key != nil && parser.take(":")) else { throw parser.unexpected("a key and a colon") }
        var child = try Self.node(in: &parser, depth: depth + 1)
        (child.key, child.start) = (key, start)
        node.children.append(child)
        mayGoOn = parser.take(",")
      }
      node.value = isObject ? [:] : []
    } else {
      node.value = try parser.value(depth: depth)
    }
    node.range = node.start..<parser.offset
    return node
  }

  /// A byte order mark goes too.
  private static func withoutComments(_ bytes: [UInt8]) -> [UInt8] {
    var bare = bytes
    var index = 0
    func blank(until end: Int) {
      for position in index..<end where bare[position] != .lineFeed && bare[position] != .carriageReturn {
        bare[position] = .space
      }
      index = end
    }
    if bytes.starts(with: [0xEF, 0xBB, 0xBF]) { blank(until: 3) }
    var isInString = false
    while index < bytes.count {
      let rest = bytes[index...]
      if !isInString, rest.starts(with: "//".utf8) {
        blank(until: rest.firstIndex(of: .lineFeed) ?? bytes.count)
      } else if !isInString, rest.starts(with: "/*".utf8) {
        guard let end = rest.dropFirst(2).firstRange(of: "*/".utf8) else { break }
        blank(until: end.upperBound)
      } else {
        if bytes[index] == .quote { isInString.toggle() }
        index += isInString && bytes[index] == UInt8(ascii: "\\") ? 2 : 1
      }
    }
    return bare
  }
}

extension [UInt8] {
  /// How the file's lines end.
  var lineEnd: String {
    prefix { $0 != .lineFeed }.last == .carriageReturn ? "\r\n" : "\n"
  }
}
