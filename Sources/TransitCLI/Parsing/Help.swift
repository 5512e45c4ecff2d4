import TransitKit
import TransitTerminal

/// The help texts, made from the command table.
enum Help {
  static let tagline = "a kanban task tracker that lives in your git repository"

  private static var heading: [Line] {
    [Line("transit", .bold) + Line(": " + tagline), "", "Usage: transit [COMMAND] [OPTIONS]"]
  }

  /// The commands that a day needs, and only the names of the others.
  static func overview() -> [Line] {
    let daily = CommandTable.daily.map { [Line($0.command.name, .bold) + Line(" " + $0.operands), Line($0.purpose)] }
    let others = CommandTable.groups.map { [Line($0.title, .dim), Line(otherWords(among: $0.commands))] }
    var lines = heading
    lines += section("Every day", daily)
    lines += section("More commands", others)
    lines += ["", "To begin, run: transit init", "For more, run: transit help COMMAND, or transit help --all"]
    return lines
  }

  /// Every command with its summary.
  static func catalogue() -> [Line] {
    let width = CommandTable.listed.map(\.name.count).max() ?? 0
    var lines = heading
    for group in CommandTable.groups {
      lines += section(group.title, group.commands.map { [Line($0.name).fitted(to: width), Line($0.summary)] })
    }
    lines += options("Options of every command", Option.global)
    return lines + ["", "For more, run: transit help COMMAND"]
  }

  /// The commands that start with one word, such as `project`.
  static func lines(about subject: String) -> [Line] {
    let commands = CommandTable.commands(about: subject)
    var lines = [Line(CommandTable.subjects[subject] ?? subject), "", Line("Usage: transit \(subject) [COMMAND]")]
    lines += section("Commands", commands.map { [Line($0.name), Line($0.summary)] })
    return lines + [
      "",
      Line("The default is \(CommandTable.usualVerb(about: subject)). For more, run: transit help \(subject) COMMAND"),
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

  private static func otherWords(among commands: [Command]) -> String {
    var seen = Set(CommandTable.daily.map(\.command.name))
    return commands.map(\.firstWord).filter { seen.insert($0).inserted }.joined(separator: ", ")
  }

  private static func options(_ title: String, _ options: [Option]) -> [Line] {
    section(title, options.map { [Line(($0.short == nil ? "    " : "") + $0.synopsis), Line($0.help)] })
  }

  private static func section(_ title: String, _ rows: [[Line]]) -> [Line] {
    rows.isEmpty ? [] : ["", Line(title, .bold)] + table(rows, indent: 2)
  }
}
