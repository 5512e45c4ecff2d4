import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct FaultTests {
  /// Runs a command with a fault at its first step, then its second, and so on until it has no more steps.
  private func atEveryStep(
    _ fault: String, in clone: Clone, command: (Int) throws -> String, verify: (Int, _ succeeded: Bool) throws -> Void
  ) throws -> Set<String> {
    var steps: Set<String> = []
    for step in 1... {
      let result = try clone.attempt("HARNESS_FAULT='\(fault) \(step)' transit \(try command(step))")
      guard let name = result.errorText.lines.compactMap({ $0.removingPrefix("fault at ") }).first else {
        #expect(result.succeeded, "\(result.errorText)")
        break
      }
      steps.insert(name)
      if fault == "fail", !result.succeeded { #expect(result.errorText.contains("Free some disk space")) }
      // Only a kill may leave anything to clear up, and any command does that.
      if fault == "kill" { try clone.sh("transit list") }
      try clone.sh("git diff --cached --quiet -- .transit && git reset -q -- staged")
      #expect(try clone.sh("git status --porcelain") == "?? staged", "\(name)")
      try clone.sh("rm staged")
      try clone.expectSound("\(name)")
      try clone.sh("echo mine > staged && git add staged")
      try verify(step, result.succeeded)
    }
    return steps
  }

  private func prepared(_ sandbox: Sandbox, options: String = "") throws -> Clone {
    let a = try sandbox.published(initOptions: options)
    try a.sh("transit add one && transit add two && transit sync && echo mine > staged && git add staged")
    return a
  }

  @Test(arguments: ["kill", "fail", "interrupt"], ["", "--object-format=sha256"])
  func aMutationIsWhollyThereOrWhollyAbsent(fault: String, options: String) throws {
    let a = try prepared(Sandbox(), options: options)
    var target = TaskStatus.idea
    let steps = try atEveryStep(fault, in: a) { _ in
      target = try a.task(1).status == .spec ? .done : .spec
      return "move 1 2 \(target.rawValue)"
    } verify: { _, succeeded throws in
      #expect(try a.task(1).status == a.task(2).status)
      #expect(try (!succeeded || a.task(1).status == target))
      if fault == "fail", !succeeded { #expect(try a.task(1).status != target) }
    }
    #expect(
      steps.isSuperset(of: [
        "index-locked", "file-written", "ref-locked", "objects-written", "index-swapped", "finished",
      ]))
  }

  @Test(arguments: ["kill", "fail", "interrupt"], [true, false]) func anAllocationNeverRepeatsANumber(
    fault: String, hasRemote: Bool
  ) throws {
    let a = try prepared(Sandbox())
    if !hasRemote { try a.sh("git remote remove origin") }
    let steps = try atEveryStep(fault, in: a) { step in
      "add step\(step)"
    } verify: { step, succeeded in
      let tasks = try a.tasks
      #expect(Set(tasks.compactMap(\.number)).count == tasks.count)
      #expect((!succeeded || tasks.last?.name == "step\(step)"))
    }
    #expect(steps.isSuperset(of: ["grant-written", "numbered", "finished"] + (hasRemote ? ["grant-pushed"] : [])))
  }

  @Test(arguments: ["kill", "fail", "interrupt"]) func aSyncCanAlwaysBeRunAgain(fault: String) throws {
    let sandbox = try Sandbox()
    let a = try prepared(sandbox)
    let b = try sandbox.clone("b")
    let steps = try atEveryStep(fault, in: a) { step in
      try b.store.edit(.task(1), TaskEdit { $0.metadata["theirs\(step)"] = "x" })
      try b.store.sync()
      try a.offline.addTask("step\(step)")
      return "sync"
    } verify: { step, _ in
      try a.store.sync()
      #expect(try a.tasks.map(\.number) == Array(1...step + 2))
      #expect(try a.task(1).metadata.count == step)
    }
    #expect(steps.isSuperset(of: ["fetched", "merge-written", "fast-forwarded", "grant-pushed", "pushed"]))
  }

  @Test(arguments: [StoreMode.branch, .shared]) func killsAtRandomMomentsLoseNothing(mode: StoreMode) throws {
    let sandbox = try Sandbox()
    let a = try mode == .shared ? sandbox.sharedBoard() : prepared(sandbox)
    try a.sh("echo mine > staged && git add staged")
    let b = try sandbox.clone("b")
    var random = Seeded(knob("SOAK_SEED", 1))
    var kills: Int = 0
    var round: Int = 0
    var acknowledged: [String] = []
    // Each command's window follows its running time on this machine, so that kills fall all through it.
    var windows: [Character?: Int] = [:]
    while kills < knob("KILLS", 15) {
      round += 1
      let command = random.pick(["add r\(round)", "edit 1 --meta r\(round)=x", "comment 2 r\(round)", "sync"])
      if command == "sync" { try b.sh("transit edit 2 --meta b\(round)=x && transit sync") }
      let process = try a.process("exec transit " + command).start()
      let window = windows[command.first] ?? 100_000
      usleep(UInt32(random.below(window)))
      kill(process.id, SIGKILL)
      let result = try process.finish()
      if random.below(3) == 0 { _ = try a.attempt("pkill -KILL -f '[_]_refresh -C \(a.path)$'") }
      #expect(result.succeeded || result.status == 137, "\(result.errorText)")
      windows[command.first] = result.succeeded ? window * 8 / 10 : window * 11 / 10
      if !result.succeeded { kills += 1 } else if command != "sync" { acknowledged.append("r\(round)") }
    }
    try a.sh("transit sync && transit check")
    try b.sh("transit sync")
    for clone in [a, b] { try clone.settle() }
    #expect(try a.sh("git status --porcelain; git fsck --no-dangling; find .git -name '*.lock'") == "A  staged")
    let present = try b.tasks.map(\.name) + b.task(1).metadata.keys + b.store.comments(on: .task(2)).map(\.text)
    #expect(Set(acknowledged).isSubset(of: present))
    print("\(mode.rawValue) kills: \(kills) in \(round) commands, \(acknowledged.count) writes acknowledged")
  }

  @Test func aLockThatIsNotOursIsNeverRemoved() throws {
    let a = try prepared(Sandbox())
    let locks = ".git/index.lock .git/refs/heads/main.lock"
    _ = try a.attempt("HARNESS_FAULT='kill 6' transit done 1")
    // The user removes our stale locks, as git tells them to, and git then takes its own.
    try a.sh("rm \(locks) && touch \(locks) && transit list")
    #expect(try a.json("doctor --fix")["findings"].array?.count == 2)
    #expect(try a.json("done 2")["error"] == "REPOSITORY_BUSY")
    try a.sh("rm \(locks) && transit done 2 && transit commit")
  }

  @Test func aFullDiskOrReadOnlyFolderGivesAClearError() throws {
    let a = try prepared(Sandbox())
    let head = try a.head
    let full = try a.attempt("ulimit -f 1; transit edit 1 -d \(String(repeating: "x", count: 5000))")
    #expect(full.status == 1)
    #expect(full.errorText.contains("File too large"))
    // Root can write anywhere, so it runs as someone else.
    let switchUser =
      getuid() == 0
      ? "chown -R nobody .. && cp $(readlink ../bin/transit) ../copy && setpriv --reuid=nobody ../copy" : "transit"
    let readOnly = try a.attempt("chmod -R a-w .transit/tasks && \(switchUser) done 1")
    #expect(readOnly.status == 1, "\(readOnly.errorText)")
    #expect(readOnly.errorText.contains("Permission denied. Check that you may"), "\(readOnly.errorText)")
    try a.sh("chown -R $(id -u) .. && chmod -R u+w .transit")
    #expect(try a.head == head)
    #expect(try a.sh("git status --porcelain; find .git -name '*.lock'") == "A  staged")
  }
}
