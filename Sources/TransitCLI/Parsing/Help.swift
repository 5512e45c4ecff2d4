import TransitKit
import TransitTerminal

/// The help texts, made from the command table.
enum Help {
  static let tagline = "a kanban task tracker that lives in your git repository"

  static func overview() -> [Line] {
    let width = CommandTable.listed.map(\.name.count).max() ?? 0
    var lines: [Line] = [
      Line("transit", .bold) + Line(": " + tagline), "", "Usage: transit [COMMAND] [OPTIONS]",
      "With no command, it opens the board.",
    ]
    for group in CommandTable.groups {
      lines +=
        ["", Line(group.title, .bold)]
        + group.commands.map { "  " + Line($0.name).fitted(to: width + 2) + Line($0.summary) }
    }
    lines += options("Options of every command", Option.global)
    return lines + [
      "", Line("Example", .bold), "  transit add \"Fix login redirect\" -t bug", "",
      "For more, run: transit COMMAND --help",
    ]
  }

  static func lines(for command: Command, width: Int) -> [Line] {
    var lines = [Line(command.summary), "", Line("Usage: " + command.usage)]
    if let details = command.details { lines += [""] + details.wrapped(to: min(width, 100)).map { Line($0) } }
    lines += options("Options", command.options) + options("Options of writes", command.writes ? Option.ofWrites : [])
    return lines + options("Options of every command", Option.global) + [
      "", Line("Example", .bold), Line("  transit " + command.example),
    ]
  }

  private static func options(_ title: String, _ options: [Option]) -> [Line] {
    guard !options.isEmpty else { return [] }
    return ["", Line(title, .bold)]
      + table(options.map { [Line(($0.short == nil ? "    " : "") + $0.synopsis), Line($0.help)] }, indent: 2)
  }
}
