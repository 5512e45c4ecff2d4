import TransitKit
import TransitMergeModel

@testable import TransitTestSupport

/// Agents that stall, are killed, come back and lose their clones, at a remote that refuses pushes and loses answers.
///
/// It judges by what commands acknowledged, and shares no code with claims.
struct ClaimSimulation {
  private struct Agent {
    let name: String
    var clone: Clone
    /// The task that it believes it holds.
    var task: Int?
    /// The handovers that it was told of, or tried, and has not synced.
    var unsynced: Set<Int> = []
  }

  private struct Lease {
    let holder: String
    /// Nil where a command that might have ended it gave no answer.
    var until: Int?
  }

  private static let taskCount = 6
  private static let leaseSeconds = 60
  private static let next = "next --claim --resume --lease \(leaseSeconds)s"

  private(set) var events: [String: Int] = [:]
  private let kind: KindOfStore
  private let change: ChangeOfWorkflow
  private let sandbox: Sandbox
  private var random: Seeded
  private var agents: [Agent] = []
  private var time = 0
  private var log: [String] = []
  /// The latest acknowledged claim of each task. A release by someone else leaves one that is nobody's.
  private var leases: [Int: Lease] = [:]
  private var summaries: [Int: String] = [:]
  /// Beside the code, a handover is a commit of its clone, and goes with that.
  private var deletedWork: Set<Int> = []

  init(seed: Int, in kind: KindOfStore, change: ChangeOfWorkflow) throws {
    self.kind = kind
    self.change = change
    random = Seeded(seed)
    sandbox = try Sandbox()
    _ = try sandbox.readyWork(Self.taskCount, in: kind)
    log = ["Seed \(seed), \(kind), \(change)"]
    if change == .atStart { try changeWorkflow() }
    agents = try ["ann", "bob", "cy"].map { Agent(name: $0, clone: try sandbox.clone($0).quiet) }
  }

  mutating func run(steps: Int) throws {
    for step in 0..<steps {
      if change.isDue(atStep: step, of: steps) { try changeWorkflow() }
      time += random.pick([1, 1, 5, 20, 70])
      let index = random.below(agents.count)
      switch random.below(14) {
      case 0: try deleteClone(of: index)
      case 1: try releaseAsSupervisor()
      case 2: try sync(index)
      default: try agents[index].task == nil ? claim(by: index) : work(by: index)
      }
    }
    try drain()
  }

  private mutating func changeWorkflow() throws {
    log.append("\(time) the supervisor changes the workflow")
    let supervisor = try sandbox.folder("a").quiet.at(time)
    try supervisor.adoptForeignWorkflow()
    try supervisor.sh("transit sync")
  }

  private mutating func require(_ holds: Bool, _ fault: @autoclosure () -> String) throws {
    guard holds else { throw Failure(description: (log + [fault()]).joined(separator: "\n")) }
  }

  private mutating func count(_ event: String) { events[event, default: 0] += 1 }

  /// Runs a command with some fault. Its answer is nil if it was killed.
  private mutating func run(_ command: String, by index: Int) throws -> (answer: JSON?, wasHealthy: Bool) {
    let agent = agents[index]
    var clone = agent.clone.at(time)
    let fault = random.below(4) == 0 ? random.pick(RemoteFault.allCases) : nil
    let step = random.below(4) == 0 ? 1 + random.below(8) : nil
    if let step { clone = clone.setting(["HARNESS_FAULT": "kill \(step)"]) }
    let rival =
      fault == nil && random.below(5) == 0 ? agents.indices.first { $0 != index && agents[$0].task == nil } : nil
    if let rival { try stall(clone, for: agents[rival]) }
    let result = try sandbox.withRemote(that: fault) {
      try clone.attempt("transit --json \(command) --as \(agent.name)")
    }
    if let rival { try endStall(of: clone, for: rival) }
    let answer = try? JSON(parsing: result.output)
    let told = answer.map { ($0.array?.first ?? $0) }.map { $0["hint"].string ?? $0["displayId"].compactText }
    log.append(
      "\(time) \(agent.name): \(command) \(fault.map { "[\($0)] " } ?? "")-> \(told ?? result.errorText.trimmed)")
    count(answer == nil ? "kills" : fault.map { "\($0)" } ?? "healthy commands")
    try require(answer != nil || step != nil, "It gave no answer.")
    return (answer, answer != nil && rival == nil && (fault == nil || fault == .losesAnswers))
  }

  /// Has a clone's next push wait, after its fetch, until leases have run out and a rival has claimed.
  private func stall(_ clone: Clone, for rival: Agent) throws {
    let later = rival.clone.at(time + Self.leaseSeconds + 1).variables.map { "\($0)=\($1.shellWord)" }.joined(
      separator: " ")
    try clone.write(
      "../stall",
      """
      test -e \(sandbox.root)/rival || env -i \(later) transit -C \(rival.clone.path) --json \(Self.next) \
        --as \(rival.name) > \(sandbox.root)/rival 2>/dev/null </dev/null
      exec git receive-pack "$@"
      """)
    try clone.sh("git config remote.origin.receivepack 'sh \(sandbox.root)/stall'")
  }

  private mutating func endStall(of clone: Clone, for rival: Int) throws {
    let text = try clone.sh("git config --unset remote.origin.receivepack; cat ../rival 2>/dev/null; rm -f ../rival")
    guard !text.isEmpty else { return }
    count("stalls")
    time += Self.leaseSeconds + 1
    let answer = try JSON(parsing: text.bytes)
    log.append(
      "\(time) \(agents[rival].name), during a stall: \(answer["hint"].string ?? answer["displayId"].compactText)")
    if let task = answer["displayId"].integer { try noteClaim(of: task, by: rival, at: time) }
  }

  private mutating func claim(by index: Int) throws {
    let start = time
    let (answer, wasHealthy) = try run(Self.next, by: index)
    try require(!wasHealthy || answer?["error"] == .null, "A claim failed at a healthy remote.")
    guard let task = answer?["displayId"].integer else { return }
    try require(answer?["confirmed"] == true, "The claim is not confirmed.")
    try noteClaim(of: task, by: index, at: start)
  }

  private mutating func noteClaim(of task: Int, by index: Int, at start: Int) throws {
    let name = agents[index].name
    if let lease = leases[task], lease.holder != name {
      try require(lease.until ?? 0 <= time, "T-\(task) has two confirmed holders.")
      count("takeovers")
    }
    try require(summaries[task] == nil, "T-\(task) was handed over, and is offered again.")
    leases[task] = Lease(holder: name, until: start + Self.leaseSeconds)
    agents[index].task = task
  }

  private mutating func work(by index: Int) throws {
    guard let task = agents[index].task else { return }
    let (name, start) = (agents[index].name, time)
    let summary = "by-\(name)-at-\(time)"
    let verb = random.pick(["renew", "renew", "release", "release", "move"])
    let wasValid = leases[task].map { $0.holder == name && $0.until ?? 0 > time } ?? false
    // A new clone has no files of a shared board yet, so it cannot be asked for its words.
    let usual = "ready-for-review"
    let review = try change == .atStart ? ForeignWords.words[usual] ?? usual : agents[index].clone.word(for: usual)
    let (answer, wasHealthy) = try run(
      "\(verb) \(task)" + (verb == "move" ? " \(review) -m \(summary)" : ""), by: index)
    // The command itself can bring the new workflow.
    guard answer?["error"] != "INVALID_STATUS" || change != .midway else { return count("words that had gone") }
    let isHolder = leases[task]?.holder == name
    guard let answer, answer["error"] == .null else {
      try require(!wasHealthy || !wasValid, "The holder was refused.")
      if verb != "renew", isHolder, answer == nil || answer?["error"] == "SYNC_FAILED" { leases[task]?.until = nil }
      if verb == "move" { agents[index].unsynced.insert(task) }
      if answer?["error"] == "CLAIM_LOST" { count("stale writes refused") }
      // One that was killed, or not answered, comes back and goes on as it was.
      if answer != nil, answer?["error"] != "SYNC_FAILED" { agents[index].task = nil }
      return
    }
    guard verb != "renew" || answer.array?.first?["state"] != "handed-over" else { return }
    // To release what is free already changes nothing.
    try require(isHolder || (verb == "release" && leases[task]?.until == nil), "A stale write was accepted.")
    leases[task]?.until = verb == "renew" ? start + Self.leaseSeconds : nil
    guard verb != "renew" else { return }
    agents[index].task = nil
    guard verb == "move" else { return }
    summaries[task] = summary
    agents[index].unsynced.insert(task)
    count("handovers")
  }

  private mutating func releaseAsSupervisor() throws {
    let working = leases.filter { $0.value.until != nil && summaries[$0.key] == nil }.keys.sorted()
    guard !working.isEmpty, case let task = random.pick(working) else { return }
    log.append("\(time) the supervisor releases \(task)")
    try sandbox.folder("a").quiet.at(time).sh("transit release \(task) --as supervisor && transit sync")
    leases[task] = Lease(holder: "supervisor")
  }

  private mutating func sync(_ index: Int) throws {
    log.append("\(time) \(agents[index].name): sync")
    try agents[index].clone.at(time).sh("transit sync")
    agents[index].unsynced.formIntersection(agents[index].task.map { [$0] } ?? [])
  }

  private mutating func deleteClone(of index: Int) throws {
    log.append("\(time) \(agents[index].name) starts again in a new clone")
    try sandbox.remote.sh("rm -rf \(agents[index].clone.path)")
    agents[index].clone = try sandbox.clone("\(agents[index].name)-\(time)").quiet
    if kind == .branch { deletedWork.formUnion(agents[index].unsynced) }
    agents[index].unsynced = []
    count("deleted clones")
  }

  /// With a healthy remote, every task can still be finished, and every acknowledged handover is there.
  private mutating func drain() throws {
    time += 1000
    for index in agents.indices {
      let (clone, name) = (agents[index].clone.at(time), agents[index].name)
      while let task = try clone.claimNext("--resume --as \(name)") {
        try noteClaim(of: task, by: index, at: time)
        try clone.sh("transit move \(task) \(clone.word(for: "ready-for-review")) --as \(name)")
      }
      try sync(index)
    }
    let last = try sandbox.clone("last").quiet.at(time)
    for task in 1...Self.taskCount {
      let shown = try last.json("show \(task)")
      let isWhole = summaries[task].map { shown["comments"].compactText.contains($0) } ?? true
      guard try shown["status"].string != last.word(for: "ready-for-review") || !isWhole else { continue }
      try require(deletedWork.contains(task), isWhole ? "T-\(task) is stranded." : "The handover of T-\(task) is lost.")
      try require(try last.claim(on: task)["state"] == "handed-over", "Nothing shows what became of T-\(task).")
      count("handovers in a deleted clone")
    }
  }
}
