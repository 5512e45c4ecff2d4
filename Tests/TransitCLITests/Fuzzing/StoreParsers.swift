import TransitWeb

@testable import TransitCore
@testable import TransitKit

/// The parsers of what a store holds, and of what is imported into one.
extension FuzzedParser {
  static let records = FuzzedParser(name: "records") {
    let vectors = try JSON(parsing: file("specs/transit-v1/vectors/records.json")).array ?? []
    let files = vectors.compactMap { $0["canonical"].array }
    return files.map { lines in lines.compactMap(\.string).joined(separator: "\n").bytes }
  } check: { bytes in
    if let json = try? JSON(parsing: bytes) {
      try promise("JSON survives being written", try JSON(parsing: json.line()) == json)
    }
    for kind in [StorePath.Kind.task, .project, .milestone, .comment] {
      guard let record = try? AnyRecord(kind, file: bytes) else { continue }
      try promise("a record survives being written", try AnyRecord(kind, file: record.record.file) == record)
    }
    try promise("damage has a line", Salvage.line(of: "id", in: bytes) >= 1)
    let conflict = ConflictedFile("<<<<<<<\n".bytes + bytes + "\n=======\n>>>>>>>\n".bytes)
    try promise("a conflict has two sides or more", conflict?.sides.count ?? 2 >= 2)
  }

  static let exports = FuzzedParser(name: "exports") {
    let sheets = ["asana", "azure", "gitlab", "jira-french", "notion", "todoist"].map { "sources/\($0).csv" }
    let documents = [
      "beads.jsonl", "taskwarrior.json", "github.json", "sources/trello.json", "sources/taskmaster.json",
      "sources/asana.json", "sources/trello-card.json", "sources/tasks.md", "sources/todo.txt", "sources/plan.xlsx",
      "sources/markup.csv",
    ]
    return try (sheets + ["jira.csv", "linear.csv", "sheet.csv"] + documents).map(fixture)
  } check: { bytes in
    let cells = String(bytes: bytes).pieces(separatedBy: ":") + ["end"]
    let row = try CSV.rows(CSV.line(cells).bytes, separator: UInt8(ascii: ",")).first
    try promise("cells survive being written", row?.cells.map(CSV.unguarded) == cells)

    guard let source = try? Source(bytes, format: nil) else { return }
    var converter = Converter(source, options: ImportOptions(), now: Timestamp(seconds: 0))
    for item in source.content.items {
      guard let task = try? converter.convert(item, project: RecordID(high: 1, low: 1)).record else { continue }
      try promise("an imported task can be read back", try TaskRecord(file: task.file) == task)
    }
  }

  static let documents = FuzzedParser(name: "documents") {
    let plan = "Fixes T-4 and BACK-2.\n\n- [ ] one\n  1. [x] two\n> - [ ] quoted\n```\n- [ ] code\n```\n"
    let markup =
      "h1. A\n*b* {code:c}d{code} [e|f] [~g]\n||h||\n<ul><li><a href=\"i\">j &amp; &#x41;</a></ul><pre>k</pre>"
    return [try fixture("backlog/tasks/back-1.md"), plan.bytes, markup.bytes]
  } check: { bytes in
    let text = String(bytes: TextEncoding.utf8(bytes))
    let fields = FrontMatter(document: text)?.fields ?? []
    try promise("every key of front matter has a name", fields.allSatisfy { !$0.key.isEmpty })
    for mention in Mentions.all(in: text) {
      try promise("a mention names a task", (try? TaskReference(parsing: mention.task.description)) == mention.task)
    }

    for markdown in [text, WikiMarkup(people: ["g": "G"]).markdown(text), HTMLText.markdown(text)] {
      let page = MarkdownNode.json(of: markdown)
      try promise("a page's text is JSON", (try? JSON(parsing: page.line())) != nil)
    }

    var checklist = Checklist(in: text)
    guard let first = checklist.items.first else { return }
    let expected = [ChecklistItem(text: first.text, isDone: !first.isDone)] + checklist.items.dropFirst()
    try checklist.set(1, done: !first.isDone, of: "T-1")
    try promise("a tick changes one box alone", Checklist(in: checklist.description).items == expected)
  }
}
