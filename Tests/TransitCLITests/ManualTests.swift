import Testing
import TransitKit

@testable import TransitCLI
@testable import TransitTestSupport

/// The help, the man page and the completions.
@Suite struct ManualTests {
  private func completions(after before: String, for word: String = "", in clone: Clone? = nil) -> [String] {
    let completion = Completion {
      guard let clone else { throw Failure(description: "There is no store") }
      return try clone.store
    }
    return completion.candidates(after: before.split(separator: " ").map(String.init), for: word).map(\.value)
  }

  @Test func theOverviewIsSmallAndNamesEveryCommand() {
    let lines = Help.overview().map(\.text)
    let words = Set(lines.flatMap { $0.split { $0 == " " || $0 == "," } }.map(String.init))
    #expect(lines.count <= 30)
    #expect(lines.filter { $0.count > 80 } == [])
    #expect(CommandTable.firstWords.filter { !words.contains($0) } == [])
  }

  @Test func theManPageHasEveryCommandOptionAndSetting() {
    let page = ManPage.text.replacing("\\-", with: "-").replacing("\\&", with: "").replacing("...", with: "…")
    let commands = CommandTable.listed.map { ".SS \($0.usage)\n" }
    let options = CommandTable.listed.flatMap(\.allOptions).map { ".B \($0.synopsis)\n" }
    let settings = Setting.allCases.map { ".B \($0.key)\n" }
    let lines = Set(page.lines.map { $0 + "\n" })
    #expect((commands + options + settings).filter { !lines.contains($0) } == [])
  }

  @Test func everyCommandOptionAndSettingCompletes() {
    for command in CommandTable.listed {
      let (subject, last) = command.name.cut(at: " ") ?? ("", command.name)
      #expect(completions(after: subject).contains(last))
      #expect(completions(after: "help " + subject).contains(last))
      #expect(completions(after: command.name, for: "--") == command.allOptions.map { "--" + $0.name })
    }
    #expect(completions(after: "config") == Setting.allCases.map(\.rawValue))
  }

  @Test func namesFromTheStoreComplete() throws {
    let a = try Sandbox().repository()
    try a.sh(
      """
      transit milestone add v1 && transit view save triage no:priority && transit bridge add github acme/site &&
      transit add one --label auth --assignee ana && transit add two --label archive -s done
      """)
    let cases: [(before: String, word: String, expected: [String])] = [
      ("add x --label", "a", ["archive", "auth"]), ("label rename", "ar", ["archive"]),
      ("edit 1 --unlabel", "au", ["auth"]), ("list", "label:", ["label:auth"]),
      ("edit 1", "--milestone=", ["--milestone=v1"]), ("milestone show", "", ["v1"]),
      ("list", "milestone:", ["milestone:v1"]), ("view remove", "", ["triage"]),
      ("done --where", "view:", ["view:triage"]), ("export", "view:", ["view:triage"]),
      ("list --assignee", "", ["@me", "ana"]), ("bridge add", "", ["github", "gitea", "gitlab"]),
      ("bridge sync", "", ["acme/site"]), ("config project", "", ["Web"]),
      ("config autoCommit", "", ["true", "false"]),
      ("list --fields", "name,displ", ["name,displayId"]), ("help project add", "", []),
    ]
    for (before, word, expected) in cases {
      #expect(completions(after: before, for: word, in: a) == expected, "\(before) \(word)")
    }
  }

  /// `--from` and `--to` name a branch, a format or a bridge, whichever the command moves tasks between. A watch goes on
  /// `--since` a commit, and `attach` has to say what to `--remove`.
  @Test func anOptionIsSpelledAlikeInEveryCommand() {
    let exceptions = ["watch": "since", "attach": "remove"]
    let options = CommandTable.listed.flatMap { command in
      command.allOptions.filter { $0.name != exceptions[command.name] }
    }
    for (name, uses) in Dictionary(grouping: options, by: \.name) where !["from", "to"].contains(name) {
      #expect(Set(uses.map(\.synopsis)).count == 1, "--\(name)")
    }
    for (letter, uses) in Dictionary(grouping: options, by: \.short) where letter != nil {
      #expect(Set(uses.map(\.name)).count == 1, "\(uses[0].synopsis)")
    }
  }

  @Test func exportTakesAQueryAsListDoes() throws {
    let a = try Sandbox().repository()
    try a.sh("transit add wanted -t bug && transit add other")
    #expect(try a.sh("transit export type:bug --format csv | grep -oE 'wanted|other'") == "wanted")
  }
}
