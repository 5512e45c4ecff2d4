import TransitKit

extension Command {
  static let completions = Command(
    name: "completions", summary: "Print the completion script for bash, zsh or fish",
    operands: [Operand(name: "SHELL", kind: .words(CompletionScripts.byShell.keys.sorted()))],
    example: "completions bash"
  ) { call in
    guard let script = CompletionScripts.byShell[call.operands[0]] else {
      throw call.arguments.failure(
        "\(call.operands[0].quoted) is not a shell that Transit knows. Expected bash, zsh or fish.")
    }
    try call.console.print(document: script)
  }

  /// What the scripts call: the words so far in, one candidate a line out, with a tab before its description.
  static let complete = Command(
    name: "__complete", summary: "List the candidates for the last word",
    operands: [Operand(name: "WORDS", count: 1...Int.max)],
    example: "__complete -- show T-"
  ) { call in
    var options = call.options
    options.onNotice = { _ in }
    options.isOffline = true
    options.backgroundProgram = nil
    options.takesOutboxes = false
    let before = Array(call.operands.dropLast())
    let word = call.operands.last ?? ""
    let folder = zip(before, before.dropFirst()).first { Option.directory.answers(to: $0.0) }?.1 ?? call.namedFolder
    let candidates = Completion(store: { try Invocation.store(in: folder, options: options) }).candidates(
      after: before, for: word)
    try call.console.print(
      document: candidates.prefix(500).map { "\($0.value.printable)\t\($0.note.printable.shortened(to: 60))\n" }
        .joined())
  }
}
