import TransitKit

@testable import TransitTestSupport

/// Three clones, one with a second worktree, that use a shared board through the command line.
///
/// Background processes merge at moments that the test does not choose, so it cannot know what a clone has received.
/// Instead each edit signs its task with a metadata key of its own. The signatures in a task then tell the oracle which
/// writes it holds, and those in the answer to an edit tell which that edit had seen.
struct BoardSimulation {
  enum Kind: CaseIterable {
    case add, edit, racingEdit, comment, read, sync, toggleOffline
    case commitCode, switchBranch, rebase
    case kill, deleteBoard, rewindBoard

    var weight: Int {
      switch self {
      case .edit, .racingEdit: 20
      case .sync, .read: 8
      case .add, .comment, .toggleOffline, .kill: 5
      case .commitCode, .switchBranch, .rebase: 3
      case .rewindBoard: 2
      case .deleteBoard: 1
      }
    }
  }

  /// A clone, which has one copy of the board for all of its worktrees.
  struct Site {
    let worktrees: [Clone]
    let skew: Int
    var isOffline = false
    /// The writes that its board is known to hold.
    var writes: Oracle.Writes = []
    /// Its branches, and each worktree's HEAD, index and files, as its user left them.
    var code = ""

    var name: String { worktrees[0].path.lastPathName }
  }

  /// Where a step is taken.
  struct Place {
    let site: Int
    let worktree: Int
  }

  let sandbox: Sandbox
  var sites: [Site]
  var outcome = Simulation.Outcome()
  var time = 0
  /// The tip of the remote's main, as users left it.
  var remoteCode: String
  private var oracle = Oracle()
  private var numbers = NumberLedger()
  /// The tasks in the order that they were added.
  private var tasks: [String] = []
  /// The writes that made each task and comment.
  private var origins: [String: Oracle.Writes] = [:]
  /// The write of each edit, by its signature.
  private var edits: [Int: Int] = [:]

  static func run(seed: Int, length: Int, change: ChangeOfWorkflow) -> Simulation.Outcome {
    var simulation: BoardSimulation
    do { simulation = try BoardSimulation(change) } catch { return Simulation.Outcome(failure: "\(error)") }
    var random = Seeded(seed)
    let kinds = Kind.allCases.flatMap { Array(repeating: $0, count: $0.weight) }
    let places = simulation.sites.enumerated().flatMap { index, site in
      site.worktrees.indices.map { Place(site: index, worktree: $0) }
    }
    do {
      for step in 0..<length {
        if change.isDue(atStep: step, of: length) {
          try simulation.clone(at: random.pick(places)).adoptForeignWorkflow()
        }
        var choices = Seeded(random.below(1 << 40))
        try simulation.take(random.pick(kinds), at: random.pick(places), &choices)
      }
      try simulation.converge()
    } catch {
      simulation.outcome.failure = "\(error)"
      for site in simulation.sites { try? site.worktrees[0].settle() }
      simulation.sandbox.keepIfAsked(with: simulation.outcome)
    }
    return simulation.outcome
  }

  private init(_ change: ChangeOfWorkflow) throws {
    sandbox = try Sandbox.forSimulation()
    let first = try sandbox.sharedBoard()
    if change == .atStart {
      try first.quiet.adoptForeignWorkflow()
      try first.store.sync()
    }
    try sandbox.remote.sh("git config receive.denyNonFastForwards true && git config --global transit.refresh 0")
    sites = [
      Site(worktrees: [first, try first.worktree("second")], skew: 0),
      Site(worktrees: [try sandbox.clone("b")], skew: -3603),
      Site(worktrees: [try sandbox.clone("c")], skew: 906),
    ]
    remoteCode = sandbox.remote.tip(of: "main")
    for task in try first.tasks { noteNewTask(task.id.description, named: task.name) }
    for index in sites.indices {
      for worktree in sites[index].worktrees {
        try worktree.sh("echo x > staged && git add staged && echo x > loose && echo x >> code.txt")
      }
      sites[index].code = try code(of: index)
      try sites[index].worktrees[0].sh("transit list")
      try inspect(index)
    }
  }

  private mutating func take(_ kind: Kind, at place: Place, _ random: inout Seeded) throws {
    time += 10
    outcome.stepsTaken += 1
    switch kind {
    case .add: try add(at: place)
    case .edit: try edit(at: place, &random)
    case .racingEdit: try writeNewValue(at: place, &random)
    case .comment: try comment(at: place, &random)
    case .read: try transit("list", at: place)
    case .toggleOffline: sites[place.site].isOffline = random.below(2) == 0
    case .commitCode: try commitCode(at: place)
    case .switchBranch: try switchBranch(at: place, &random)
    case .deleteBoard: try damageRemote("-d refs/heads/transit-tasks", as: "deletions")
    case .rewindBoard:
      try damageRemote("refs/heads/transit-tasks transit-tasks~\(1 + random.below(4))", as: "rewinds")
    case _ where sites[place.site].isOffline: break
    case .sync: try sync(at: place)
    case .rebase: try rebase(at: place, &random)
    case .kill: try killBackgroundProcess(at: place, &random)
    }
  }

  func clone(at place: Place) -> Clone { sites[place.site].worktrees[place.worktree].at(time + sites[place.site].skew) }

  mutating func note(_ action: String, at place: Place) {
    outcome.log.append("\(time) \(clone(at: place).path.lastPathName): \(action)")
  }

  mutating func count(_ event: String, by amount: Int = 1) { outcome.tally[event, default: 0] += amount }

  func require(_ condition: Bool, _ what: @autoclosure () -> String) throws {
    guard condition else { throw Failure(description: what()) }
  }

  /// Runs a command that must succeed, and returns its answer.
  @discardableResult
  private mutating func transit(_ arguments: String, at place: Place, inBackground: Bool = true) throws -> JSON {
    let command = "transit \(arguments)\(sites[place.site].isOffline ? " --offline" : "")"
    note(command, at: place)
    let clone = inBackground ? clone(at: place) : clone(at: place).quiet
    return try JSON(parsing: clone.sh(command + " --json").bytes)
  }

  private mutating func add(at place: Place) throws {
    let answer = try transit("add one", at: place)
    let id = answer["taskId"].string ?? ""
    noteNewTask(id, named: "one")
    try numbers.note(answer["displayId"].integer, of: id)
    sites[place.site].writes.formUnion(origins[id] ?? [])
    count("adds")
  }

  private mutating func noteNewTask(_ id: String, named name: String) {
    tasks.append(id)
    for (field, _) in TaskFile.choices {
      let value = field == "name" ? name : TaskFile.start[field]
      oracle.record(value, in: Oracle.Cell(task: id, field: field), at: nil, on: &origins[id, default: []])
    }
  }

  private mutating func comment(at place: Place, _ random: inout Seeded) throws {
    let text = "at \(time)"
    let answer = try transit("comment \(pickTask(at: place, &random)) \(text.shellWord)", at: place)
    let id = answer["comments"].array?.first { $0["text"].string == text }?["commentId"].string ?? ""
    oracle.record(text, in: Oracle.Cell(task: id, field: "name"), at: time, on: &origins[id, default: []])
    sites[place.site].writes.formUnion(origins[id] ?? [])
    count("comments")
  }

  /// Writes one of the values that recur. To be sure that it is a change, it waits for the clone's background process.
  private mutating func edit(at place: Place, _ random: inout Seeded) throws {
    let files = try inspect(place.site)
    let task = pickTask(at: place, &random)
    let (field, values) = random.pick(TaskFile.choices)
    let value = random.pick(values.filter { $0 != files[task]?.values[field] })
    try write(value, in: Oracle.Cell(task: task, field: field), at: place)
  }

  /// Writes a value that is a change whatever a background process does meanwhile.
  private mutating func writeNewValue(at place: Place, inBackground: Bool = true, _ random: inout Seeded) throws {
    let field = random.pick(["name", "description", "assignee", "metadata.k"])
    let cell = Oracle.Cell(task: pickTask(at: place, &random), field: field)
    try write("v\(time)", in: cell, at: place, inBackground: inBackground)
  }

  private mutating func write(_ value: String?, in cell: Oracle.Cell, at place: Place, inBackground: Bool = true) throws
  {
    let options = TaskFile.options(setting: cell.field, to: try value.map(sites[place.site].worktrees[0].word(for:)))
    let answer = try transit("edit \(cell.task) \(options) --meta at.\(time)=x", at: place, inBackground: inBackground)
    var held = writes(in: cell.task, signed: TaskFile.signatures(in: answer))
    let seen = held
    oracle.record(value, in: cell, at: time + sites[place.site].skew, on: &held)
    edits[time] = held.subtracting(seen).first
    sites[place.site].writes.formUnion(held)
    count("edits")
    count("conflicts", by: oracle.conflictCount(merging: held, allWrites.subtracting(held).union(seen)))
  }

  /// Mostly one of the first two tasks, so that edits collide.
  private func pickTask(at place: Place, _ random: inout Seeded) -> String {
    let known = tasks.filter { origins[$0]?.isSubset(of: sites[place.site].writes) == true }
    let (isAny, position) = (random.below(4) == 0, random.below(1 << 20))
    return known[position % (isAny ? known.count : 2)]
  }

  private mutating func sync(at place: Place) throws {
    try transit("sync --restore", at: place)
    try inspect(place.site)
    count("syncs")
  }

  /// Has a read start the process that publishes an edit, and has that send itself SIGKILL at one of its steps.
  /// A process with fewer steps to take ends as usual.
  private mutating func killBackgroundProcess(at place: Place, _ random: inout Seeded) throws {
    try inspect(place.site)
    try writeNewValue(at: place, inBackground: false, &random)
    // A push alone takes four steps, and a merge before it takes more.
    let steps = random.pick([4, 12])
    let fault = "kill \(1 + random.below(steps))"
    note("list, with the fault \(fault) in the background", at: place)
    try clone(at: place).setting(["HARNESS_FAULT": fault]).sh("transit list")
    try clone(at: place).settle()
    count("background processes set to be killed")
  }

  /// Moves the remote's branch, unless it is gone, too short or being pushed to.
  private mutating func damageRemote(_ arguments: String, as event: String) throws {
    guard try sandbox.remote.attempt("git rev-parse transit-tasks && git update-ref \(arguments)").succeeded else {
      return
    }
    outcome.log.append("\(time) remote: git update-ref \(arguments)")
    count(event)
  }

  private var allWrites: Oracle.Writes { origins.values.reduce(Oracle.Writes(edits.values)) { $0.union($1) } }

  private func writes(in record: String, signed signatures: [Int]) -> Oracle.Writes {
    origins[record, default: []].union(signatures.compactMap { edits[$0] })
  }

  /// Waits for a clone's background process, has the oracle judge its board, and returns the tasks.
  @discardableResult
  private mutating func inspect(_ index: Int) throws -> [String: TaskFile] {
    let site = sites[index]
    try site.worktrees[0].settle()
    // A command first finishes whatever a killed process left half done.
    try site.worktrees[0].sh("transit list --offline")
    let files = try TaskFile.all(under: site.worktrees[0].path + "/.git/transit/shared/files")
    let held = files.reduce(into: Oracle.Writes()) { $0.formUnion(writes(in: $1.key, signed: $1.value.signatures)) }
    try require(held.isSuperset(of: site.writes), "\(site.name) has lost a write that it had")
    let faults = oracle.faults(in: files, on: held)
    try require(faults.isEmpty, "In \(site.name), " + faults.sorted().joined(separator: "; "))
    for (id, task) in files { try numbers.note(task.number, of: id) }
    sites[index].writes = held
    return files
  }

  /// Syncs everyone, and checks that all agree and have everything.
  private mutating func converge() throws {
    for index in sites.indices {
      sites[index].isOffline = false
      try inspect(index)
    }
    for index in Array(sites.indices) + sites.indices {
      time += 10
      try transit("sync --restore", at: Place(site: index, worktree: 0), inBackground: false)
    }
    for index in sites.indices {
      let files = try inspect(index)
      let (name, clone) = (sites[index].name, sites[index].worktrees[0].quiet)
      try require(try clone.sh("git rev-parse refs/transit/tasks") == clone.remoteBoard, "\(name) has not converged")
      try require(sites[index].writes == allWrites, "\(name) lacks a write that was acknowledged")
      try require(files.inOrder.allSatisfy { $0.value.number != nil }, "a task has no number in \(name)")
      try require(try clone.store.status().uncommitted.isEmpty, "the files of \(name) are not its commit's")
      try clone.sh("transit check")
      try verifyCode(of: index)
    }
    try require(try sandbox.remote.sh("git rev-list --merges transit-tasks").isEmpty, "the history is not linear")
    let unmarked = try sandbox.remote.sh("git log --oneline -F --grep '[skip ci]' --invert-grep transit-tasks")
    try require(unmarked.isEmpty, "a commit does not skip CI: \(unmarked)")
  }
}
