import TransitCore

/// Reads a `.tickets` folder.
enum TicketReader {
  static func read(_ folder: MarkdownFolder) throws -> SourceContent {
    var content = SourceContent()
    for document in try folder.documents(in: "", notingIn: &content) {
      var item = SourceItem(document)
      item.id = item.id ?? document.stem
      item.priority = item.priority.map { Int($0) == nil ? $0 : "P" + $0 }
      item.plan.add(item.metadata.removeValue(forKey: "import.links"), to: .links)
      var lines = document.matter.body.lines
      if item.title == nil, let heading = lines.firstIndex(where: { $0.hasPrefix("# ") }) ?? firstSubheading(in: lines)
      {
        item.title = lines.remove(at: heading).cut(at: " ")?.after
      }
      item.comments = takeNotes(from: &lines)
      item.description = lines.joined(separator: "\n").trimmed
      content.items.append(item)
    }
    return content
  }

  private static func firstSubheading(in lines: [String]) -> Int? {
    let aboveNotes = lines.prefix { $0.trimmed != "## Notes" }
    return aboveNotes.firstIndex { line in line.hasPrefix("#") && line.drop { $0 == "#" }.hasPrefix(" ") }
  }

  /// Notes come last, under their heading, each after its time in bold.
  private static func takeNotes(from lines: inout [String]) -> [SourceItem.Comment] {
    func time(_ line: String) -> String? {
      line.trimmed.removingPrefix("**")?.removingSuffix("**").flatMap { Timestamp($0) == nil ? nil : $0 }
    }
    guard let heading = lines.firstIndex(where: { $0.trimmed == "## Notes" }),
      let first = lines[heading...].firstIndex(where: { time($0) != nil })
    else { return [] }
    var notes: [SourceItem.Comment] = []
    for line in lines[first...] {
      if let date = time(line) {
        notes.append(SourceItem.Comment(date: date, text: ""))
      } else {
        notes[notes.count - 1].text += line + "\n"
      }
    }
    let hasOnlyNotes = lines[(heading + 1)..<first].allSatisfy(\.trimmed.isEmpty)
    lines.removeSubrange((hasOnlyNotes ? heading : first)...)
    return notes.map { SourceItem.Comment(date: $0.date, text: $0.text.trimmed) }
  }
}
