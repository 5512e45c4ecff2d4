import Synchronization
import TransitKit
import TransitSystem

/// Three users with skewed clocks and a forge, working at random. After each merge, the oracle judges every field.
struct Simulation {
  struct Outcome: Sendable {
    var failure: String?
    var stepsTaken = 0
    var log: [String] = []
    /// How often each thing of interest happened.
    var tally: [String: Int] = [:]
  }

  struct User {
    let name: String
    let clone: Clone
    let skew: Int
    var isOffline = false
    var main: Oracle.Writes = []
    /// The branch that is checked out, if it is not main.
    var feature: Feature?
    var request: PullRequest?
    /// Whether main has commits that the remote took by a squash or a rebase. Only Transit can merge it then.
    var awaitsSync = false
    /// The last edit, while it is the tip of main.
    var lastEdit: (commit: String, before: Oracle.Writes)?
    /// Whether main has dropped a commit that the remote has.
    var hasRewritten = false
    /// Whether someone else has forced a push since its last pull.
    var mustRebase = false

    var writes: Oracle.Writes {
      get { feature?.writes ?? main }
      set { if feature == nil { main = newValue } else { feature?.writes = newValue } }
    }
  }

  struct Feature {
    let name: String
    var writes: Oracle.Writes
    /// Whether some of its commits have copies on main, which plain git would apply again.
    var hasCopies: Bool
  }

  struct PullRequest {
    let branch: String
    let writes: Oracle.Writes
  }

  let sandbox: Sandbox
  let forge: Clone
  var users: [User]
  var remote: Oracle.Writes = []
  /// The tasks on the remote's main, as its last pusher had them.
  var remoteTasks: [String: TaskFile] = [:]
  var oracle = Oracle()
  var outcome = Outcome()
  var time = 0
  private var numbers: [String: Int] = [:]

  static func run(_ script: [Step]) -> Outcome {
    var simulation: Simulation
    do { simulation = try Simulation() } catch { return Outcome(failure: "\(error)") }
    do {
      for step in script {
        simulation.outcome.stepsTaken += 1
        try simulation.take(step)
      }
      try simulation.settle()
    } catch {
      simulation.outcome.failure = "\(error)"
      if let keep = Host.variables["SOAK_KEEP"] { simulation.keep(in: keep) }
    }
    return simulation.outcome
  }

  private init() throws {
    sandbox = try Sandbox()
    try sandbox.folder("").sh(
      "git config --global rebase.autoStash true && git config --global gc.auto 0 && git config --global maintenance.auto false"
    )
    let clones = [try sandbox.published(), try sandbox.clone("b"), try sandbox.clone("c")]
    forge = try sandbox.clone("forge")
    users = zip(clones, [0, -3603, 906]).map { User(name: $0.path.lastPathName, clone: $0, skew: $1) }
    for user in users {
      try user.clone.sh("transit init && echo loose > loose && echo loose >> code.txt")
    }
  }

  /// Copies the repositories and the log to a folder, for a look at a failure.
  private func keep(in folder: String) {
    let log = (outcome.log + [outcome.failure ?? ""]).joined(separator: "\n")
    _ = try? forge.sh("cat > ../log && cp -a .. \(folder.shellWord)/$(basename ~)", input: log + "\n")
  }

  private mutating func take(_ step: Step) throws {
    var random = Seeded(step.seed)
    let index = step.user
    time += 10
    switch step.kind {
    case .add: try add(by: index, &random)
    case .edit: try edit(by: index, changingBack: false, &random)
    case .editAndChangeBack: try edit(by: index, changingBack: true, &random)
    case .comment: try comment(by: index, &random)
    case .toggleOffline: users[index].isOffline = random.below(3) == 0
    case .branchOrLand: try branchOrLand(by: index, &random)
    case .commitCode: try commitCode(by: index)
    case .amend: try amend(by: index, &random)
    case .reset: try reset(by: index)
    case .mergePullRequest: try mergePullRequest(&random)
    case _ where users[index].isOffline: break
    case .sync where users[index].feature != nil && random.below(3) == 0: try branchOrLand(by: index, &random)
    case .sync: try sync(by: index, &random)
    case .pull: try pull(by: index, rebasing: false)
    case .pullRebase: try pull(by: index, rebasing: true)
    case .takeFromBranch: try takeFromBranch(by: index)
    case .propose: try propose(by: index, &random)
    case .rebaseBranch: try rebaseBranch(by: index)
    }
  }

  func clone(_ index: Int) -> Clone { users[index].clone.at(time + users[index].skew) }

  /// A user's store, with ids that repeat from a seed.
  func store(_ index: Int, _ random: inout Seeded) throws -> TaskStore {
    var store = try users[index].isOffline ? clone(index).offline : clone(index).store
    let bits = Mutex(Seeded(random.below(1 << 40)))
    store.options.random = { bits.withLock { $0.next() } }
    return store
  }

  mutating func note(_ index: Int, _ action: String) { outcome.log.append("\(time) \(users[index].name): \(action)") }
  mutating func count(_ event: String, by amount: Int = 1) { outcome.tally[event, default: 0] += amount }

  func require(_ condition: Bool, _ what: @autoclosure () -> String) throws {
    guard condition else { throw Failure(description: what()) }
  }

  /// Has the oracle judge a working tree, and returns its tasks.
  @discardableResult
  mutating func verify(_ clone: Clone, holds writes: Oracle.Writes) throws -> [String: TaskFile] {
    let tasks = try TaskFile.all(in: clone)
    let faults = oracle.faults(in: tasks, on: writes)
    try require(faults.isEmpty, "In \(clone.path.lastPathName), " + faults.sorted().joined(separator: "; "))
    for (id, task) in tasks {
      guard let number = task.number else { continue }
      try require(numbers[id, default: number] == number, "\(id) changed its number")
      try require(!numbers.contains { $0.value == number && $0.key != id }, "T-\(number) is two tasks")
      numbers[id] = number
    }
    return tasks
  }

  private mutating func add(by index: Int, _ random: inout Seeded) throws {
    let id = try store(index, &random).addTask("one").id.description
    note(index, "add \(id.prefix(8))")
    let start = ["name": "one", "status": "idea", "type": "feature"]
    for (field, _) in TaskFile.choices { record(start[field], in: Oracle.Cell(task: id, field: field), by: index) }
  }

  private mutating func comment(by index: Int, _ random: inout Seeded) throws {
    guard let task = try pickTask(of: index, &random)?.id else { return }
    let comment = try store(index, &random).comment(on: task, "at \(time)")
    note(index, "comment on \(task.short)")
    record(comment.text, in: Oracle.Cell(task: comment.id.description, field: "name"), by: index)
  }

  private mutating func edit(by index: Int, changingBack: Bool, _ random: inout Seeded) throws {
    guard let (id, task) = try pickTask(of: index, &random) else { return try add(by: index, &random) }
    let (field, values) = random.pick(TaskFile.choices)
    let old = task.values[field]
    for value in [random.pick(values.filter { $0 != old })] + (changingBack ? [old] : []) {
      let before = users[index].writes
      time += 10
      try store(index, &random).edit(id, TaskFile.edit(setting: field, to: value))
      note(index, "\(id.short) \(field) = \(value ?? "empty")")
      record(value, in: Oracle.Cell(task: id.description, field: field), by: index)
      if field == "status", let edited = try TaskFile.all(in: users[index].clone)[id.description] {
        oracle.dateStatus(edited.statusDate)
      }
      if users[index].feature == nil { users[index].lastEdit = (users[index].clone.tip(of: "main"), before) }
    }
    try verify(users[index].clone, holds: users[index].writes)
  }

  /// Mostly one of the first two tasks, so that edits collide.
  private func pickTask(of index: Int, _ random: inout Seeded) throws -> (id: RecordID, file: TaskFile)? {
    let tasks = try TaskFile.all(in: users[index].clone).filter { $0.value.values["status"] != nil }
      .sorted { ($0.value.number ?? .max, $0.key) < ($1.value.number ?? .max, $1.key) }
    guard !tasks.isEmpty else { return nil }
    let task = random.pick(Array(tasks.prefix(random.below(4) == 0 ? tasks.count : 2)))
    return RecordID(task.key).map { ($0, task.value) }
  }

  private mutating func record(_ value: String?, in cell: Oracle.Cell, by index: Int) {
    oracle.record(value, in: cell, at: time + users[index].skew, on: &users[index].writes)
    count("writes")
  }

  /// Lands every branch, syncs everyone, and checks that all agree.
  private mutating func settle() throws {
    var random = Seeded(0)
    for index in users.indices {
      users[index].isOffline = false
      if users[index].feature != nil { try branchOrLand(by: index, &random) }
    }
    for _ in 0..<3 {
      for index in users.indices {
        try sync(by: index, &random)
        try clone(index).sh("git push -q origin main")
        try notePush(by: index)
      }
    }
    for user in users {
      try require(user.clone.tip(of: "main") == sandbox.remote.tip(of: "main"), "\(user.name) has not converged")
      try user.clone.sh("transit check")
      let status = try user.clone.sh("git status --porcelain")
      try require(status == "M code.txt\n?? loose", "\(user.name)'s uncommitted work is now: \(status)")
    }
    let tasks = try verify(users[0].clone, holds: remote).values.filter { $0.values["status"] != nil }
    try require(tasks.allSatisfy { $0.number != nil }, "a task has no number")
  }
}

extension Clone {
  /// A branch's commit, read from its file. Nothing packs refs in a simulation.
  func tip(of branch: String) -> String {
    Files.firstLine(of: "\(path)/.git/refs/heads/\(branch)") ?? Files.firstLine(of: "\(path)/refs/heads/\(branch)")
      ?? ""
  }
}
