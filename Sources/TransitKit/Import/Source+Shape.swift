import TransitCore

extension Source {
  /// How a text holds its tasks.
  enum Shape {
    case json, sheet, checklist, todoText

    /// It goes by the start of the text.
    init(of bytes: [UInt8], format: ImportFormat?, choices: ColumnChoices, isNamedTodoText: Bool) {
      let text = bytes.drop { $0 <= .space }
      let next = text.dropFirst().first { $0 > .space }
      let isJSON =
        text.first == .openBrace
        || (text.first == .openBracket && [.openBrace, .openBracket, .closeBracket, nil].contains(next))
      switch format {
      case .markdown?: self = .checklist
      case .todotxt?: self = .todoText
      case .asana?: self = isJSON ? .json : .sheet
      case let format?: self = SheetLayout.formats.contains(format) ? .sheet : .json
      case nil:
        self =
          isJSON
          ? .json
          : choices.isEmpty
            ? Self.ofText(Array(bytes.prefix(SheetHeader.searchedBytes)), isNamedTodoText: isNamedTodoText) : .sheet
      }
    }

    private static func ofText(_ bytes: [UInt8], isNamedTodoText: Bool) -> Shape {
      let header = try? SheetHeader(in: bytes, choices: ColumnChoices([:]))
      let lines = String(bytes: bytes).withLineFeeds.lines
      var starts = lines
      // A sheet can have a checklist too, but only within a cell.
      if let header, header.knownCount > 1 {
        let rows = [5000, 200, 30].lazy.compactMap { try? CSV.rows(bytes, separator: header.separator, limit: $0) }
          .first
        starts = rows?.compactMap(\.cells.first) ?? (header.separator == UInt8(ascii: "|") ? lines : [])
      }
      if starts.contains(where: { ChecklistReader.Entry($0) != nil }) { return .checklist }
      let isTodoText = isNamedTodoText ? header?.knownCount ?? 0 < 2 : header == nil && TodoTextReader.isLikely(lines)
      return isTodoText ? .todoText : .sheet
    }
  }
}
