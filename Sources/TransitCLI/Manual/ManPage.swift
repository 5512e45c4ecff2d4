import TransitKit

/// The man page, in roff.
enum ManPage {
  static var text: String {
    var text = introduction
    text += section("Every day", CommandTable.daily.map { entry("\($0.command.name) \($0.operands)", $0.purpose) })
    for (title, options) in ManualFacts.sharedOptions { text += section(title, options.map(entry(for:))) }
    for (title, commands) in CommandTable.groups { text += section("Commands: " + title, commands.map(entry(for:))) }
    text += section("Settings", Setting.allCases.map(entry(for:)))
    text += section("Environment", ManualFacts.variables.map { entry($0.name, $0.meaning) })
    text += section("Files", files.map { entry($0.path, $0.meaning) })
    text += section("Exit status", [ManualFacts.exitStatus + "\n"])
    return text + section("See also", [".BR git (1)\n"])
  }

  private static var introduction: String {
    #"""
    .TH TRANSIT 1 "" "Transit \#(Program.version)" "User Commands"
    .SH NAME
    transit \- \#(Help.tagline)
    .SH SYNOPSIS
    .B transit
    [COMMAND] [OPTIONS]
    .SH DESCRIPTION
    Transit keeps each task as a JSON file, commits every change, and syncs through git.
    With no command it opens the board. It also runs as
    .BR "git transit" .

    """#
  }

  private static let files: [(path: String, meaning: String)] = [
    (".transit", "The tasks, where they are kept beside the code"),
    (".git/transit", "Caches, locks, and this clone's copy of a shared board"),
  ]

  private static func section(_ title: String, _ entries: [String]) -> String {
    ".SH \(title.uppercased())\n" + entries.joined()
  }

  private static func entry(for command: Command) -> String {
    let paragraphs = [command.summary + ".", command.details].compactMap { $0 }
    var text = ".SS \(escaped(command.usage))\n"
    text += paragraphs.map { escaped($0) + "\n" }.joined()
    text += command.options.map(entry(for:)).joined()
    return text + ".PP\nExample:\n\(escaped("transit " + command.example))\n"
  }

  private static func entry(for option: Option) -> String { entry(option.synopsis, option.help) }

  private static func entry(for setting: Setting) -> String {
    let usual = setting.defaultValue.map { "; the default is " + $0 } ?? ""
    return entry(setting.key, setting.summary + usual)
  }

  private static func entry(_ term: String, _ meaning: String) -> String {
    ".TP\n.B \(escaped(term.trimmed))\n\(escaped(meaning))\n"
  }

  /// Text with its lines and paragraphs kept, and nothing in it that roff would act on.
  private static func escaped(_ text: String) -> String {
    let replacements = [("\\", "\\e"), ("-", "\\-"), ("'", "\\(aq"), ("…", "...")]
    let inert = replacements.reduce(text) { $0.replacing($1.0, with: $1.1) }
    let paragraphs = inert.lines.split(separator: "").map { lines in
      lines.map { "\\&" + $0 }.joined(separator: "\n.br\n")
    }
    return paragraphs.joined(separator: "\n.PP\n")
  }
}
