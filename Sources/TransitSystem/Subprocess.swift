import CTransitSystem

/// A program to run, and how.
package struct Subprocess: Sendable {
  package enum Attachment: Sendable {
    /// In a session of its own: it cannot prompt, Ctrl-C does not reach it, and it can be stopped with its children.
    case detached
    /// Output is captured, but it can prompt on the terminal.
    case prompting
    /// It takes over the standard streams, as an editor does.
    case foreground
  }

  package struct Result: Sendable {
    package var status: Int32 = 0
    package var output: [UInt8] = []
    package var errors: [UInt8] = []
    /// Whether it was stopped for being silent too long.
    package var timedOut = false

    package var succeeded: Bool { status == 0 && !timedOut }
    package var text: String { String(decoding: output, as: UTF8.self) }
    package var errorText: String { String(decoding: errors, as: UTF8.self) }
  }

  package var program: String
  package var arguments: [String]
  package var variables: [String: String]
  package var attachment = Attachment.detached
  /// Whether, in the foreground, it prints on standard error what it would on standard output.
  package var keepsOutputClear = false
  /// How long it may go without any output before it is stopped.
  package var silenceLimit: Duration?
  /// Whether a pending Ctrl-C or a cancellation stops it.
  package var isInterruptible = false
  /// Whether stopping it does no harm, so that a process which is about to end need not wait for it.
  package var isDisposable = false
  /// A descriptor that it keeps open, so that a lock outlives a parent that is killed.
  package var inherited: Descriptor?

  package init(_ program: String, _ arguments: [String], variables: [String: String]) {
    self.program = program
    self.arguments = arguments
    self.variables = variables
  }

  /// Runs the program to its end, and some other work while it starts. If that work fails, the program is stopped.
  package func run(input: [UInt8] = [], meanwhile work: () throws -> Void = {}) throws -> Result {
    try Interruption.deferred {
      let process = try start()
      do {
        try work()
      } catch {
        process.stop()
        throw error
      }
      return try process.finish(input: input)
    }
  }

  /// Runs the program on the user's terminal, where Ctrl-C is its own.
  package func runInForeground() throws -> Result {
    var process = self
    process.attachment = .foreground
    let handler = signal(SIGINT, SIG_IGN)
    defer { signal(SIGINT, handler) }
    return try process.run()
  }

  /// Starts the program and leaves it running.
  package func start() throws(SystemError) -> RunningProcess {
    guard let path = Host.findProgram(program, variables: variables) else {
      throw SystemError("run", program, code: ENOENT)
    }
    guard attachment != .foreground else {
      return RunningProcess(try spawn(path, streams: keepsOutputClear ? [0, 2] : []), of: self, streams: [])
    }
    var ours: [Int32] = []
    var theirs: [Int32] = []
    defer { for descriptor in theirs { close(descriptor) } }
    do {
      for stream in 0..<3 {
        var ends: [Int32] = [0, 0]
        // Input goes through a socket, because writing to one can be told not to raise SIGPIPE.
        try systemCall("run", program) { stream == 0 ? transit_input_pair(&ends) : transit_pipe(&ends) }
        ours.append(ends[0])
        theirs.append(ends[1])
      }
      return RunningProcess(try spawn(path, streams: theirs), of: self, streams: ours)
    } catch {
      theirs += ours
      throw error
    }
  }

  /// Starts the program on an input of the caller's, with its output and its errors in one file.
  package func start(reading input: Descriptor, writing output: Descriptor) throws(SystemError) -> RunningProcess {
    RunningProcess(try spawn(program, streams: [input.number, output.number, output.number]), of: self, streams: [])
  }

  func spawn(_ path: String, streams: [Int32]) throws(SystemError) -> pid_t {
    #if canImport(Glibc)
      var actions = posix_spawn_file_actions_t()
      var attributes = posix_spawnattr_t()
    #else
      var actions: posix_spawn_file_actions_t?
      var attributes: posix_spawnattr_t?
    #endif
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    for (target, source) in (streams + (inherited.map { [$0.number] } ?? [])).enumerated() {
      posix_spawn_file_actions_adddup2(&actions, source, Int32(target))
    }
    // Worker threads block signals, and a child would inherit that and ignore a request to stop.
    var signals = sigset_t()
    sigemptyset(&signals)
    posix_spawnattr_setsigmask(&attributes, &signals)
    for number in [SIGPIPE, SIGINT, SIGTERM] { sigaddset(&signals, number) }
    posix_spawnattr_setsigdefault(&attributes, &signals)
    let session = attachment == .detached ? transit_spawn_new_session() : 0
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF) | session)

    let argumentList = ([program] + arguments).map { strdup($0) } + [nil]
    let variableList = variables.map { strdup("\($0.key)=\($0.value)") } + [nil]
    defer { for text in argumentList + variableList { free(text) } }
    var process: pid_t = 0
    let code = posix_spawn(&process, path, &actions, &attributes, argumentList, variableList)
    guard code == 0 else { throw SystemError("run", program, code: code) }
    return process
  }
}
