import TransitBoard
import TransitIntents
import TransitKit
import TransitMCP

extension Command {
  static let intent = Command(
    name: "intent", summary: "Run one strict JSON request",
    details:
      "The input is the argument, or else standard input. The output, an error too, is JSON. A batch is applied all or nothing.\n\n"
      + "The intents are: \(Intent.names.joined(separator: ", ")).",
    operands: [Operand(name: "NAME", kind: .intent), Operand(name: "JSON", count: 0...1)], writes: true,
    example: "intent update-status '{\"task\": {\"displayId\": 1}, \"status\": \"done\"}'"
  ) { call in
    let name = call.operands[0]
    if name != Intent.batchName { _ = try Intent.named(name) }
    let given = call.operands.dropFirst().first { $0 != "-" }
    let bytes = try given?.bytes ?? call.console.readInput(as: "JSON input", limit: Limits.fileBytes)
    let input: JSON
    do throws(ParseError) {
      input = try JSON(parsing: TextEncoding.utf8(bytes))
    } catch {
      throw TransitError.invalid("Line \(error.line) of the input: \(error.cause).")
    }
    try call.console.print(Intent.step(name, input: input).run(on: call.store))
  }

  static let mcp = Command(
    name: "mcp", summary: "Serve the tasks to an agent, over MCP on standard input and output",
    details: "It writes to the worktree that it was started in, or the one that -C names.", writes: true,
    example: "mcp --as builder"
  ) { call in
    var options = call.options
    options.allowsPrompts = false
    let folder = call.namedFolder
    try Server(version: Program.version) { [options] in try Invocation.store(in: folder, options: options) }.serve()
  }

  static let agentGuide = Command(
    name: "agent-guide", summary: "Print a short guide for AGENTS.md", example: "agent-guide >> AGENTS.md"
  ) { call in
    try call.console.print(
      document: """

        ## Tasks

        Tasks are tracked with Transit, in `.transit/`. Change them with `transit` or its MCP tools, not by hand.
        Each change is committed on your branch by itself. Add `--json` to any command for JSON.

        - Take work: `transit next --claim --as YOUR_NAME`. If there is no task, stop.
        - Read it: `transit show T-42`. Look around: `transit list`, `transit search WORDS`.
        - Leave notes: `transit comment T-42 "What you found or decided" --as YOUR_NAME`.
        - Record other work that you find: `transit add "Its name" -t bug -d "Details" --discovered-from T-42`.
        - Split large work: `transit add "A step" --parent T-42`. Tick what you finish: `transit tick T-42 1`.
        - If you must wait: `transit edit T-42 --blocked-by T-7`.
        - Write `Fixes T-42` in the commit that finishes the task.
        - Hand over: `transit move T-42 ready-for-review`. A person moves it to `done`.
        - Give it back: `transit edit T-42 --assignee "" --status ready-for-implementation`.

        """)
  }
}
