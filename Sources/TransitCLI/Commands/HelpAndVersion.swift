import TransitKit
import TransitTerminal

private let everything = Option("all", short: "a", "List every command with its summary")

extension Command {
  static let help = Command(
    name: "help", summary: "Show the commands, or help for one",
    operands: [Operand(name: "COMMAND", kind: .command, count: 0...2)], options: [everything], pages: true,
    example: "help add"
  ) { call in
    if call.has(everything), call.operands.isEmpty { return try call.console.print(help: Help.catalogue()) }
    try call.console.printHelp(for: Arguments(call.operands + ["--help"]))
  }

  static let version = Command(
    name: "version", summary: "Show the version; --version does the same", example: "--version"
  ) { call in
    try call.console.print(
      json: ["version": .string(Program.version), "formatVersion": JSON(StoreFormat.version)],
      text: ["transit \(Program.version)"])
  }
}

extension Console {
  func printHelp(for arguments: Arguments) throws {
    if let subject = arguments.bareSubject { return try print(help: Help.lines(about: subject)) }
    try print(help: arguments.namesCommand ? Help.lines(for: arguments.command, width: width ?? 100) : Help.overview())
  }

  fileprivate func print(help lines: [Line]) throws {
    try print(json: .string(lines.map(\.text).joined(separator: "\n")), text: lines)
  }
}
