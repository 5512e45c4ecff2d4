import TransitCore
import TransitSystem

/// Reads the exports that are JSON: an array of records, or one record a line.
struct JSONReader {
  /// With this many bad records before the first good one, a file is no export.
  private static let mostBadRecords = 10_000

  /// Nil until the user or a record has said which it is.
  private var format: ImportFormat?
  private var content = SourceContent()

  private init(format: ImportFormat?) { self.format = format }

  static func read(_ bytes: [UInt8], format: ImportFormat?) throws -> (ImportFormat, SourceContent) {
    if format == nil, bytes.count > Source.largeFileBytes, JSONOutline(skimming: bytes).format == nil {
      throw unknownFormat(line: 1)
    }
    var reader = JSONReader(format: format)
    let lines = bytes.split(separator: .lineFeed, omittingEmptySubsequences: false)
    if hasOneRecordPerLine(lines) {
      try reader.readEach(of: lines)
      return (reader.format ?? .beads, reader.content)
    }
    try reader.readWhole(bytes)
    return (reader.format ?? .github, reader.content)
  }

  /// Whether the first line is a whole record, or else is a damaged one with a whole record after it.
  private static func hasOneRecordPerLine(_ lines: [ArraySlice<UInt8>]) -> Bool {
    func parses(_ line: ArraySlice<UInt8>) -> Bool { (try? JSON(parsing: record(on: line))) != nil }
    let opening = lines.lazy.filter { !isBlank($0) }.prefix(2)
    guard let first = opening.first, first.first(where: { $0 > .space }) == .openBrace else { return false }
    guard opening.contains(where: { $0.first == .openBrace && parses($0) }) else { return false }
    let isSecondIndented = opening.dropFirst().first?.first == .space
    return !isSecondIndented || parses(first)
  }

  private static func isBlank(_ line: ArraySlice<UInt8>) -> Bool { line.allSatisfy { $0 <= .space } }

  /// A line without the space and commas at its end.
  private static func record(on line: ArraySlice<UInt8>) -> [UInt8] {
    Array(line.reversed().drop { $0 <= .space || $0 == .comma }.reversed())
  }

  /// Reads each line by itself, so that one bad line spoils no other.
  private mutating func readEach(of lines: [ArraySlice<UInt8>]) throws {
    for (index, line) in lines.enumerated() where !Self.isBlank(line) {
      let value: JSON
      do throws(ParseError) { value = try JSON(parsing: Self.record(on: line), firstLine: index + 1) } catch {
        content.invalid.append(("line \(error.line)", error.cause))
        continue
      }
      try take(value, line: index + 1)
    }
  }

  private mutating func readWhole(_ bytes: [UInt8]) throws {
    var parser = JSONParser(bytes)
    do {
      // Paging tools write one array after another.
      while !parser.isAtEnd() {
        let isArray = parser.take("[")
        if isArray, parser.take("]") { continue }
        repeat {
          let line = parser.isAtEnd() ? 0 : parser.line
          try take(parser.value(depth: 1), line: line)
        } while isArray && parser.take(",")
        guard !isArray || parser.take("]") else { throw parser.unexpected("a comma or ]") }
      }
    } catch let error as ParseError {
      throw TransitError.invalid(
        "Line \(error.line): \(error.cause). Nothing was imported. Mend the file, or export it again.")
    }
  }

  /// Hands one record to the reader of its format.
  private mutating func take(_ value: JSON, line: Int) throws {
    try Interruption.check()
    guard content.invalid.count < Self.mostBadRecords || !content.items.isEmpty else {
      throw Self.unknownFormat(line: line)
    }
    guard var fields = content.fields(of: value, at: "line \(line)"), let object = value.object else { return }
    guard let known = format ?? JSONOutline(object).format else { throw Self.unknownFormat(line: line) }
    format = known
    var item = SourceItem(at: "line \(line)")
    let reason: String?
    switch known {
    case .transit: return try ArchiveFormat.read(value, into: &content)
    case .trello:
      return TrelloReader(value["cards"] == .null ? TrelloReader.board(around: value) : value).read(into: &content)
    case .asana: return AsanaReader.read(object["data"].map { $0.array ?? [$0] } ?? [value], into: &content)
    case .taskmaster: return TaskMasterReader.read(object, into: &content)
    case .taskwarrior: reason = TrackerRecords.taskwarrior(&fields, into: &item)
    case .github: reason = TrackerRecords.github(&fields, into: &item)
    default: reason = TrackerRecords.beads(&fields, into: &item)
    }
    if let reason {
      content.passedOver[reason, default: 0] += 1
      return
    }
    fields.keepRest(in: &item)
    content.items.append(item)
  }

  private static func unknownFormat(line: Int) -> TransitError {
    let formats = ImportFormat.words.joined(separator: ", ")
    return .invalid(
      "The record on line \(line) is not from a tracker that Transit knows. \(step: .nameFormat): \(formats).")
  }
}
