import TransitKit

/// A command line that does not make sense. It ends the program with status 2.
struct UsageError: Error {
  let message: String
  var command: String?

  init(_ message: String, command: String? = nil) {
    self.message = message
    self.command = command
  }
}

/// A command line, matched against the command table.
struct Arguments {
  let command: Command
  /// Whether a command was typed, as opposed to a bare `transit`.
  let namesCommand: Bool
  /// The word that was typed, where it starts several commands and none of them was named.
  let bareSubject: String?
  private(set) var operands: [String] = []
  /// What follows `--`, for a command that runs a program.
  private(set) var program: [String] = []
  private(set) var values: [String: [String]] = [:]

  init(_ words: [String]) throws(UsageError) {
    let positions = Self.commandPositions(in: words)
    let isVersion = positions.isEmpty && words.contains("--version")
    let (command, length) =
      positions.isEmpty ? (isVersion ? .version : .board, 0) : try CommandTable.find(positions.map { words[$0] })
    self.command = command
    namesCommand = length > 0 || isVersion
    bareSubject = length == 1 && command.name != command.firstWord ? command.firstWord : nil
    if let implied = positions.first.flatMap({ CommandTable.aliases[words[$0]]?.option }) {
      values[implied.name] = [""]
    }
    var rest = words.indices.filter {
      !positions.prefix(length).contains($0) && !(isVersion && words[$0] == "--version")
    }.map { words[$0] }[...]
    while let word = rest.popFirst() {
      if word == "--" {
        if command.runsProgram { program = Array(rest) } else { operands += rest }
        break
      }
      if isOption(word) { try take(word, from: &rest) } else { operands.append(word) }
    }
    if !has(.help) { try verifyOperands() }
  }

  func has(_ option: Option) -> Bool { values[option.name] != nil }
  subscript(option: Option) -> String? { values[option.name]?.last }
  func all(_ option: Option) -> [String] { values[option.name] ?? [] }

  /// Replaces one way of naming a task, wherever a task is named.
  mutating func replaceTask(named name: String, with replacement: () throws -> String) rethrows {
    func replaced(_ word: String) throws -> String { word == name ? try replacement() : word }
    for option in command.options where option.kind == .task {
      values[option.name] = try values[option.name]?.map(replaced)
    }
    for index in operands.indices {
      let operand = command.operands.dropFirst(index).first ?? command.operands.first { $0.count.upperBound > 1 }
      if operand?.kind == .task || operand?.kind == .taskOrStatus { operands[index] = try replaced(operands[index]) }
    }
  }

  /// A word with a space near its start is text, such as "- a list item", and a digit starts a number.
  private func isOption(_ word: String) -> Bool {
    if command.operands.contains(where: { $0.kind == .query }), QueryKey.startsNegatedTerm(word) { return false }
    return word.utf8.first == .hyphen && !word.utf8.prefix(3).contains(.space)
      && word.utf8.dropFirst().first?.isDigit == false
  }

  /// The positions of the one or two words that may name a command, among any options that every command takes.
  static func commandPositions(in words: [String]) -> [Int] {
    var positions: [Int] = []
    var index: Int = 0
    while index < words.count, positions.count < 2 {
      if words[index].utf8.first == .hyphen {
        let (name, value) = split(words[index])
        guard let option = (Option.global + Option.ofWrites).first(where: { $0.answers(to: name) }) else { break }
        if option.value != nil, value == nil { index += 1 }
      } else {
        positions.append(index)
      }
      index += 1
    }
    return positions
  }

  /// `--name=value` and `-nvalue` in their two parts.
  private static func split(_ word: String) -> (name: String, value: String?) {
    if word.hasPrefix("--") { return word.cut(at: "=").map { ($0, $1) } ?? (word, nil) }
    let attached = String(word.unicodeScalars.dropFirst(2))
    return (String(word.unicodeScalars.prefix(2)), attached.isEmpty ? nil : attached.removingPrefix("=") ?? attached)
  }

  private mutating func take(_ word: String, from rest: inout ArraySlice<String>) throws(UsageError) {
    let (name, attached) = Self.split(word)
    // The options of writes are harmless elsewhere, so that a script can pass them to every command.
    guard let option = (command.allOptions + Option.ofWrites).first(where: { $0.answers(to: name) }) else {
      let suggestion = Suggestion.sentence(for: name, among: command.allOptions.map { "--" + $0.name })
      let advice =
        suggestion.isEmpty && !command.operands.isEmpty ? " Put -- before text that starts with a dash." : suggestion
      throw failure("\(command.name) has no option \(name.quoted).\(advice)")
    }
    guard let valueName = option.value else {
      if let attached {
        // Several short options can share a dash, as in -aq.
        let isCluster = !word.hasPrefix("--") && word == name + attached && attached.utf8.first?.isASCIILetter == true
        guard isCluster else { throw failure("--\(option.name) takes no value.") }
        try take("-" + attached, from: &rest)
      }
      return values[option.name, default: []].append("")
    }
    guard let value = attached ?? rest.popFirst() else {
      throw failure("\(name) needs a value: --\(option.name) \(valueName)")
    }
    guard option.repeats || option.name == Option.directory.name || !has(option) else {
      throw failure("--\(option.name) can be given only once.")
    }
    values[option.name, default: []].append(value)
  }

  private func verifyOperands() throws(UsageError) {
    if command.runsProgram, program.isEmpty {
      throw failure("COMMAND is missing. Put -- before it. Usage: \(command.usage)")
    }
    var available = operands.count
    for operand in command.operands {
      guard available >= operand.count.lowerBound else {
        throw failure("\(operand.name) is missing. Usage: \(command.usage)")
      }
      available -= operand.count.lowerBound
    }
    let most = command.operands.reduce(0) { $0 + min($1.count.upperBound, 1 << 30) }
    guard operands.count > most else { return }
    let advice = most == 0 ? "" : " Put quotes around text that has spaces."
    throw failure("Unexpected argument \(operands[most].quoted).\(advice) Usage: \(command.usage)")
  }

  func failure(_ message: String) -> UsageError { UsageError(message, command: namesCommand ? command.name : nil) }
}

extension Option {
  func answers(to word: String) -> Bool { word == "--" + name || short.map { word == "-\($0)" } == true }
}
