import TransitAPI
import TransitKit
import TransitTerminal

extension Option {
  static let matching = Option("where", value: "QUERY", kind: .query, "Change every task that list QUERY would show")
  static let dryRun = Option("dry-run", "Say what would happen, and change nothing")
}

extension Invocation {
  /// The tasks that some operands name, or standard input for `-`, or `--where`.
  func selection(of names: ArraySlice<String>) throws -> TaskSelection {
    if let text = self[.matching] {
      guard names.isEmpty else {
        throw arguments.failure("Name tasks or give --where, not both. Put quotes around a query that has spaces.")
      }
      var query = try TaskQuery(parsing: queryText(of: [text]))
      guard query.expression != nil else {
        throw TransitError.invalid(
          "The query is empty, so nothing was changed. To mean every active task, write: --where is:active")
      }
      query.order = .number
      return .matching(query)
    }
    guard !names.isEmpty else { throw arguments.failure("TASK is missing. Usage: \(arguments.command.usage)") }
    let named = try names.filter { $0 != "-" }.map { try TaskReference(parsing: $0) }
    return .named(try named + (names.contains("-") ? tasksOnInput() : []))
  }

  /// Performs an operation, or with `--dry-run` only works it out, and then reports it.
  func perform<Write: WriteOperation>(_ operation: Write, then report: (Write.Output, Transaction) throws -> Void)
    throws
  {
    guard has(.dryRun) else { return try store.perform(operation, then: report) }
    try store.rehearse { try report(operation.apply(in: $0), $0) }
    console.note("That was a dry run, so nothing was changed.")
  }

  /// Runs an operation, and prints its JSON or some lines.
  @discardableResult
  func run<Call: StoreOperation>(_ operation: Call, text: (Call.Output) throws -> [Line]) throws -> Call.Output {
    let store = try store
    let output = try operation.run(on: store)
    try console.print(json: operation.json(of: output, on: store, for: console.fields), text: text(output))
    return output
  }

  /// The same for a read.
  @discardableResult
  func answer<Read: ReadOperation>(_ operation: Read, text: (Read.Output, StoreView) throws -> [Line]) throws
    -> Read.Output
  {
    try store.answer(operation) { output, view in
      try console.print(json: operation.json(of: output, in: view, for: console.fields), text: text(output, view))
      return output
    }
  }

  /// A line is some tasks, or a row of a list, which starts with its task, or the heading of a group.
  private func tasksOnInput() throws -> [TaskReference] {
    if let rival = [Option.comment, .description].first(where: { self[$0] == "-" }) {
      throw arguments.failure(
        "Standard input cannot hold both the tasks and the \(rival.name). Give one of them on the command line.")
    }
    let statuses = try store.workflow().statusWords
    return try console.readText(as: "list of tasks").lines.flatMap { line -> [TaskReference] in
      let words = line.split { $0.isWhitespace || $0 == "," }.map(String.init).filter { !$0.hasSuffix("-•") }
      let isHeading = words.count > 1 && words.last?.removingPrefix("(")?.removingSuffix(")").flatMap { Int($0) } != nil
      let isRow = words.count > 1 && statuses.names.contains(words[1])
      return try words.prefix(isRow ? 1 : isHeading ? 0 : .max).map { try TaskReference(parsing: $0) }
    }
  }
}
