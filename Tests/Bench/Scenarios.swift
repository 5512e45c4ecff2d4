import TransitKit
import TransitSystem
import TransitTerminal

extension Fixture {
  func startUp() throws {
    let times = try race(rounds: 101, "git --version", "transit --version", "transit list", "transit show 6")
    report("`--version`", times[1], atMost: 4, times: "`git --version`", times[0])
    report("`list`", times[2], atMost: 1.3, times: "`--version`", times[1])
    report("`show`", times[3], atMost: 1.3, times: "`--version`", times[1])
  }

  func reads(beside small: Fixture) throws {
    let commands = ["list", "board --print", "search needle"]
    let times = try race("git status", "transit " + commands[0], "transit " + commands[1], "transit " + commands[2])
    let theirs = try race(rounds: 3, "task list", "task /needle/ all", "task 2 info")
    for (index, command) in commands.enumerated() {
      report("`\(command)`", times[index + 1], atMost: index == 0 ? 0.8 : 1.2, times: "`git status`", times[0])
      report("`\(command)`", times[index + 1], atMost: 1 / 3, times: "Taskwarrior", theirs[index / 2])
    }
    let shows = try race(rounds: 41, [{ _ in try time("transit show 6") }, { _ in try small.time("transit show 6") }])
    report("`show`", shows[0], atMost: 1 / 3, times: "Taskwarrior", theirs[2])
    if count > 10_000 { report("`show`", shows[0], atMost: 2, times: "itself at 100 tasks", shows[1]) }
    let cold = try race(rounds: 3, [{ _ in try time("transit list", after: "rm .git/transit/tasks-*.sqlite") }])
    report("First `list`, no cache", cold[0], atMost: 15, times: "`git status`", times[0])
    report(
      "Peak memory of `list`", try peakMemory("transit list"), atMost: 1, times: "limit", count > 10_000 ? 250 : 60,
      unit: "MB")
  }

  func planning() throws {
    let shows = try race(rounds: 41, "transit show 6", "transit show 1")
    report("`show` with 50 subtasks", shows[1], atMost: 2, times: "a plain `show`", shows[0])
    let lists = try race("git status", "transit list", "transit list --tree")
    report("`list`", lists[1], atMost: 1.2, times: "`git status`", lists[0])
    let queries = try race("transit list", "transit list -status:idea type:bug,feature no:assignee")
    report("`list` with a field query", queries[1], atMost: 1.1, times: "`list`", queries[0])
    report("`list --tree`", lists[2], atMost: 1.5, times: "`list`", lists[1])
  }

  func writes() throws {
    let times = try race([
      { try time("git commit -qm x -- code.txt", after: "echo x\($0) > code.txt") },
      { try time("transit move 6 \($0 % 2 == 0 ? "spec" : "idea")") },
      { try time("transit add task\($0)") },
    ])
    report("`move`", times[1], atMost: 0.75, times: "`git commit -- file`", times[0])
    if Files.exists(folder + "/tw") {
      report(
        "`move`", times[1], atMost: 1, times: "Taskwarrior",
        try race(rounds: 3, [{ try time("task 2 modify +tag\($0)") }])[0])
    }
    report("`add`, no remote", times[2], atMost: 0.75, times: "`git commit -- file`", times[0])
  }

  func batches() throws {
    let store = try store
    let times = try race(
      rounds: 3,
      [1, 1000].map { size in
        { round in
          // Neither pays for the cache and the index to catch up with the other.
          try sh("sync && sleep 1 && git status && transit list")
          return try milliseconds {
            try store.write {
              for task in tasks.prefix(size) { try $0.edit(task.id, TaskEdit { $0.name = "\(size) \(round)" }) }
            }
          }
        }
      })
    report("1,000 changes in one transaction", times[1], atMost: 10, times: "one change", times[0])
  }

  func syncs() throws {
    try sh(
      "git gc -q && git clone -q --bare . ../remote.git && git remote add origin ../remote.git && git fetch -q && git push -qu origin main"
    )
    try sh("git config --global core.fsync none && transit sync && git clone -q ../remote.git ../other")
    func diverge(_ mark: String) -> String {
      "cd ../other && transit sync && for n in $(seq 10); do transit edit $n --meta k=\(mark); transit -C ../store edit 5$n --meta k=\(mark); done && transit sync"
    }
    let times = try race(
      rounds: 3,
      [
        { try time("git pull -q --rebase", after: diverge("g\($0)")) + time("git push -q") },
        { try time("transit sync", after: diverge("t\($0)")) },
      ])
    report("`sync`, 10 changes each way", times[1], atMost: 1.1, times: "`git pull --rebase` + `git push`", times[0])
  }

  /// Adds 20,000 commits, of which one in ten is code that mentions a task.
  func addHistory() throws {
    try addCommits(
      (0..<20_000).lazy.map {
        $0 % 10 == 0
          ? ("main", "Work on T-\($0 / 10)", [("code.txt", "\($0)".bytes)])
          : ("main", "edit T-\($0 % count + 1)", [edited($0, "\($0)")])
      })
  }

  func history() throws {
    try addHistory()
    try addCommits(
      (0..<10).map { ("review", "edit", [edited($0 * 5, "review")]) }
        + (0..<199).map { ("agent\($0)", "edit", [edited($0 * 5 + 100, "agent")]) })
    let first = try time("transit log 42")
    let times = try race(
      rounds: 5, "git diff main...review", "transit diff main...review", "git log -- " + StorePath.of(tasks[41]),
      "transit log 42", "transit list", "transit list --branches")
    report("`diff`, a 10-task branch", times[1], atMost: 3, times: "`git diff`", times[0])
    report("`log T-42`", times[3], atMost: 1.5, times: "`git log -- file`", times[2])
    report("`log T-42`, first time in a clone", first, atMost: 1.5, times: "`git log -- file`", times[2])
    report("`list --branches`, 200 branches", times[5], atMost: 3, times: "`list`", times[4])
  }

  func keyPresses() throws {
    var state = BoardState(try store.load(Needs()), width: 200, height: 50, palette: .trueColor, version: "")
    var drawn = state.frame().lines
    let times = String(repeating: "jjjljjh><", count: 40).map { letter in
      milliseconds {
        _ = state.handle(.input(.key(.character(letter))))
        let lines = state.frame().lines
        _ = Screen.update(from: drawn, to: lines, cursor: nil, width: 200, palette: .trueColor)
        drawn = lines
      }
    }
    report("Key press to output, slowest of 360", times.max() ?? 0, atMost: 1, times: "one frame", 16)
  }

  func largeCodeBase() throws {
    let files = (0..<100_000).map { ("src/\($0 % 1000)/\($0).txt", "\($0)".bytes) }
    try addCommits((0..<50_000).lazy.map { ("main", "change \($0)", $0 == 0 ? files : [("code.txt", "\($0)".bytes)]) })
    let times = try race("git status", "transit list", "transit show 6")
    report("`list`", times[1], atMost: 1.2, times: "`git status`", times[0])
    report("`show`", times[2], atMost: 1.2, times: "`git status`", times[0])
    try writes()
  }

  /// Imports the tasks from a beads file, and returns the time.
  func importing() throws -> Double {
    let lines = tasks.flatMap { task in
      let issue: JSON = [
        "id": "b-\(task.number ?? 0)", "title": .string(task.name), "description": JSON(task.description),
        "priority": 2,
        "status": task.status.isTerminal ? "closed" : "open", "issue_type": .string(task.type.rawValue),
        "created_at": JSON(task.creationDate),
      ]
      return issue.line()
    }
    try Files.write(lines, to: folder + "/issues.jsonl")
    try sh("git config core.fsync none")
    var memory = 0.0
    let ours = try milliseconds { memory = try peakMemory("transit import ../issues.jsonl") }
    try sh("git init -q ../plain && cp -r .transit ../plain && sync")
    let theirs = try time("git -C ../plain add .") + time("git -C ../plain commit -qm tasks")
    report("`import`, \(count) tasks", ours, atMost: 1.5, times: "`git add` + `git commit`", theirs)
    report("Its peak memory", memory, atMost: 1, times: "limit", 1000, unit: "MB")
    return ours
  }

  /// Makes 5,000 changes with git's usual housekeeping on, and watches the loose objects.
  func housekeeping() throws {
    try sh("git config gc.auto 6700")
    let store = try store
    var most = 0.0
    var slowest = 0.0
    for round in 0..<5000 {
      slowest = max(
        slowest, try milliseconds { try store.edit(.task(round % count + 1), TaskEdit { $0.name = "\(round)" }) })
      if round % 100 == 99 { most = max(most, Double(try sh("git count-objects | cut -d' ' -f1")) ?? .infinity) }
    }
    report("Most loose objects", most, atMost: 2, times: "git's `gc.auto`", 6700, unit: "objects")
    report("Slowest change", slowest, atMost: 1, times: "a stall", 500)
  }

  private func edited(_ index: Int, _ mark: String) -> (String, [UInt8]) {
    var task = tasks[index % count]
    task.metadata["k"] = mark
    return (StorePath.of(task), task.file)
  }

  private func peakMemory(_ command: String) throws -> Double {
    (Double(try sh("/usr/bin/time -f %M \(command) 2>&1 >/dev/null")) ?? .infinity) / 1000
  }
}
