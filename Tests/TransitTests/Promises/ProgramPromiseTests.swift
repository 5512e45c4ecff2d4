import Testing
import TransitKit
import TransitSystem

@testable import TransitCLI

/// A program that was written against release 1.0 keeps working. The fixtures are that release's transcripts and its
/// options, and must never be regenerated. Text for people is no promise, so they leave it out.
@Suite struct ProgramPromiseTests {
  private let folder = fixtures + "/release-1.0"

  @Test func itsCommandsGiveTheirKeysValuesAndExitCodes() throws {
    // A hint is for people. A new store has the latest format, and so its commits have other ids.
    let varying: Set = ["hint", "version", "formatVersion", "commit"]
    let then = try Transcript(file: folder + "/json.txt")
    #expect(then.steps.count == 32)
    for (now, then) in zip(try then.replayed().steps, then.steps) {
      let losses = try JSON(parsing: now.output.bytes).losses(since: JSON(parsing: then.output.bytes), varying: varying)
      #expect(losses == [], "\(then.command)")
      #expect(now.status == then.status, "\(then.command)")
    }
  }

  @Test(arguments: ["people", "usage"]) func itsCommandsForPeopleGiveTheirExitCodes(name: String) throws {
    // Release 1.0 refused a task while there was no project. It now succeeds, which would shift every later number.
    let nowAllowed: Set = [#"transit add "Too early""#]
    let then = try Transcript(file: "\(folder)/\(name).txt")
    #expect(then.steps.count > 15)
    for (now, then) in zip(try then.replayed(skipping: nowAllowed).steps, then.steps) {
      #expect(now.status == then.status, "\(then.command): \(now.errors)")
    }
  }

  @Test func itsCommandsAndOptionsAreAllThere() throws {
    let promised = String(bytes: try Files.read(folder + "/options.txt") ?? []).trimmed.lines
    let offered = CommandTable.listed.flatMap { command in
      ["transit " + command.name] + command.allOptions.map { "transit \(command.name): \($0.synopsis)" }
    }
    #expect(promised.count > 100)
    #expect(Set(promised).subtracting(offered) == [])
  }

  @Test(arguments: [#"{"a": [{"b": 2}]}"#, #"{"a": [{}]}"#, #"{"a": []}"#, #"{"a": [{"b": null}, {"b": null}]}"#, "{}"])
  func theComparisonSeesALoss(now: String) throws {
    #expect(try JSON(parsing: now.bytes).losses(since: ["a": [["b": .null]]]).count == 1)
  }
}
