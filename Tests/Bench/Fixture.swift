import TransitKit
import TransitSystem

struct Failure: Error, CustomStringConvertible {
  let description: String
}

/// A generated store with a remote, and Taskwarrior holding the same tasks.
struct Fixture {
  let folder: String
  let count: Int
  let variables: [String: String]
  private(set) var tasks: [TaskRecord] = []

  static let withoutFlushing = [
    "GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.fsync", "GIT_CONFIG_VALUE_0": "none",
  ]

  var path: String { folder + "/store" }

  init(in parent: String, name: String, count: Int, hasSubtasks: Bool, executable: String) throws {
    folder = "\(parent)/\(name)"
    self.count = count
    variables = [
      "HOME": folder, "PATH": executable.parentPath + ":/usr/local/bin:/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM": "1",
      "TZ": "UTC",
    ]
    try Files.createFolder(path)
    // Housekeeping is off for both sides, so that none runs during another's measurement.
    try Files.write(
      "[user]\nname = Bench\nemail = bench@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[transit]\npushInterval = 0\n"
        .bytes,
      to: folder + "/.gitconfig")
    try Files.write(
      "data.location=\(folder)/tw\nconfirmation=no\nverbose=nothing\nhooks=off\n".bytes, to: folder + "/.taskrc")
    try sh("git init -q && transit init && transit project add Bench -d x")
    let project = try store.project(.named("Bench")).id
    let now = try store.options.now()
    let words = (0..<400).map {
      "w" + String(Fingerprint.of([UInt8($0 & 255), UInt8($0 >> 8)]) % 308_915_776, radix: 36)
    }
    var random = Fingerprint(seed: 1)
    func next() -> UInt64 {
      for _ in 0..<2 { random.add(1) }
      return random.value
    }
    func text(_ count: Int) -> String { (0..<count).map { _ in words[Int(next() % 400)] }.joined(separator: " ") }
    for index in 0..<count {
      var task = TaskRecord(
        id: RecordID(high: next(), low: next(), version: 4), name: text(4) + (index % 100 == 0 ? " needle" : ""),
        type: TaskType.allCases[index / 5 % 5],
        projectID: project, creationDate: now.adding(seconds: (index - count) * 60 - 400_000))
      task.number = index + 1
      if hasSubtasks, let parent = Self.parent(of: index) { task.values[.parent] = .id(tasks[parent].id) }
      task.values[.description] = .text(text(10) + "\n" + text(8))
      task.move(
        to: index % 5 == 0 ? TaskStatus.allCases[index / 5 % 6] : .done, at: task.creationDate.adding(seconds: 30))
      tasks.append(task)
    }
  }

  /// T-1 has 50 subtasks. Of the tasks after the first 1,000, three in four are subtasks of an active one.
  private static func parent(of index: Int) -> Int? {
    if (10..<60).contains(index) { return 0 }
    return index < 1000 || index % 20 < 5 ? nil : index - index % 20
  }

  var store: TaskStore { get throws { try TaskStore(at: path, options: StoreOptions(environment: variables)) } }

  /// Writes the tasks as plain files, commits them with git, and has Transit rebuild the counter.
  func populate() throws {
    for task in tasks {
      try Files.createFolder(path + "/" + StorePath.of(task).parentPath)
      try Files.write(
        task.file, to: path + "/" + StorePath.of(task, inFull: Files.exists(path + "/" + StorePath.of(task))))
    }
    try sh("echo 0 > code.txt && git add . && git commit -qm tasks && transit doctor --fix && git gc -q")
  }

  /// Writes Taskwarrior's data files directly; its own import takes time that grows with the square of the count.
  func populateTaskwarrior() throws {
    try Files.createFolder(folder + "/tw")
    for (file, isDone) in [("pending", false), ("completed", true)] {
      let lines = tasks.filter { $0.status.isTerminal == isDone }.map { task in
        let time = task.creationDate.seconds
        let note = (task.description ?? "").printable
        return
          "[annotation_\(time):\"\(note)\" description:\"\(task.name)\" \(isDone ? "end:\"\(time)\" " : "")entry:\"\(time)\" "
          + "modified:\"\(time)\" project:\"Bench\" status:\"\(file)\" uuid:\"\(task.id)\"]\n"
      }
      try Files.write(lines.joined().bytes, to: "\(folder)/tw/\(file).data")
    }
    guard try sh("task count") == String(count) else {
      throw Failure(description: "Taskwarrior does not hold \(count) tasks")
    }
  }

  /// Adds commits through `git fast-import`. Each has a ref, a message and some files.
  func addCommits(_ commits: some Sequence<(ref: String, message: String, files: [(String, [UInt8])])>) throws {
    var stream: [UInt8] = []
    var started: Set<String> = []
    let head = try sh("git rev-parse HEAD")
    let start = Host.millisecondsSince1970 / 1000
    for (ref, message, files) in commits {
      stream +=
        "commit refs/heads/\(ref)\ncommitter Bench <bench@example.com> \(start) +0000\ndata \(message.utf8.count)\n\(message)\n"
        .bytes
      if started.insert(ref).inserted { stream += "from \(head)\n".bytes }
      for (path, bytes) in files { stream += "M 100644 inline \(path)\ndata \(bytes.count)\n".bytes + bytes + [10] }
    }
    try sh("git fast-import --quiet && git reset -q --hard && git gc -q", input: stream)
  }

  @discardableResult
  func sh(_ script: String, input: [UInt8] = []) throws -> String {
    let result = try Subprocess("sh", ["-c", "cd \"$0\" && " + script, path], variables: variables).run(input: input)
    guard result.succeeded else {
      throw Failure(description: "\(script): \(result.errorText)\(result.text.prefix(500))")
    }
    return result.text.trimmed
  }

  /// The milliseconds that one whole process takes, with its output read through a pipe.
  func time(_ command: String, setting more: [String: String] = [:]) throws -> Double {
    let words = command.pieces(separatedBy: " ")
    chdir(path)
    return try milliseconds {
      let result = try Subprocess(words[0], Array(words.dropFirst()), variables: variables.merging(more) { $1 }).run()
      guard result.succeeded else { throw Failure(description: "\(command): \(result.errorText)") }
    }
  }

  /// Waits until a clone has stopped publishing.
  func settle(_ clone: String) throws {
    try sh("lock=\(clone)/.git/transit/refresh/lock; test ! -e $lock || flock $lock true")
  }

  /// The same, after a script that is not timed.
  func time(_ command: String, after script: String) throws -> Double {
    try sh(script)
    return try time(command)
  }

  func race(rounds: Int, _ contestants: Contestant...) throws { try Contestant.race(contestants, rounds: rounds) }

  /// Races some runs, and gives each one's median.
  func race(rounds: Int = 11, _ runs: [(Int) throws -> Double]) throws -> [Double] {
    let contestants = runs.map(Contestant.init)
    try Contestant.race(contestants, rounds: rounds)
    return contestants.map(\.median)
  }

  func race(rounds: Int = 11, _ commands: String...) throws -> [Double] {
    try race(rounds: rounds, commands.map { command in { _ in try time(command) } })
  }
}
