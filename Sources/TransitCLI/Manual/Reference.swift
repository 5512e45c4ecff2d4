import TransitAPI
import TransitKit

/// The command reference, in Markdown.
enum Reference {
  static var text: String {
    var blocks = [
      "# Commands", "<!-- Generated from the command table by `make docs`. -->",
      "The exit status is \(ManualFacts.exitStatus)\nAn option's value can follow a space or `=`, and `--` ends the options.",
    ]
    let daily = CommandTable.daily.map { ("transit \($0.command.name) \($0.operands)".trimmed, $0.purpose) }
    blocks += ["## Every day"] + table(of: "Command", daily)
    for (title, options) in ManualFacts.sharedOptions { blocks += ["## " + title] + table(of: options) }
    for (title, commands) in CommandTable.groups { blocks += ["## " + title] + commands.flatMap(entry(for:)) }
    blocks += [
      "## Intents",
      "Required keys are in bold, and null clears those with a star. [For programs](json.md#intents) has the rules.",
    ]
    blocks += table(of: "Intent", Intent.signatures.map { ($0.name, "\($0.summary) \(keys(of: $0))".trimmed) })
    blocks += ["## Environment"] + table(of: "Variable", ManualFacts.variables)
    return blocks.joined(separator: "\n\n") + "\n"
  }

  private static func keys(of signature: Signature) -> String {
    signature.parameters.filter { !["actor", "force"].contains($0.name) }.map {
      $0.isRequired ? "**`\($0.name)`**" : "`\($0.name)`" + ($0.isClearable ? "\\*" : "")
    }.joined(separator: ", ")
  }

  private static func entry(for command: Command) -> [String] {
    let description = "\(command.summary). \(command.details ?? "")".trimmed
    var blocks = ["### `\(command.usage)`"]
    blocks += description.lines.filter { !$0.isEmpty }
    blocks += table(of: command.options)
    return blocks + ["```sh\ntransit \(command.example)\n```"]
  }

  private static func table(of options: [Option]) -> [String] {
    table(of: "Option", options.map { ($0.synopsis, $0.help) })
  }

  /// One block, or none if there are no rows.
  private static func table(of noun: String, _ rows: [(name: String, meaning: String)]) -> [String] {
    guard !rows.isEmpty else { return [] }
    let lines = rows.map { "| `\($0.name.replacing("|", with: "\\|"))` | \($0.meaning) |" }
    return [(["| \(noun) | Meaning |", "|---|---|"] + lines).joined(separator: "\n")]
  }
}
