import TransitKit
import TransitSystem

@testable import TransitTestSupport

/// Three users with skewed clocks and a forge, working at random. After each merge, the oracle judges every field.
struct Simulation {
  enum Scenario: Equatable {
    /// A new store, whose descriptions are single values.
    case plain
    /// A store of an earlier format, which each user's first write upgrades. Its descriptions are checklists.
    case planning(format: Int)
    /// As `plain`, under another workflow.
    case foreign(ChangeOfWorkflow)

    var hasChecklists: Bool { if case .planning = self { true } else { false } }
  }

  struct Outcome: Sendable {
    var failure: String?
    var stepsTaken = 0
    var log: [String] = []
    /// How often each thing of interest happened.
    var tally: [String: Int] = [:]
    /// The commit that everyone ended on.
    var lastCommit = ""
  }

  struct User {
    let name: String
    let clone: Clone
    let skew: Int
    var isOffline = false
    /// Whether its git runs Transit to merge a file, as that of a fresh clone does not.
    var hasDriver = true
    var main: Oracle.Writes = []
    /// The branch that is checked out, if it is not main.
    var feature: Feature?
    var request: PullRequest?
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
  }

  struct PullRequest {
    let branch: String
    let writes: Oracle.Writes
  }

  /// A commit of one edit, which anyone can cherry-pick.
  struct Edit {
    let commit: String
    let author: Int
    let task: String
    /// What its branch held before it, and with it.
    let before: Oracle.Writes
    let after: Oracle.Writes
  }

  static let checklist = "- [ ] one\n- [ ] two\n- [ ] three"

  let scenario: Scenario
  let sandbox: Sandbox
  private let forgeClone: Clone
  var users: [User]
  var remote: Oracle.Writes = []
  var edits: [Edit] = []
  var oracle = Oracle()
  var outcome = Outcome()
  var time = 0
  var milestones: [String] = []
  /// With the time, it picks the field that planning edits favour.
  var focusSeed = 0
  /// The seed of the step that is being taken.
  private var seed = 0
  private var numbers = NumberLedger()

  static func run(_ script: [Step], in scenario: Scenario) -> Outcome {
    var simulation: Simulation
    do { simulation = try Simulation(scenario) } catch { return Outcome(failure: "\(error)") }
    simulation.focusSeed = script.first?.seed ?? 0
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
    sandbox = try Sandbox.forSimulation(setting: Self.variables(at: -10_000, seed: 0))
    let first =
      switch scenario {
      case .plain, .foreign: try sandbox.published()
      case .planning(let format): try sandbox.published(inFormat: format) { try Self.fill($0, inFormat: format) }
      }
    if scenario == .foreign(.atStart) {
      try first.adoptForeignWorkflow()
      try first.sh("git push -q")
    }
    let clones = [first, try sandbox.clone("b"), try sandbox.clone("c")]
    forgeClone = try sandbox.clone("forge")
    users = zip(clones, [0, -3603, 906]).map { User(name: $0.path.lastPathName, clone: $0, skew: $1) }
    for user in users {
      try user.clone.sh("transit init && echo loose > loose && echo loose >> code.txt")
    }
    milestones = try first.json("milestone list").array?.compactMap { $0["milestoneId"].string } ?? []
    for id in try TaskFile.all(in: first).keys.sorted() { noteNewTask(id, on: 0) }
    remote = users[0].main
    for index in users.indices { users[index].main = remote }
  }

  /// What makes git's commits, and Transit's ids and stamps, the same in every run.
  private static func variables(at seconds: Int, seed: Int) -> [String: String] {
    let now = Timestamp(seconds: 1_893_456_000).adding(seconds: seconds)
    let date = "\(now.seconds) +0000"
    return ["HARNESS_NOW": "\(now)", "HARNESS_SEED": "\(seed)", "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date]
  }

  private mutating func take(_ step: Step) throws {
    var random = Seeded(step.seed)
    let index = step.user
    seed = step.seed
    time += 10
    switch step.kind {
    case .add: try add(by: index)
    case .edit: try edit(by: index, changingBack: false, &random)
    case .editAndChangeBack: try edit(by: index, changingBack: true, &random)
    case .plan: try plan(by: index, changingBack: false, &random)
    case .planAndChangeBack: try plan(by: index, changingBack: true, &random)
    case .comment: try comment(by: index, &random)
    case .changeWorkflow:
      note(index, "change the workflow")
      if try clone(index).word(for: "done") == "done" { try clone(index).adoptForeignWorkflow() }
    case .toggleOffline: users[index].isOffline = random.below(3) == 0
    case .branchOrLand: try branchOrLand(by: index, &random)
    case .commitCode: try commitCode(by: index)
    case .amend: try amend(by: index, &random)
    case .reset: try reset(by: index)
    case .cherryPick: try cherryPick(by: index, &random)
    case .toggleDriver: users[index].hasDriver = random.below(2) == 0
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

  func clone(_ index: Int) -> Clone {
    users[index].clone.setting(Self.variables(at: time + users[index].skew, seed: seed + time))
  }

  /// The forge's clone, which has no merge driver.
  var forge: Clone { forgeClone.setting(Self.variables(at: time, seed: seed)) }

  func store(_ index: Int) throws -> TaskStore {
    try users[index].isOffline ? clone(index).offline : clone(index).store
  }

  func tasks(in clone: Clone) throws -> [String: TaskFile] {
    try TaskFile.all(in: clone, byLine: scenario.hasChecklists)
  }

  mutating func note(_ index: Int, _ action: String) { outcome.log.append("\(time) \(users[index].name): \(action)") }
  mutating func count(_ event: String, by amount: Int = 1) { outcome.tally[event, default: 0] += amount }

  func require(_ condition: Bool, _ what: @autoclosure () -> String) throws {
    guard condition else { throw Failure(description: what()) }
  }

  /// Has the oracle judge a working tree, and returns its tasks.
  @discardableResult
  mutating func verify(_ clone: Clone, holds writes: Oracle.Writes) throws -> [String: TaskFile] {
    let tasks = try tasks(in: clone)
    let faults = oracle.faults(in: tasks, on: writes)
    try require(faults.isEmpty, "In \(clone.path.lastPathName), " + faults.sorted().joined(separator: "; "))
    for (id, task) in tasks { try numbers.note(task.number, of: id) }
    return tasks
  }

  private mutating func add(by index: Int) throws {
    let details = TaskEdit { $0.description = !scenario.hasChecklists ? nil : Self.checklist }
    let id = try store(index).addTask("one", details: details).id.description
    note(index, "add \(id.prefix(8))")
    noteNewTask(id, on: index)
  }

  private mutating func noteNewTask(_ id: String, on index: Int) {
    for field in simulatedFields.map(\.field) + TaskFile.planningFields {
      oracle.record(TaskFile.start[field], in: Oracle.Cell(task: id, field: field), at: nil, on: &users[index].writes)
    }
    guard scenario.hasChecklists else { return }
    oracle.record(lines: Self.checklist.lines, over: [], of: id, settles: true, on: &users[index].writes)
  }

  private var simulatedFields: [(field: String, values: [String?])] {
    TaskFile.choices.filter { !scenario.hasChecklists || $0.field != "description" }
  }

  private mutating func comment(by index: Int, _ random: inout Seeded) throws {
    guard let task = try pickTask(of: index, &random)?.id else { return }
    let comment = try store(index).comment(on: task, "at \(time)")
    note(index, "comment on \(task.short)")
    record(comment.text, in: Oracle.Cell(task: comment.id.description, field: "name"), by: index)
  }

  private mutating func edit(by index: Int, changingBack: Bool, _ random: inout Seeded) throws {
    guard let (id, task) = try pickTask(of: index, &random) else { return try add(by: index) }
    let (field, values) = random.pick(simulatedFields)
    let old = task.values[field]
    for value in [random.pick(values.filter { $0 != old })] + (changingBack ? [old] : []) {
      let before = users[index].writes
      time += 10
      try store(index).edit(id, TaskFile.edit(setting: field, to: value.map(users[index].clone.word(for:))))
      note(index, "\(id.short) \(field) = \(value ?? "empty")")
      record(value, in: Oracle.Cell(task: id.description, field: field), by: index)
      noteEdit(of: id, over: before, by: index)
    }
    try verify(users[index].clone, holds: users[index].writes)
  }

  /// Remembers the commit that an edit has just made.
  mutating func noteEdit(of task: RecordID, over before: Oracle.Writes, by index: Int) {
    let user = users[index]
    let commit = user.clone.tip(of: user.feature?.name ?? "main")
    edits.append(Edit(commit: commit, author: index, task: task.description, before: before, after: user.writes))
    if user.feature == nil { users[index].lastEdit = (commit, before) }
  }

  /// Mostly one of the first two tasks, so that edits collide.
  func pickTask(of index: Int, _ random: inout Seeded) throws -> (id: RecordID, file: TaskFile)? {
    let tasks = try tasks(in: users[index].clone).inOrder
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
    time += 10
    try add(by: 0)
    for index in users.indices {
      users[index].isOffline = false
      if users[index].feature != nil { try branchOrLand(by: index, &random) }
    }
    for _ in 0..<3 {
      for index in users.indices {
        time += 10
        try sync(by: index, &random)
        try clone(index).sh("if transit check 2>&1 | grep -q 'occurs twice'; then transit doctor --fix; fi")
        try clone(index).sh("git push -q origin main")
        try notePush(by: index)
      }
    }
    for user in users {
      try require(user.clone.tip(of: "main") == sandbox.remote.tip(of: "main"), "\(user.name) has not converged")
      try user.clone.sh("transit check")
      try require(try user.clone.format == StoreFormat.version, "\(user.name) has lost the upgrade")
      let status = try user.clone.sh("git status --porcelain")
      try require(status == "M code.txt\n?? loose", "\(user.name)'s uncommitted work is now: \(status)")
    }
    let tasks = try verify(users[0].clone, holds: remote).values.filter { $0.values["status"] != nil }
    try require(tasks.allSatisfy { $0.number != nil }, "a task has no number")
    outcome.lastCommit = sandbox.remote.tip(of: "main")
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
  static func forSimulation(setting variables: [String: String] = [:]) throws -> Sandbox {
    let sandbox = try Sandbox(setting: variables)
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
