import TransitKit

extension Option {
  static let matching = Option("where", value: "QUERY", kind: .query, "Change every task that list QUERY would show")
  static let dryRun = Option("dry-run", "Say what would happen, and change nothing")
}

/// The tasks that a command is to change.
enum Selection {
  case named([TaskReference])
  /// From standard input, which may name none.
  case piped([TaskReference])
  case matching(TaskQuery)

  /// Whether exactly one task was named on the command line.
  var single: TaskReference? { if case .named(let tasks) = self, tasks.count == 1 { tasks[0] } else { nil } }

  /// Each task once.
  func tasks(in transaction: Transaction) throws -> [TaskRecord] {
    switch self {
    case .matching(let query): return try transaction.tasks(matching: query).map { try transaction.task($0) }
    case .named(let references), .piped(let references):
      var seen: Set<RecordID> = []
      return try references.map { try transaction.task($0) }.filter { seen.insert($0.id).inserted }
    }
  }
}

extension Invocation {
  /// The tasks that some operands name, or standard input for `-`, or `--where`.
  func selection(of names: ArraySlice<String>) throws -> Selection {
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
    return names.contains("-") ? .piped(try named + tasksOnInput()) : .named(named)
  }

  /// Writes, or with `--dry-run` only works out, some changes, and then reports them.
  func writeOrRehearse<Value>(_ body: (Transaction) throws -> Value, then report: (Value, Transaction) throws -> Void)
    throws
  {
    guard has(.dryRun) else { return try store.write(body, then: report) }
    try store.rehearse { try report(body($0), $0) }
    console.note("That was a dry run, so nothing was changed.")
  }

  /// A line is some tasks, or a row of a list, which starts with its task, or the heading of a group.
  private func tasksOnInput() throws -> [TaskReference] {
    if let rival = [Option.comment, .description].first(where: { self[$0] == "-" }) {
      throw arguments.failure(
        "Standard input cannot hold both the tasks and the \(rival.name). Give one of them on the command line.")
    }
    return try console.readText(as: "list of tasks").lines.flatMap { line -> [TaskReference] in
      let words = line.split { $0.isWhitespace || $0 == "," }.map(String.init).filter { $0 != "T-•" }
      let isHeading = words.count > 1 && words.last?.removingPrefix("(")?.removingSuffix(")").flatMap { Int($0) } != nil
      let isRow = words.count > 1 && TaskStatus(rawValue: words[1]) != nil
      return try words.prefix(isRow ? 1 : isHeading ? 0 : .max).map { try TaskReference(parsing: $0) }
    }
  }
}
