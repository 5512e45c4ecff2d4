import TransitKit

extension Command {
  static let manual = Command(
    name: "__manual", summary: "Print the man page, or the command reference as Markdown",
    operands: [Operand(name: "man|markdown")],
    example: "__manual man"
  ) { call in try call.console.print(document: call.operands[0] == "man" ? Manual.roff : Manual.markdown) }
}

/// The man page and the command reference, made from the command table.
private enum Manual {
  static let exitStatus =
    "0 on success, 1 on failure, 2 on wrong usage. Results go to standard output; warnings and progress to standard error."
  static let shared = [
    ("Options of every command", Option.global), ("Options of commands that write", Option.ofWrites),
  ]

  static var roff: String {
    func escaped(_ text: String) -> String {
      text.replacing("\\", with: "\\e").replacing("-", with: "\\-").replacing("'", with: "\\(aq").replacing(
        "…", with: "..."
      ).lines
        .map { $0.isEmpty ? ".PP" : "\\&" + $0 }.joined(separator: "\n.br\n").replacing(".br\n.PP\n.br", with: ".PP")
    }
    func list(_ options: [Option]) -> String {
      options.map { ".TP\n.B \(escaped($0.synopsis))\n\(escaped($0.help))\n" }.joined()
    }
    var text =
      ".TH TRANSIT 1 \"\" \"Transit \(Program.version)\" \"User Commands\"\n.SH NAME\ntransit \\- \(Help.tagline)\n"
    text +=
      ".SH SYNOPSIS\n.B transit\n[COMMAND] [OPTIONS]\n.SH DESCRIPTION\nTransit keeps each task as a JSON file in .transit, commits every change, "
    text += "and syncs through git. With no command it opens the board. It also runs as\n.BR \"git transit\" .\n"
    text += shared.map { ".SH \($0.uppercased())\n" + list($1) }.joined()
    for (title, commands) in CommandTable.groups {
      text += ".SH COMMANDS: \(title.uppercased())\n"
      for command in commands {
        text +=
          ".SS \(escaped(command.usage))\n\(escaped(command.summary)).\n"
          + (command.details.map { escaped($0) + "\n" } ?? "")
        text += list(command.options) + ".PP\nExample:\n\(escaped("transit " + command.example))\n"
      }
    }
    return text + ".SH EXIT STATUS\n\(exitStatus)\n.SH SEE ALSO\n.BR git (1)\n"
  }

  static var markdown: String {
    func table(_ options: [Option]) -> String {
      guard !options.isEmpty else { return "" }
      return "| Option | Meaning |\n|---|---|\n"
        + options.map { "| `\($0.synopsis.replacing("|", with: "\\|"))` | \($0.help) |\n" }.joined() + "\n"
    }
    var text =
      "# Commands\n\n<!-- Generated from the command table by `make docs`. -->\n\nThe exit status is \(exitStatus)\n"
    text +=
      "An option's value can follow a space or `=`, and `--` ends the options.\n\n"
      + shared.map { "## \($0)\n\n" + table($1) }.joined()
    for (title, commands) in CommandTable.groups {
      text += "## \(title)\n\n"
      for command in commands {
        let details = command.details.map {
          " "
            + $0.lines.map { $0.isEmpty ? $0 : $0 + "\n" }.joined(separator: "\n").replacing("\n\n\n", with: "\n\n")
            .trimmed
        }
        text +=
          "### `\(command.usage)`\n\n\(command.summary).\(details ?? "")\n\n\(table(command.options))```sh\ntransit \(command.example)\n```\n\n"
      }
    }
    return text.trimmed + "\n"
  }
}
