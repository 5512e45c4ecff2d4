import Testing
import TransitKit
import TransitSystem

@Suite struct SimulationTests {
  @Test func clonesConvergeAndLoseNothing() throws {
    let (first, operations) = (knob("SOAK_SEED", 1), knob("SOAK_OPERATIONS", 200))
    for seed in first..<first + (operations + 199) / 200 {
      do {
        var simulation = try Simulation(seed: seed)
        for _ in 0..<200 { try simulation.step() }
        try simulation.settleAndCheck()
      } catch {
        Issue.record("Seed \(seed) failed; repeat it with SOAK_SEED=\(seed). \(error)")
      }
    }
    print("simulation: \(operations) operations from seed \(first)")
  }
}

/// Three clones with skewed clocks, working at random.
private struct Simulation {
  let sandbox: Sandbox
  let clones: [Clone]
  var random: Seeded
  var time = 0
  var isOffline = [false, false, false]
  var branches: [String?] = [nil, nil, nil]
  /// What was acknowledged: each task, its number once it had one, and each comment and uncontested edit.
  var numbers: [RecordID: Int?] = [:]
  var comments: [(RecordID, String)] = []
  var keys: [(RecordID, String)] = []

  init(seed: Int) throws {
    sandbox = try Sandbox()
    random = Seeded(seed)
    clones = [try sandbox.published(), try sandbox.clone("b"), try sandbox.clone("c")]
    for clone in clones {
      try clone.sh("transit init && echo staged > staged && echo loose >> code.txt && git config rebase.autoStash true")
    }
  }

  mutating func step() throws {
    time += 1
    let index = random.below(3)
    let clone = clones[index].at(time * 10 + [0, -3600, 900][index])
    var store = try isOffline[index] ? clone.offline : clone.store
    let bits = [random.next(), random.next()]
    let draws = Clone.Notices()
    store.options.random = {
      draws.all.withLock {
        $0.append("")
        return bits[$0.count % 2]
      }
    }
    let tasks = try clone.tasks
    let (task, word) = (tasks.isEmpty ? nil : random.pick(tasks).id, "w\(time)")
    switch (random.below(20), task) {
    case (0..<3, _), (_, nil): try note([store.addTask(word).summary])
    case (3..<6, let task?):
      try store.edit(task, TaskEdit { $0.metadata[word] = "x" })
      keys.append((task, word))
    case (6..<8, let task?): comments.append((task, try store.comment(on: task, word).text))
    case (8..<10, let task?): try store.move(task, to: random.pick(TaskStatus.allCases))
    case (10..<12, let task?):
      try store.edit(task, random.pick([TaskEdit { $0.name = word }, TaskEdit { $0.description = word + "\nsame" }]))
    case (12, _): isOffline[index] = random.below(3) == 0
    case (13..<15, _) where branches[index] == nil:
      branches[index] = word
      try clone.sh("git switch -qc \(word)")
    case (13..<15, _): try land(index)
    case (15..<17, _) where !isOffline[index]:
      try git(random.pick(["git pull -q --no-rebase origin main", "git pull -q --rebase origin main"]), in: clone)
    case _ where !isOffline[index] && branches[index] == nil: try store.sync()
    default: break
    }
    try note(clone.tasks)
  }

  mutating func land(_ index: Int) throws {
    guard let branch = branches[index].take() else { return }
    let ways = [
      "git switch -q main && git merge -q --no-edit \(branch)",
      "git switch -q main && git merge -q --squash \(branch) && transit commit",
      "git rebase -q main && git switch -q main && git merge -q \(branch)",
    ]
    let way = random.pick(ways)
    if try !clones[index].attempt(way).succeeded {
      try git(way, in: clones[index], hasFailed: true)
      try clones[index].sh("git switch -q main")
      try git("git merge -q --no-edit \(branch)", in: clones[index])
    }
  }

  /// Runs plain git, and settles any conflict as a user would.
  func git(_ script: String, in clone: Clone, hasFailed: Bool = false) throws {
    guard try hasFailed || !clone.attempt(script).succeeded else { return }
    try clone.sh(
      """
      transit resolve || exit
      for try in $(seq 50); do [ -d .git/rebase-merge ] || break; git stash -q -- code.txt; git rebase --continue || transit resolve || exit; done
      if [ -e .git/MERGE_HEAD ]; then git commit -q --no-edit; else transit commit; fi
      """)
  }

  mutating func note(_ tasks: [TaskSummary]) throws {
    for task in tasks {
      let known = numbers[task.id] ?? nil
      guard known == nil || task.number == nil || known == task.number else {
        throw Failure(description: "\(task.id) changed its number")
      }
      numbers[task.id] = .some(known ?? task.number)
    }
  }

  mutating func settleAndCheck() throws {
    for index in clones.indices { try land(index) }
    for clone in clones + clones { try clone.store.sync() }
    let (store, tasks) = (try clones[0].store, try clones[0].tasks)
    try note(tasks)
    let checks = [
      "converged": try Set(clones.map { try $0.sh("transit check >/dev/null && git rev-parse HEAD") }).count == 1,
      "every task is there": Set(tasks.map(\.id)) == Set(numbers.keys),
      "numbers are unique": Set(tasks.compactMap(\.number)).count == tasks.count,
      "every comment is there": try comments.allSatisfy { try store.comments(on: $0).map(\.text).contains($1) },
      "every edit is there": try keys.allSatisfy { try store.task($0).metadata[$1] == "x" },
      "no code moved": try sandbox.remote.sh("git log --full-history -m --format=%s main -- . ':!.transit'") == "code",
      "uncommitted work is there": try clones.allSatisfy {
        try $0.sh("git status --porcelain") == "M code.txt\n?? staged"
      },
    ]
    guard checks.values.allSatisfy({ $0 }) else {
      throw Failure(description: "Not true: \(checks.filter { !$0.value }.keys)")
    }
  }
}
