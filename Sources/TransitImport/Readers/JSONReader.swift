import TransitCore
import TransitSystem

/// Reads the exports that are JSON: an array of records, or one record a line.
enum JSONReader {
  /// With this many bad records before the first good one, a file is no export.
  private static let mostBadRecords = 10_000

  static func read(_ bytes: [UInt8], format: ImportFormat?) throws -> (ImportFormat, SourceContent) {
    if format == nil, bytes.count > Source.largeFileBytes, JSONOutline(skimming: bytes).format == nil {
      throw unknownFormat(line: 1)
    }
    var content = SourceContent()
    var format = format
    func take(_ value: JSON, line: Int) throws {
      try Interruption.check()
      guard content.invalid.count < mostBadRecords || !content.items.isEmpty else { throw unknownFormat(line: line) }
      guard let object = value.object else {
        return content.invalid.append(("line \(line)", "expected an object, found \(value.kindName)"))
      }
      guard let known = format ?? JSONOutline(object).format else { throw unknownFormat(line: line) }
      format = known
      var fields = LooseFields(object)
      var item = SourceItem(at: "line \(line)")
      let reason: String?
      switch known {
      case .transit: return try ArchiveFormat.read(value, into: &content)
      case .trello: return TrelloReader(value).read(into: &content)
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

    // If the first line is a whole record, each line is read by itself, so that one bad line spoils no other.
    let lines = bytes.split(separator: .lineFeed, omittingEmptySubsequences: false)
    func record(_ line: ArraySlice<UInt8>) -> [UInt8] {
      Array(line.reversed().drop { $0 <= .space || $0 == .comma }.reversed())
    }
    let filled = lines.lazy.filter { $0.contains { $0 > .space } }
    let isByLine =
      filled.first?.first { $0 > .space } == .openBrace
      && filled.prefix(2).contains { $0.first == .openBrace && (try? JSON(parsing: record($0))) != nil }
    if isByLine, filled.dropFirst().first?.first != .space || (try? JSON(parsing: record(filled.first ?? []))) != nil {
      for (index, line) in lines.enumerated() where line.contains(where: { $0 > .space }) {
        let value: JSON
        do throws(ParseError) { value = try JSON(parsing: record(line), firstLine: index + 1) } catch {
          content.invalid.append(("line \(error.line)", error.cause))
          continue
        }
        try take(value, line: index + 1)
      }
      return (format ?? .beads, content)
    }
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
    return (format ?? .github, content)
  }

  private static func unknownFormat(line: Int) -> TransitError {
    let formats = ImportFormat.words.joined(separator: ", ")
    return .invalid(
      "The record on line \(line) is not from a tracker that Transit knows. \(step: .nameFormat): \(formats).")
  }
}
