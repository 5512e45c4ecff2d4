import TransitKit

/// What a value can be, for shell completion.
enum ValueKind: Sendable, Equatable {
  case text, task, project, milestone, sprint, view, query, bridge, assignee, branch, taskKey, setting, command, file,
    folder
  /// One of a fixed few.
  case words([String])
  /// One of the words that a field takes in this store.
  case word(of: TaskField)
  /// One of the workflow's own fields, or of a fixed few.
  case field(orOneOf: [String])
  /// One of its own fields, with a value.
  case pair
  /// A value for the setting that was named before it.
  case settingValue
  /// An item that some task has in a set.
  case item(of: TaskField)
  /// A task, or after one, a status.
  case taskOrStatus

  static let status = word(of: .status)
  static let day = words(["today", "tomorrow"] + CalendarDay.weekdays)
  static let pastDate = words(["today", "yesterday", "7d", "4w"])
}

/// A flag, or an option with a value.
struct Option: Sendable {
  let name: String
  var short: Character?
  /// What the help calls its value; nil for a flag.
  var value: String?
  var kind = ValueKind.text
  /// The values to complete, if they are a fixed few.
  var choices: [String] = []
  var repeats = false
  let help: String

  init(
    _ name: String, short: Character? = nil, value: String? = nil, kind: ValueKind = .text, choices: [String] = [],
    repeats: Bool = false, _ help: String
  ) {
    self.name = name
    self.short = short
    self.value = value
    self.kind = kind
    self.choices = choices
    self.repeats = repeats
    self.help = help
  }

  /// The option as the help shows it: `-p, --project PROJECT`.
  var synopsis: String { (short.map { "-\($0), " } ?? "") + "--" + name + (value.map { " " + $0 } ?? "") }
}

/// A word that follows a command.
struct Operand: Sendable {
  static let tasks = Operand(name: "TASK", kind: .task, count: 0...Int.max)
  static let query = Operand(name: "QUERY", kind: .query, count: 0...Int.max)

  let name: String
  var kind = ValueKind.text
  var count: ClosedRange<Int> = 1...1

  var synopsis: String {
    let word = name + (count.upperBound > 1 ? "…" : "")
    return count.lowerBound == 0 ? "[\(word)]" : word
  }
}

/// One command. This one description feeds parsing, help, completions, the man page and the reference.
struct Command: Sendable {
  /// One word, or two for a subcommand.
  let name: String
  let summary: String
  var details: String?
  var operands: [Operand] = []
  var options: [Option] = []
  /// Whether a program and its arguments follow, after `--`.
  var runsProgram = false
  /// Whether it changes the store, and so takes the options of writes.
  var writes = false
  /// Whether it starts no background refresh of a shared board.
  var staysLocal = false
  /// Whether long output goes through the pager.
  var pages = false
  /// A command line that shows a typical use, without the leading `transit`.
  let example: String
  let run: @Sendable (Invocation) throws -> Void

  var firstWord: String { name.cut(at: " ")?.before ?? name }
  var allOptions: [Option] { options + (writes ? Option.ofWrites : []) + Option.global }
  var usage: String {
    (["transit", name] + operands.map(\.synopsis) + (options.isEmpty ? [] : ["[OPTIONS]"])
      + (runsProgram ? ["-- COMMAND…"] : [])).joined(separator: " ")
  }
}

extension Option {
  static let directory = Option(
    "directory", short: "C", value: "DIR", kind: .folder,
    "Use the store in DIR; else TRANSIT_DIR, else the one around you")
  static let json = Option("json", "Print exactly one JSON value, for an error too")
  static let noColor = Option("no-color", "Print no colour; NO_COLOR does the same")
  static let help = Option("help", short: "h", "Show help")
  static let fields = Option(
    "fields", value: "KEY,…", kind: .taskKey, repeats: true, "Print JSON, with only these keys in each task")
  static let noPager = Option("no-pager", "Do not send long output through git's pager")
  static let global = [directory, json, fields, noColor, noPager, help]

  static let noCommit = Option("no-commit", "Write and stage only, so the change can ride in your next commit")
  static let offline = Option("offline", "Stay off the network; a new task gets its number at the next sync")
  static let actor = Option("as", value: "NAME", "Who you are here; else TRANSIT_ACTOR, else git's user")
  static let wait = Option("wait", "On a shared board, publish the change before returning, as under CI")
  static let ofWrites = [noCommit, offline, wait, actor]
}
