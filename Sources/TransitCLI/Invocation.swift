import TransitAPI
import TransitKit
import TransitSystem
import TransitTerminal

/// One run of a command: its arguments, its streams and its store.
struct Invocation {
  let arguments: Arguments
  let console: Console
  let options: StoreOptions

  init(_ arguments: Arguments, console: Console, adjust: (inout StoreOptions) -> Void) {
    self.arguments = arguments
    self.console = console
    options = StoreOptions(environment: console.variables) { options in
      options.onNotice = { console.report($0) }
      options.commits = arguments.has(.noCommit) ? false : nil
      options.isOffline = arguments.has(.offline)
      options.isForced = arguments.has(.force)
      options.actor = arguments[.actor]
      let program = Host.executable(variables: console.variables)
      let isCI = !["", "0", "false"].contains(console.variables["CI"]?.lowercased() ?? "")
      options.waitsToPublish = arguments.has(.wait) || isCI
      options.backgroundProgram = arguments.command.staysLocal ? nil : program
      if arguments.command.writes {
        options.allowsPrompts =
          Descriptor.input.isTerminal && Descriptor.errors.isTerminal && console.variables["GIT_TERMINAL_PROMPT"] != "0"
        options.mergeDriver = program
      }
      if arguments.command.pages, console.variables["TERM"] != "dumb" {
        options.onProgress = { progress in
          guard progress.stage == .indexing, case let line = StatusLine(isShown: Descriptor.errors.isTerminal) else {
            return
          }
          let count = progress.total.map { ": \(progress.completed) of \($0.counted("commit"))" } ?? ""
          progress.completed == progress.total ? line.clear() : line.show("Indexing the code's history" + count)
        }
      }
      adjust(&options)
    }
  }

  var operands: [String] { arguments.operands }
  var now: Timestamp { options.now() }

  /// The folder that `-C` or `TRANSIT_DIR` names.
  var namedFolder: String? { arguments[.directory] ?? console.variables["TRANSIT_DIR"]?.nonEmpty }

  var store: TaskStore { get throws { try Self.store(in: namedFolder, options: options) } }

  static func store(in folder: String?, options: StoreOptions) throws -> TaskStore {
    try folder.map { try TaskStore(at: $0, options: options) } ?? TaskStore(near: ".", options: options)
  }

  func has(_ option: Option) -> Bool { arguments.has(option) }
  subscript(option: Option) -> String? { arguments[option] }

  /// The task that the first operand names.
  var task: TaskReference { get throws { try TaskReference(parsing: operands[0]) } }

  func word<Word: Vocabulary>(_ option: Option) throws -> Word? { try self[option].map { try Word(parsing: $0) } }

  /// Text, or standard input exactly if the text is `-`.
  func text(_ given: String, as what: String) throws -> String { given == "-" ? try console.readText(as: what) : given }

  /// The note that `--comment` gives.
  func note() throws -> Note? { try self[.comment].map { Note(try text($0, as: "comment")) } }

  func pairs(_ option: Option) throws -> [(key: String, value: String)] {
    try arguments.all(option).map { text in
      guard let (key, value) = text.cut(at: "=") else {
        throw arguments.failure("--\(option.name) \(text.quoted) has no \"=\". Expected KEY=VALUE.")
      }
      return (key, value)
    }
  }

  func count(_ option: Option) throws -> Int? {
    try self[option].map { text in
      guard let count = Int(text), count >= 0 else {
        throw arguments.failure("--\(option.name) is \(text.quoted). Expected a whole number.")
      }
      return count
    }
  }

  func date(_ option: Option) throws -> Timestamp? { try self[option].map { try Timestamp(parsing: $0, now: now) } }

  /// The value of an option that takes one of a few words.
  func choice(_ option: Option) throws -> String? {
    guard let value = self[option]?.lowercased() else { return nil }
    guard option.choices.contains(value) else {
      let suggestion = Suggestion.sentence(for: value, among: option.choices)
      throw arguments.failure(
        "--\(option.name) is \(value.quoted).\(suggestion) Expected one of: \(option.choices.joined(separator: ", ")).")
    }
    return value
  }

  /// Answers a request from the working files, or from what `--at` and `--branches` ask for.
  func read<Value>(_ body: (StoreView) throws -> Value) throws -> Value { try store.read(at: viewpoint(), body) }

  func viewpoint() throws -> Viewpoint {
    guard let text = self[.at] else { return has(.branches) ? .allBranches : .workingFiles }
    guard !has(.branches) else {
      throw TransitError.invalid("--at shows one commit, so it cannot go with --branches. Give one of them.")
    }
    // A commit's short name can be all digits, or digits and a "d", so a date needs its dashes or a short age.
    let canBeDate = text.contains("-") || text.count <= 4 || !text.utf8.contains(where: \.isDigit)
    guard canBeDate, let date = Timestamp(typed: text, now: now, dayEnds: true) else { return .revision(text) }
    return .date(date)
  }
}
