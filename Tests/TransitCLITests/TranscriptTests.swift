import Testing
import TransitKit
import TransitSystem

@testable import TransitCLI
@testable import TransitTestSupport

/// Pins what programs and people see. Each transcript is commands after `$ `, with their output and exit status.
/// After a deliberate change, `UPDATE_TRANSCRIPTS=1 swift test` writes them anew; read the diff against the promises.
@Suite struct TranscriptTests {
  @Test(arguments: ["people", "json", "usage", "planning"]) func transcript(name: String) throws {
    let file = "\(packageRoot)/Tests/TransitCLITests/Transcripts/\(name).txt"
    let expected = try Transcript(file: file)
    let actual = try expected.replayed()
    if Host.variables["UPDATE_TRANSCRIPTS"] != nil { return try Files.write(actual.text.bytes, to: file) }
    #expect(!expected.steps.isEmpty)
    for (now, then) in zip(actual.steps, expected.steps) { #expect(now.text == then.text) }
  }

  @Test func everyCommandHasHelpWithAnExampleThatParses() throws {
    let a = try Sandbox().folder("a")
    for command in CommandTable.listed {
      #expect(try a.sh("transit \(command.name) --help").hasSuffix("transit " + command.example))
      let words = try a.sh("printf '%s\\n' \(command.example.cut(at: ">")?.before ?? command.example) --json").lines
      #expect(try Arguments(words).command.name == command.name)
    }
    #expect(
      try a.sh("transit __manual markdown")
        == String(bytes: Files.read(packageRoot + "/docs/commands.md") ?? []).trimmed, "Run: make docs")
  }

  @Test func aClosedPipeEndsTheProgramQuietly() throws {
    let a = try Sandbox().repository()
    try a.store.addTask("long", details: TaskEdit { $0.description = String(repeating: "line\n", count: 100_000) })
    #expect(
      try a.sh("{ transit show 1 2>../errors; echo $? >../status; } | head -1; cat ../errors ../status")
        == "T-1  long\n0")
  }

  @Test func everyRequirementNamesATestThatExists() throws {
    let a = try Sandbox().folder("a")
    let tests = try a.sh("grep -rh 'func \\|def ' \(packageRoot)/Tests --include=*.swift --include=*.py")
    let rows = try a.sh("grep '^| R' \(packageRoot)/specs/transit-v1/requirements.md").lines
    #expect(rows.count > 50)
    for row in rows {
      let names = (row.pieces(separatedBy: "|").dropLast().last ?? "").commaSeparated
      #expect(!names.isEmpty, "\(row)")
      #expect(names.allSatisfy { tests.contains(" \($0)(") }, "\(row)")
    }
  }
}

extension String {
  fileprivate var commaSeparated: [String] { pieces(separatedBy: ",").map { $0.trimmed.filter { $0 != "`" } } }
}
