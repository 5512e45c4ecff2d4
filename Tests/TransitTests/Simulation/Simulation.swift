import Synchronization
import TransitKit
import TransitSystem

/// Three users with skewed clocks and a forge, working at random. After each merge, the oracle judges every field.
struct Simulation {
  enum Scenario {
    /// A store of the latest format, and the fields that every format has.
    case plain
    /// A store that starts in format 1. Its tasks have a checklist for a description.
    case planning
  }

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

  let scenario: Scenario
  let sandbox: Sandbox
  let forge: Clone
  var users: [User]
  var remote: Oracle.Writes = []
  /// The tasks on the remote's main, as its last pusher had them.
  var remoteTasks: [String: TaskFile] = [:]
  var oracle = Oracle()
  var outcome = Outcome()
  var time = 0
  /// The ids of the milestones that were added with the upgrade.
  var milestones: [String] = []
  /// With the time, it picks the field that planning edits favour.
  var focusSeed = 0
  private var numbers = NumberLedger()

  static func run(_ script: [Step], in scenario: Scenario) -> Outcome {
    var simulation: Simulation
    do { simulation = try Simulation(scenario) } catch { return Outcome(failure: "\(error)") }
    do {
      for step in script {
        simulation.outcome.stepsTaken += 1
        try simulation.take(step)
      }
      try simulation.settle()
    } catch {
      simulation.outcome.failure = "\(error)"
      simulation.sandbox.keepIfAsked(with: simulation.outcome)
    }
    return simulation.outcome
  }

  private init(_ scenario: Scenario) throws {
    self.scenario = scenario
    sandbox = try Sandbox.forSimulation()
    let first = try scenario == .planning ? sandbox.publishedInFormat1() : sandbox.published()
    let clones = [first, try sandbox.clone("b"), try sandbox.clone("c")]
    forge = try sandbox.clone("forge")
    users = zip(clones, [0, -3603, 906]).map { User(name: $0.path.lastPathName, clone: $0, skew: $1) }
    for user in users {
      try user.clone.sh("transit init && echo loose > loose && echo loose >> code.txt")
    }
  }

  private mutating func take(_ step: Step) throws {
    var random = Seeded(step.seed)
    let index = step.user
    time += 10
    switch step.kind {
    case .add: try add(by: index, &random)
    case .edit: try edit(by: index, changingBack: false, &random)
    case .editAndChangeBack: try edit(by: index, changingBack: true, &random)
    case .upgrade: try upgrade(by: index, &random)
    case .plan: try plan(by: index, changingBack: false, &random)
    case .planAndChangeBack: try plan(by: index, changingBack: true, &random)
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
    for (id, task) in tasks { try numbers.note(task.number, of: id) }
    return tasks
  }

  private mutating func add(by index: Int, _ random: inout Seeded) throws {
    var start = TaskFile.start
    if scenario == .planning { start["description"] = TaskFile.checklist }
    let details = TaskEdit { $0.description = start["description"] }
    let id = try store(index, &random).addTask("one", details: details).id.description
    note(index, "add \(id.prefix(8))")
    for field in TaskFile.choices.map(\.field) + (scenario == .planning ? TaskFile.planningFields : []) {
      record(start[field], in: Oracle.Cell(task: id, field: field), by: index)
    }
  }

  private mutating func comment(by index: Int, _ random: inout Seeded) throws {
    guard let task = try pickTask(of: index, &random)?.id else { return }
    let comment = try store(index, &random).comment(on: task, "at \(time)")
    note(index, "comment on \(task.short)")
    record(comment.text, in: Oracle.Cell(task: comment.id.description, field: "name"), by: index)
  }

  private mutating func edit(by index: Int, changingBack: Bool, _ random: inout Seeded) throws {
    guard let (id, task) = try pickTask(of: index, &random) else { return try add(by: index, &random) }
    let (field, values) = random.pick(TaskFile.choices.filter { scenario == .plain || $0.field != "description" })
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
  func pickTask(of index: Int, _ random: inout Seeded) throws -> (id: RecordID, file: TaskFile)? {
    let tasks = try TaskFile.all(in: users[index].clone).inOrder
    guard !tasks.isEmpty else { return nil }
    let task = random.pick(Array(tasks.prefix(random.below(4) == 0 ? tasks.count : 2)))
    return RecordID(task.key).map { ($0, task.value) }
  }

  mutating func record(_ value: String?, in cell: Oracle.Cell, by index: Int) {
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
      if !milestones.isEmpty { try require(try user.clone.format == 2, "\(user.name) has lost the upgrade") }
      let status = try user.clone.sh("git status --porcelain")
      try require(status == "M code.txt\n?? loose", "\(user.name)'s uncommitted work is now: \(status)")
    }
    let tasks = try verify(users[0].clone, holds: remote).values.filter { $0.values["status"] != nil }
    try require(tasks.allSatisfy { $0.number != nil }, "a task has no number")
  }
}

/// The number that each task has been seen with.
struct NumberLedger {
  private var numbers: [String: Int] = [:]

  /// Throws if the task had another number, or another task had this one.
  mutating func note(_ number: Int?, of id: String) throws {
    guard let number else { return }
    guard numbers[id, default: number] == number else { throw Failure(description: "\(id) changed its number") }
    guard !numbers.contains(where: { $0.value == number && $0.key != id }) else {
      throw Failure(description: "T-\(number) is two tasks")
    }
    numbers[id] = number
  }
}

extension Sandbox {
  static func forSimulation() throws -> Sandbox {
    let sandbox = try Sandbox()
    for setting in ["rebase.autoStash true", "gc.auto 0", "maintenance.auto false"] {
      try sandbox.folder("").sh("git config --global " + setting)
    }
    return sandbox
  }

  /// Copies the repositories and the log to the folder that `SOAK_KEEP` names, for a look at a failure.
  func keepIfAsked(with outcome: Simulation.Outcome) {
    guard let destination = Host.variables["SOAK_KEEP"] else { return }
    let log = (outcome.log + [outcome.failure ?? ""]).joined(separator: "\n")
    _ = try? folder("").sh("cat > log && cp -a . \(destination.shellWord)/$(basename ~)", input: log + "\n")
  }
}

extension Clone {
  /// A branch's commit, read from its file. Nothing packs refs in a simulation.
  func tip(of branch: String) -> String {
    Files.firstLine(of: "\(path)/.git/refs/heads/\(branch)") ?? Files.firstLine(of: "\(path)/refs/heads/\(branch)")
      ?? ""
  }
}
