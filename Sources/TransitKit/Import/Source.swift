import TransitCore
import TransitSystem

/// An export of another tracker, read and recognised.
package struct Source {
  package let format: ImportFormat
  var content = SourceContent()

  /// From this size on, a file is recognised before it is read whole.
  static let largeFileBytes = 1 << 20

  /// Reads a file or a folder.
  package init(path: String, format: ImportFormat?, columns: [String: String] = [:], sheet: String? = nil) throws {
    guard let status = Files.status(path, followingLinks: true) else {
      throw TransitError.invalid("There is no file \(path.quoted). Check the path.")
    }
    if status.kind == .folder {
      self = try SourceFolder(path: path).read(format: format)
      try refuseChoices(ColumnChoices(columns))
    } else if path.lastPathName == BacklogReader.rootSettings {
      try self.init(path: (Files.realPath(path) ?? path).parentPath, format: .backlog, columns: columns)
    } else {
      let isTodoText = ["todo.txt", "done.txt"].contains(path.lastPathName.lowercased())
      try self.init(Self.read(path), format: format, columns: columns, sheet: sheet, isNamedTodoText: isTodoText)
      if self.format == .markdown, let real = Files.realPath(path) {
        // Spec Kit and Kiro give each feature a folder, with a document of this one name.
        let name = real.lastPathName
        content.listName = name.lowercased() == "tasks.md" ? real.parentPath.lastPathName + "/" + name : name
      }
      let folder = Files.realPath(path).flatMap {
        $0.lastPathName == "issues.jsonl" ? BeadsFolder(at: $0.parentPath) : nil
      }
      if try folder?.isExportStale == true {
        content.notes.append("This file is older than the database beside it, so it may lack the latest changes.")
      }
    }
  }

  package init(
    _ raw: [UInt8], format: ImportFormat?, columns: [String: String] = [:], sheet: String? = nil,
    isNamedTodoText: Bool = false
  ) throws {
    if let format, SourceFolder.formats.contains(format) {
      throw TransitError.invalid("\(format.title) keeps its tasks in a folder. Give the path of that folder.")
    }
    let choices = try ColumnChoices(columns)
    if raw.starts(with: "PK\u{3}\u{4}".utf8) {
      let (detected, content) = try SheetReader.read(workbook: raw, sheet: sheet, format: format, choices: choices)
      self.init(format: detected, content: content)
      return
    }
    guard !raw.starts(with: [0xD0, 0xCF, 0x11, 0xE0]) else {
      throw TransitError.invalid(
        "This is an .xls workbook, or one with a password. Save it as a plain .xlsx, or as CSV.")
    }
    guard sheet == nil else {
      throw TransitError.invalid("Only a workbook has sheets, and this is none. Leave the sheet's name out.")
    }
    let start = Self.unwrapped(TextEncoding.utf8(Array(raw.prefix(Self.largeFileBytes))))
    let shape = Shape(of: start, format: format, choices: choices, isNamedTodoText: isNamedTodoText)
    if raw.count > Self.largeFileBytes, shape == .sheet { _ = try SheetHeader(in: start, choices: choices) }
    let bytes = Self.unwrapped(TextEncoding.utf8(raw))
    if let line = TextEncoding.firstInvalidLine(in: bytes) {
      throw TransitError.invalid("Line \(line) is not UTF-8, though others are. Save the whole file as UTF-8.")
    }
    guard bytes.contains(where: { $0 > .space }) else {
      throw TransitError.invalid("The file is empty, so there is nothing to import.")
    }
    let (detected, content): (ImportFormat, SourceContent) =
      switch shape {
      case .sheet: try SheetReader.read(bytes, format: format, choices: choices)
      case .json: try JSONReader.read(bytes, format: format)
      case .checklist: (.markdown, try ChecklistReader.read(String(bytes: bytes)))
      case .todoText: (.todotxt, try TodoTextReader.read(String(bytes: bytes)))
      }
    self.init(format: detected, content: content)
    try refuseChoices(choices)
  }

  init(format: ImportFormat, content: SourceContent) {
    self.format = format
    self.content = content
    if format == .asana, content.columns.isEmpty { AsanaReader.removeRepeats(from: &self.content.items) }
    self.content.tidy(from: format)
    self.content.turnLinksRound()
  }

  private func refuseChoices(_ choices: ColumnChoices) throws {
    guard !choices.isEmpty, content.columns.isEmpty else { return }
    throw TransitError.invalid("This export is from \(format.title), and has no columns to map. Leave the mapping out.")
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
