import TransitSystem

/// Runs the git executable on one repository, whatever repository the environment points at.
struct GitCommand: Sendable {
  let directory: String
  var variables: [String: String]
  private var readsPathsLiterally = true

  /// Variables that would send a child git to another repository or index, as they do inside a hook.
  fileprivate static let redirections = [
    "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_IMPLICIT_WORK_TREE", "GIT_CONFIG",
    "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_REFLOG_ACTION",
  ]

  init(directory: String, variables: [String: String]) {
    self.directory = directory
    self.variables = variables.withoutGitRedirections
    // Messages are parsed, so they must be git's own English.
    self.variables["LANGUAGE"] = "C"
    self.variables["GIT_TERMINAL_PROMPT"] = "0"
    // Replacements and grafts show git another history than libgit2 reads and a push sends.
    self.variables["GIT_NO_REPLACE_OBJECTS"] = "1"
    self.variables["GIT_GRAFT_FILE"] = "/dev/null/none"
  }

  /// The same command with settings on top of the user's.
  ///
  /// This is the variable that `git -c` sets. It outranks `GIT_CONFIG_COUNT`, and is inherited when git runs Transit.
  func configuring(_ settings: [(key: String, value: String)]) -> GitCommand {
    guard !settings.isEmpty else { return self }
    let inherited = variables["GIT_CONFIG_PARAMETERS"].flatMap { $0.isEmpty ? nil : [$0] } ?? []
    let added = settings.map { $0.key.singleQuoted + "=" + $0.value.singleQuoted }
    return setting(["GIT_CONFIG_PARAMETERS": (inherited + added).joined(separator: " ")])
  }

  /// The same command with more environment variables.
  func setting(_ more: [String: String]) -> GitCommand {
    var copy = self
    copy.variables.merge(more) { $1 }
    return copy
  }

  /// The same command, for paths that say what to leave out.
  var searching: GitCommand {
    var copy = self
    copy.readsPathsLiterally = false
    return copy
  }

  /// A local command. It runs no hook, takes no optional lock, starts no housekeeping and reads paths literally.
  func process(_ arguments: [String]) -> Subprocess {
    let options = [
      "--no-optional-locks", readsPathsLiterally ? "--literal-pathspecs" : "--no-literal-pathspecs", "-c",
      "core.hooksPath=/dev/null", "-c", "maintenance.auto=false",
      "-c", "gc.auto=0",
    ]
    var process = plainProcess(options + arguments)
    process.isDisposable = isDisposable(arguments)
    return process
  }

  /// A command with the user's configuration as it is.
  func plainProcess(_ arguments: [String]) -> Subprocess {
    Subprocess("git", ["-C", directory] + arguments, variables: variables)
  }

  /// The output of a local command that must succeed.
  @discardableResult
  func output(_ arguments: [String], input: [UInt8] = [], meanwhile work: () throws -> Void = {}) throws -> [UInt8] {
    let result = try process(arguments).run(input: input, meanwhile: work)
    guard result.succeeded else { throw Self.failure(arguments, result) }
    return result.output
  }

  func lines(_ arguments: [String], input: [UInt8] = []) throws -> [String] {
    try output(arguments, input: input).split(separator: .lineFeed).map { String(decoding: $0, as: UTF8.self) }
  }

  /// The NUL-separated fields of a command's output.
  func fields(_ arguments: [String]) throws -> [String] {
    try output(arguments).split(separator: 0).map { String(decoding: $0, as: UTF8.self) }
  }

  /// The lines from a command that exits with 1 to say "no" or "none"; nil in that case.
  func optionalLines(_ arguments: [String]) throws -> [String]? {
    let result = try process(arguments).run()
    if result.status == 1 { return nil }
    guard result.succeeded else { throw Self.failure(arguments, result) }
    return result.text.split(separator: "\n").map(String.init)
  }

  func optionalLine(_ arguments: [String]) throws -> String? { try optionalLines(arguments)?.first }

  static func failure(_ arguments: [String], _ result: Subprocess.Result) -> GitError {
    let verb = verb(in: arguments)
    if let full = GitError(ifDiskIsFull: result, trying: "run git \(verb)") { return full }
    return GitError(
      "run git \(verb)", result.errors.isEmpty ? "it exited with status \(result.status)" : result.errorText)
  }

  private static func verb(in arguments: [String]) -> String {
    arguments.first { !$0.hasPrefix("-") && !$0.contains("=") } ?? "git"
  }

  /// Whether a command only reads, adds objects, or works on a copy of the index, whose journal undoes the rest.
  private func isDisposable(_ arguments: [String]) -> Bool {
    switch Self.verb(in: arguments) {
    case "blame", "cat-file", "describe", "diff-index", "diff-tree", "for-each-ref", "grep", "log", "ls-files",
      "merge-base",
      "rev-list", "rev-parse", "status", "verify-commit":
      true
    case "fast-import", "hash-object": true
    case "read-tree", "update-index": variables["GIT_INDEX_FILE"] != nil
    default: false
    }
  }
}

extension [String: String] {
  /// An environment in which git finds its repository by the current folder.
  package var withoutGitRedirections: Self { filter { !GitCommand.redirections.contains($0.key) } }
}
