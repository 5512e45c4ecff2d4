import TransitKit
import TransitSystem

/// The guide, between two marks in a Markdown file.
struct GuideBlock: FilePart {
  let text: String

  private static let marks = ["<!-- transit:begin -->", "<!-- transit:end -->"]

  func isIn(_ file: [UInt8]) throws(ParseError) -> Bool {
    // One that `agent-guide` printed has no marks.
    try block(in: TextLines(file)) != nil || file.firstRange(of: "Tasks are tracked with Transit.".utf8) != nil
  }

  func adding(to file: [UInt8]) throws(ParseError) -> [UInt8] {
    var lines = TextLines(file)
    let wanted = [Self.marks[0]] + text.trimmed.lines + [Self.marks[1]]
    if let block = try block(in: lines) {
      lines.replace(block, with: wanted)
    } else if try !isIn(file) {
      lines.append(wanted)
    }
    return lines.bytes
  }

  func removing(from file: [UInt8]) throws(ParseError) -> [UInt8] {
    var lines = TextLines(file)
    if let block = try block(in: lines) { lines.remove(block) }
    return lines.bytes
  }

  private func block(in lines: TextLines) throws(ParseError) -> Range<Int>? {
    var isInFence = false
    let found = lines.texts.enumerated().filter { _, text in
      if text.hasPrefix("```") || text.hasPrefix("~~~") { isInFence.toggle() }
      return !isInFence && Self.marks.contains(text)
    }
    guard let first = found.first, let last = found.last else { return nil }
    guard found.map(\.element) == Self.marks else {
      throw ParseError(
        line: last.offset + 1, "the guide must have one \(Self.marks[0]) before it and one \(Self.marks[1]) after it")
    }
    return first.offset..<last.offset + 1
  }
}

/// Transit among the MCP servers of a TOML file.
struct ServerTable: FilePart {
  private static let name = "mcp_servers.transit"

  func isIn(_ file: [UInt8]) -> Bool {
    let lines = TextLines(file)
    let (keys, texts) = (keys(in: lines), lines.texts)
    let values = zip(keys, keys.dropFirst().map(\.line) + [texts.count]).filter { key, _ in
      Self.isOwn(key.name) && !key.isHeader
    }
    .map { key, next in texts[key.line..<next].joined(separator: " ").cut(at: "=")?.after ?? "" }
    return values.joined(separator: " ").runsTransit("mcp")
  }

  func adding(to file: [UInt8]) throws(ParseError) -> [UInt8] {
    guard !isIn(file) else { return file }
    var lines = TextLines(file)
    if let other = keys(in: lines).first(where: { Self.isOwn($0.name) }) { throw .otherServer(at: other.line + 1) }
    if let inline = keys(in: lines).first(where: { $0.name == "mcp_servers" && !$0.isHeader }) {
      throw ParseError(
        line: inline.line + 1,
        "mcp_servers is an inline table, to which no server can be added. Write it as [mcp_servers.NAME] tables")
    }
    lines.append([
      "[\(Self.name)]", #"command = "transit""#, #"args = ["mcp"]"#,
      #"env_vars = ["SSH_AUTH_SOCK", "TRANSIT_ACTOR", "TRANSIT_TASK"]"#,
    ])
    guard isIn(lines.bytes) else {
      throw ParseError(line: (keys(in: lines).last?.line ?? 0) + 1, "a text in three quotes is never closed")
    }
    return lines.bytes
  }

  func removing(from file: [UInt8]) -> [UInt8] {
    guard isIn(file) else { return file }
    var lines = TextLines(file)
    let texts = lines.texts
    let headers = keys(in: lines).filter(\.isHeader)
    for (header, next) in zip(headers, headers.dropFirst().map(\.line) + [texts.count]).reversed()
    where Self.isOwn(header.name) {
      // Comments at its end are about the next table.
      let last = texts[header.line..<next].lastIndex { !$0.isEmpty && !$0.hasPrefix("#") } ?? header.line
      lines.remove(header.line..<last + 1)
    }
    return lines.bytes
  }

  private static func isOwn(_ key: String) -> Bool { (key + ".").hasPrefix(name + ".") }

  /// The full name of each table and key.
  private func keys(in lines: TextLines) -> [(name: String, line: Int, isHeader: Bool)] {
    var table = ""
    var openQuotes: String?
    return lines.texts.enumerated().compactMap { line, text in
      let wasInString = openQuotes != nil
      for quotes in ["\"\"\"", "'''"] where openQuotes ?? quotes == quotes && (wasInString || !text.hasPrefix("#")) {
        if text.ranges(of: quotes).count % 2 == 1 { openQuotes = openQuotes == nil ? quotes : nil }
      }
      let bare = text.prefix { $0 != "#" }.filter { !" \t\"'".contains($0) }
      guard !wasInString else { return nil }
      guard bare.hasPrefix("["), bare.hasSuffix("]"), !bare.contains(",") else {
        return bare.cut(at: "=").map { (table + $0.before, line, false) }
      }
      table = bare.filter { !"[]".contains($0) } + "."
      return (String(table.dropLast()), line, true)
    }
  }
}

/// A file's lines, each with its own ending and in whatever encoding.
private struct TextLines {
  private var lines: [ArraySlice<UInt8>] = []
  private let ending: String

  init(_ file: [UInt8]) {
    ending = file.lineEnd
    var rest = file[...]
    while !rest.isEmpty {
      let end = rest.firstIndex(of: .lineFeed).map { $0 + 1 } ?? rest.endIndex
      lines.append(rest[..<end])
      rest = rest[end...]
    }
  }

  var bytes: [UInt8] { Array(lines.joined()) }
  var texts: [String] {
    lines.map { String(bytes: $0.starts(with: [0xEF, 0xBB, 0xBF]) ? $0.dropFirst(3) : $0).trimmed }
  }

  mutating func replace(_ range: Range<Int>, with texts: [String]) {
    lines.replaceSubrange(range, with: texts.map { ($0 + ending).bytes[...] })
  }

  /// After an empty line.
  mutating func append(_ texts: [String]) {
    if let last = lines.last, last.last != .lineFeed { lines[lines.count - 1] += ending.bytes }
    replace(lines.count..<lines.count, with: (lines.isEmpty ? [] : [""]) + texts)
  }

  /// With the empty line before them, unless that would join what is around them.
  mutating func remove(_ range: Range<Int>) {
    let texts = texts
    let isSetOff =
      range.lowerBound > 0 && texts[range.lowerBound - 1].isEmpty
      && texts.dropFirst(range.upperBound).first?.isEmpty != false
    lines.removeSubrange(range.lowerBound - (isSetOff ? 1 : 0)..<range.upperBound)
  }
}
