import Testing
import TransitKit
import TransitSystem
import TransitTerminal

@testable import TransitCLI
@testable import TransitGit
@testable import TransitImport
@testable import TransitMCP

/// Feeds every parser damaged copies of good input. A crash fails the run; what parses must also hold an invariant.
@Suite struct FuzzTests {
  private func fuzz(_ seeds: [[UInt8]], _ body: ([UInt8]) throws -> Void) throws {
    var random = Seeded(knob("FUZZ_SEED", 1))
    let tokens = [
      "\"", "\\", "\\u", "\\ud83d", "{", "[", "]", "}", ",", ":", "\n", "\r", "-", "1e999", "9999999999999999999999",
      "\u{1B}[", "é", "'", "---", ";", " ", "T", "/",
    ]
    for _ in 0..<knob("FUZZ_ROUNDS", 400) {
      var bytes = random.pick(seeds)
      for _ in 0...random.below(4) {
        let start = random.below(bytes.count + 1)
        let range = start..<min(bytes.count, start + random.pick([0, 1, 1, 3, 20, 1 << 20]))
        let other = random.pick(seeds)
        let pieces = [
          [], [UInt8(random.below(256))], random.pick(tokens).bytes,
          Array(other.dropFirst(random.below(other.count + 1)).prefix(30)),
        ]
        bytes.replaceSubrange(range, with: random.pick(pieces))
      }
      try body(bytes)
    }
  }

  private func fixture(_ name: String) throws -> [UInt8] {
    try #require(try Files.read("\(packageRoot)/Tests/TransitTests/Fixtures/\(name)"))
  }

  @Test func recordsAndJSON() throws {
    var random = Seeded(7)
    try fuzz((0..<20).map { _ in random.task().file }) { bytes throws in
      if let json = try? JSON(parsing: bytes) { #expect(try JSON(parsing: json.line()) == json) }
      if let task = try? TaskRecord(file: bytes) { #expect(try TaskRecord(file: task.file) == task) }
      #expect(Salvage.line(of: "id", in: bytes) >= 1)
      #expect(Salvage.sides(of: "<<<<<<<\n".bytes + bytes) != nil)
    }
  }

  @Test func datesAndNames() throws {
    let seeds = [
      "2026-02-08T10:30:00.120+01:00", "2026-W06-7", "2026039T1030", "22/Sep/25 9:26 AM",
      "Mon Feb 06 2023 05:00:00 GMT+0000 (GMT)", "7d", "T-42", "#3b82f6", "45000.5",
    ]
    try fuzz(seeds.map(\.bytes)) { bytes throws in
      let text = String(bytes: bytes)
      let dates = [
        Timestamp(text), try? DateReader(order: nil, samples: [text]).read(text),
        Timestamp(typed: text, now: Timestamp(seconds: 0)),
      ]
      for case let date? in dates { #expect(Timestamp(date.description) == date) }
      if let task = try? TaskReference(parsing: text) {
        #expect((try? TaskReference(parsing: task.description)) == task)
      }
      if let color = ProjectColor(text) { #expect(color.description.utf8.count == 7) }
      #expect(StorePath.slug(text, fallback: "x").utf8.allSatisfy { $0.isASCIIAlphanumeric || $0 == 45 })
      #expect(Mentions.all(in: text).allSatisfy { (try? TaskReference(parsing: $0.task.description)) == $0.task })
    }
  }

  @Test func importers() throws {
    let seeds = try [
      "beads.jsonl", "taskwarrior.json", "github.json", "jira.csv", "linear.csv", "sheet.csv",
      "backlog/tasks/back-1.md",
    ].map(fixture)
    let project = RecordID(high: 1, low: 1)
    try fuzz(seeds) { bytes throws in
      let cells = String(bytes: bytes).pieces(separatedBy: ":") + ["end"]
      #expect(try CSV.rows(CSV.line(cells).bytes, separator: 44).first?.cells.map(CSV.unguarded) == cells)
      #expect(FrontMatter(document: String(bytes: bytes))?.fields.allSatisfy { !$0.key.isEmpty } != false)
      guard let source = try? Source(bytes, format: nil) else { return }
      var converter = Converter(source, options: ImportOptions(), now: Timestamp(seconds: 0))
      for task in source.content.items.compactMap({ try? converter.convert($0, project: project).record }) {
        #expect(try TaskRecord(file: task.file) == task)
      }
    }
  }

  @Test func terminalInputAndText() throws {
    try fuzz([
      "\u{1B}[<0;10;5M\u{1B}[1;5Cé日本\u{1B}[200~pa\r\nste\u{1B}[201~\u{1B}OA\r\u{7F}\u{17}👩‍👩‍👧 words and words".bytes
    ]) { bytes throws in
      var decoder = InputDecoder()
      var field = TextField(multiline: true)
      for event in decoder.decode(Array(bytes.prefix(9))) + decoder.decode(Array(bytes.dropFirst(9))) + decoder.flush()
      {
        if case .key(let key) = event {
          _ = field.press(key, width: 7)
        } else if case .paste(let text) = event {
          field.insert(text)
        }
      }
      #expect(field.layout(width: 7).rows.indices.contains(field.layout(width: 7).cursor.y))
      #expect(String(bytes: bytes).wrapped(to: 9).allSatisfy { !$0.utf8.contains(27) })
    }
  }

  @Test func argumentsMessagesAndGitObjects() throws {
    let server = Server(version: "1") { throw TransitError(.notAStore, "none") }
    let seeds = [
      "add\0--project=Web\0-tbug\0-C\0x\0--\0name",
      #"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_task","arguments":{}}}"#,
      "100644 a\0aaaaaaaaaaaaaaaaaaaa40000 b\0bbbbbbbbbbbbbbbbbbbb",
      "tree \(String(repeating: "a", count: 40))\nauthor A <a@b> 1 +0100\n\nhttps://u:p@h/x",
    ]
    try fuzz(seeds.map(\.bytes)) { bytes throws in
      if let arguments = try? Arguments(String(bytes: bytes).pieces(separatedBy: "\0")) {
        #expect(!arguments.command.name.isEmpty)
      }
      if let reply = server.reply(to: bytes) { #expect(reply["jsonrpc"] == "2.0") }
      if let tree = try? Tree(content: bytes, idLength: 20) {
        #expect(try Tree(content: tree.content, idLength: 20).items.count == tree.items.count)
      }
      if let commit = try? Commit(ObjectID(bytes: [1]), content: bytes) { #expect(commit.tree.bytes.count >= 20) }
      #expect(!GitError.tidy(String(bytes: bytes)).utf8.contains(27))
    }
  }
}
