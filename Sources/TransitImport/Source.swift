import TransitCore
import TransitSystem

/// An export of another tracker, read and recognised.
package struct Source {
  package let format: ImportFormat
  var content = SourceContent()

  /// Reads a file or a folder.
  package init(path: String, format: ImportFormat?) throws {
    guard let status = Files.status(path, followingLinks: true) else {
      throw TransitError.invalid("There is no file \(path.quoted). Check the path.")
    }
    guard status.kind == .folder else {
      try self.init(Self.read(path), format: format)
      return
    }
    if let beads = ["/issues.jsonl", "/.beads/issues.jsonl"].map({ path + $0 }).first(where: Files.exists),
      format != .backlog
    {
      try self.init(Self.read(beads), format: format ?? .beads)
    } else {
      self.init(format: .backlog, content: try BacklogReader.read(folder: path))
    }
  }

  package init(_ raw: [UInt8], format: ImportFormat?) throws {
    guard !raw.starts(with: "PK\u{3}\u{4}".utf8) else {
      throw TransitError.invalid("This is a zip archive or a workbook. Unpack it, or save the sheet as CSV.")
    }
    let bytes = Self.unwrapped(TextEncoding.utf8(raw))
    if let line = TextEncoding.firstInvalidLine(in: bytes) {
      throw TransitError.invalid("Line \(line) is not UTF-8, though others are. Save the whole file as UTF-8.")
    }
    guard let start = bytes.firstIndex(where: { $0 > .space }) else {
      throw TransitError.invalid("The file is empty, so there is nothing to import.")
    }
    guard format != .backlog else {
      throw TransitError.invalid("Backlog.md keeps its tasks in a folder. Give the path of the backlog folder.")
    }
    let looksLikeJSON =
      bytes[start] == .openBrace
      || (bytes[start] == .openBracket
        && [.openBrace, .openBracket, .closeBracket, nil].contains(bytes[(start + 1)...].first { $0 > .space }))
    let (detected, content) =
      format.map { [.jira, .linear, .csv].contains($0) } ?? !looksLikeJSON
      ? try SheetReader.read(bytes, format: format) : try JSONReader.read(bytes, format: format)
    self.init(format: detected, content: content)
  }

  private init(format: ImportFormat, content: SourceContent) {
    self.format = format
    self.content = content
  }

  /// The text without a Markdown fence around it or a `//` comment above it, as when it was copied from a chat.
  /// Their lines stay, empty, so that line numbers still hold.
  private static func unwrapped(_ bytes: [UInt8]) -> [UInt8] {
    let isFenced = bytes.starts(with: "```".utf8)
    guard isFenced || bytes.starts(with: "//".utf8) else { return bytes }
    var rest = bytes.drop { $0 != .lineFeed }
    while isFenced, let last = rest.last, last <= .space { rest.removeLast() }
    return Array(isFenced && rest.suffix(3).elementsEqual("```".utf8) ? rest.dropLast(3) : rest)
  }

  static func read(_ path: String) throws -> [UInt8] {
    do { return try Files.read(path, limit: Limits.importBytes, followingLinks: true) ?? [] } catch {
      throw TransitError.invalid(
        error.code == EFBIG ? "\(path.quoted) is larger than the limit of 512 MiB. Split it." : "\(error)")
    }
  }
}
