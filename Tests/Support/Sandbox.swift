import Synchronization
import Testing
import TransitAPI
import TransitKit
@_exported import TransitMergeModel
import TransitSystem

/// The root of the package.
let packageRoot = #filePath.parentPath.parentPath.parentPath

/// A size that `make soak` and `make fuzz` raise through the environment.
func knob(_ name: String, _ usual: Int) -> Int { Host.variables[name].flatMap { Int($0) } ?? usual }

/// A temporary folder with its own home and git identity. Nothing of the user's environment gets in.
final class Sandbox: Sendable {
  let root: String
  let variables: [String: String]

  /// What the tests run as `transit`: the build that is beside them, unless `make` names the optimised one.
  static let harness =
    Host.variables["HARNESS"] ?? (Host.executable(variables: Host.variables) ?? "").parentPath + "/transit-harness"

  private static let parent = Host.variables["SANDBOXES"] ?? "/tmp"

  /// - Parameter more: Variables for everything that runs in it.
  init(setting more: [String: String] = [:]) throws {
    root = try #require(Files.realPath(Files.createTemporaryFolder(prefix: Self.parent + "/transit-test-")))
    variables = [
      "HOME": root, "PATH": root + "/bin:/usr/local/bin:/usr/bin:/bin", "TZ": "UTC", "GIT_CONFIG_NOSYSTEM": "1",
      "GIT_CEILING_DIRECTORIES": root, "TMPDIR": root, "GIT_EDITOR": "true",
      "ASAN_OPTIONS": Host.variables["ASAN_OPTIONS"] ?? "detect_leaks=0",
    ].merging(more) { $1 }
    let config =
      "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n"
      + "[transit]\npushInterval = 0\n"
      // Git would start a process after each commit, fetch and push, only to find nothing to pack.
      + "[maintenance]\nauto = false\n[receive]\nautogc = false\n"
    try Files.write(config.bytes, to: root + "/.gitconfig")
    try Files.createFolder(root + "/bin")
    try systemCall("link", "transit") { symlink(Self.harness, root + "/bin/transit") }
  }

  /// `KEEP=1` leaves the folder, to look into a failure.
  deinit { if knob("KEEP", 0) == 0 { try? Files.removeTree(root) } }

  var remote: Clone { Clone(sandbox: self, path: root + "/remote.git") }

  func folder(_ name: String) throws -> Clone {
    try Files.createFolder(root + "/" + name)
    return Clone(sandbox: self, path: root + "/" + name)
  }

  /// A repository with some code, a store and the project Web, and no remote.
  func repository(_ name: String = "a", initOptions: String = "") throws -> Clone {
    let clone = try folder(name)
    try clone.sh("git init -q \(initOptions) && echo code > code.txt && git add . && git commit -qm code")
    try TaskStore.create(at: clone.path, options: clone.options).addProject("Web", description: "The site")
    return clone
  }

  /// The same, pushed to a bare remote.
  func published(_ name: String = "a", initOptions: String = "") throws -> Clone {
    let clone = try repository(name, initOptions: initOptions)
    try clone.sh(
      "git init -q --bare \(initOptions) \(remote.path) && git remote add origin \(remote.path) && git push -qu origin main"
    )
    return clone
  }

  func clone(_ name: String, options: String = "") throws -> Clone {
    try folder("").sh("git clone -q \(options) file://\(remote.path) \(name.shellWord)")
    return try folder(name)
  }
}

/// A working tree in a sandbox, reached through git, the command line or the library.
struct Clone: Sendable {
  final class Notices: Sendable {
    let all = Mutex<[String]>([])
  }

  let sandbox: Sandbox
  let path: String
  var extra: [String: String] = [:]
  private let collected = Notices()

  init(sandbox: Sandbox, path: String) {
    self.sandbox = sandbox
    self.path = path
  }

  var variables: [String: String] { sandbox.variables.merging(extra) { $1 } }
  var notices: String { collected.all.withLock { $0.joined(separator: "\n") } }

  var options: StoreOptions {
    StoreOptions(environment: variables) { options in
      options.onNotice = { notice in collected.all.withLock { $0.append(notice.message.commandLineText) } }
      options.mergeDriver = Sandbox.harness
      if let now = variables["HARNESS_NOW"].flatMap({ Timestamp($0) }) { options.now = { now } }
      if let seed = variables["HARNESS_SEED"].flatMap({ Int($0) }) {
        let bits = Mutex(Seeded(seed))
        options.random = { bits.withLock { $0.next() } }
      }
    }
  }

  var store: TaskStore { get throws { try TaskStore(at: path, options: options) } }

  var offline: TaskStore {
    get throws {
      var store = try store
      store.options.isOffline = true
      return store
    }
  }

  func setting(_ more: [String: String]) -> Clone {
    var copy = self
    copy.extra.merge(more) { $1 }
    return copy
  }

  /// The clone with its clock at a number of seconds into 2030.
  func at(_ seconds: Int) -> Clone {
    setting(["HARNESS_NOW": Timestamp(seconds: 1_893_456_000).adding(seconds: seconds).description])
  }

  func process(_ script: String) -> Subprocess {
    Subprocess("sh", ["-c", "cd \"$0\" || exit\n" + script, path], variables: variables)
  }

  func attempt(_ script: String, input: String = "") throws -> Subprocess.Result {
    try process(script).run(input: input.bytes)
  }

  /// Runs a shell script that must succeed, and returns its trimmed output.
  @discardableResult
  func sh(_ script: String, input: String = "") throws -> String {
    let result = try attempt(script, input: input)
    guard result.succeeded else {
      throw Failure(description: "\(script) exited \(result.status): \(result.text) \(result.errorText)")
    }
    return result.text.trimmed
  }

  /// Runs a command as someone whom permissions stop, after a script that takes some away. Those are given back.
  func attemptUnprivileged(_ arguments: String, after script: String = ":") throws -> Subprocess.Result {
    let asNobody = "chown -R nobody .. && cp $(readlink ../bin/transit) ../copy && setpriv --reuid=nobody ../copy"
    let result = try attempt("\(script) && \(sh("id -u") == "0" ? asNobody : "transit") \(arguments)")
    try sh("chmod -R u+w .")
    return result
  }

  /// The JSON that a command prints, whether it succeeds or fails.
  func json(_ arguments: String, input: String = "") throws -> JSON {
    try JSON(parsing: attempt("transit --json " + arguments, input: input).output)
  }

  /// Runs scripts at the same time.
  func together(_ scripts: [String]) throws -> [Subprocess.Result] {
    try scripts.map { try process($0).start() }.map { try $0.finish() }
  }

  var head: String { get throws { try sh("git rev-parse HEAD") } }
  var tasks: [TaskSummary] {
    get throws {
      try store.tasks(
        matching: TaskQuery {
          $0.includesAll = true
          $0.order = .number
        })
    }
  }

  func task(_ number: Int) throws -> TaskRecord { try store.task(.task(number)) }
  func file(of task: some TaskNaming) throws -> String { try store.read { try $0.detail(of: task.taskReference).path } }
  func read(_ file: String) throws -> String { String(bytes: try Files.read(path + "/" + file) ?? []) }

  func write(_ file: String, _ text: String) throws {
    try Files.createFolder((path + "/" + file).parentPath)
    try Files.write(text.bytes, to: path + "/" + file)
  }

  func script(_ file: String, _ body: String) throws {
    try write(file, "#!/bin/sh\n\(body)\n")
    try sh("chmod +x \(file)")
  }

  func worktree(_ name: String) throws -> Clone {
    try sh("git worktree add -q -b \(name) ../\(name)")
    return try sandbox.folder(name)
  }

  /// Checks that git finds nothing wrong, nothing uncommitted and no lock.
  func expectSound(_ note: Testing.Comment? = nil, sourceLocation: SourceLocation = #_sourceLocation) throws {
    let script =
      "git fsck --no-dangling --strict 2>&1; git status --porcelain; find \"$(git rev-parse --git-common-dir)\" -name '*.lock'"
    #expect(try sh(script) == "", note, sourceLocation: sourceLocation)
  }
}

/// The error that a call throws, in the words of the command line, or nil if it throws none.
func failure<Value>(_ body: () throws -> Value) -> TransitError? {
  do { _ = try body() } catch { return TransitError(TransitError(wrapping: error).code, error.commandLineHint) }
  return nil
}
