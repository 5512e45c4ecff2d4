import Testing
import TransitKit
import TransitSystem

/// Three clones of a store that the last release made. One runs that release, one runs this, and one runs both.
struct MixedTeam {
  /// What a task must end up with.
  private struct Writes {
    var comments: Set<String> = []
    var labels: Set<String> = []
    var metadata: [String: String] = [:]
    /// The names that nobody has replaced after seeing them. Each must be the task's, or be superseded.
    var names: Set<String>
  }

  let released: Clone
  let current: Clone
  private let members: [Clone]
  private var random: Seeded
  private var serial = 0
  private var writes: [String: Writes] = [:]
  /// The tasks that each number has been seen on.
  private var holders: [Int: Set<String>] = [:]

  init(seed: Int) throws {
    let sandbox = try Sandbox()
    let executable = try #require(Host.variables["RELEASED_TRANSIT"])
    try sandbox.folder("released").sh("ln -s \(executable.shellWord) transit")
    let path = ["PATH": "\(sandbox.root)/released:\(sandbox.variables["PATH"] ?? "")"]

    try sandbox.folder("remote.git").sh("git init -q --bare")
    released = try sandbox.clone("old").setting(path)
    try released.sh("transit init && transit project add Web -d x && git push -q")
    current = try sandbox.clone("new")
    let both = try sandbox.clone("both")
    members = [released, current, both, both.setting(path)]
    random = Seeded(seed)
  }

  // MARK: Steps

  mutating func takeStep() throws {
    serial += 1
    let clone = random.pick(members)
    switch random.below(10) {
    case 0: try add(in: clone, options: "")
    case 1: try add(in: clone, options: "--offline")
    case 2: try addAtOnce()
    case 3, 4: try clone.sh("transit sync")
    default: try editATask(in: clone)
    }
  }

  /// The second round numbers the last tasks, and the third spreads those numbers.
  func settle() throws {
    for _ in 0..<3 {
      for clone in members { try clone.sh("transit sync") }
    }
  }

  private mutating func add(in clone: Clone, options: String) throws {
    try noteNew(JSON(parsing: clone.sh("transit --json add task-\(serial) \(options)").bytes))
  }

  /// Both releases race for the counter.
  private mutating func addAtOnce() throws {
    let running = try [released, current].map { try $0.process("transit --json add race-\(serial)").start() }
    for process in running { try noteNew(JSON(parsing: process.finish().output)) }
  }

  private mutating func editATask(in clone: Clone) throws {
    // Edits go to the oldest few, so that they meet.
    let listed = try tasks(in: clone).sorted { $0["creationDate"].compactText < $1["creationDate"].compactText }
    for task in listed { try noteNumber(of: task) }
    guard !listed.isEmpty else { return }
    let id = try Self.id(of: random.pick(Array(listed.prefix(6))))
    let word = "w\(serial)"
    switch random.below(5) {
    case 0:
      try clone.sh("transit comment \(id) \(word)")
      writes[id]?.comments.insert(word)
    case 1:
      try clone.sh("transit edit \(id) --label \(word)")
      writes[id]?.labels.insert(word)
    case 2:
      let key = clone.path.lastPathName
      try clone.sh("transit edit \(id) --meta \(key)=\(word)")
      writes[id]?.metadata[key] = word
    case 3:
      let seen = Self.names(of: try clone.json("show \(id)"))
      try clone.sh("transit edit \(id) --name \(word)")
      writes[id]?.names.subtract(seen)
      writes[id]?.names.insert(word)
    default: try clone.sh("transit move \(id) \(random.pick(TaskStatus.words))")
    }
  }

  private mutating func noteNew(_ task: JSON) throws {
    writes[try Self.id(of: task)] = Writes(names: Self.names(of: task))
    try noteNumber(of: task)
  }

  private mutating func noteNumber(of task: JSON) throws {
    guard let number = task["displayId"].integer else { return }
    holders[number, default: []].insert(try Self.id(of: task))
  }

  // MARK: What must hold

  func expectAgreement() throws {
    #expect(try released.json("--version")["formatVersion"] == 1)
    #expect(try JSON(parsing: current.read(".transit/config.json").bytes)["formatVersion"] == 1)
    #expect(try JSON.array(tasks(in: current)).losses(since: .array(tasks(in: released))) == [])
    for clone in members {
      #expect(try clone.head == released.head)
      #expect(try clone.json("check")["ok"] == true)
      try clone.expectSound()
    }
  }

  mutating func expectNoNumberRepeated() throws {
    let final = try tasks(in: current)
    for task in final { try noteNumber(of: task) }
    #expect(final.filter { $0["displayId"] == .null } == [])
    #expect(holders.filter { $0.value.count > 1 } == [:])
    #expect(holders.count == writes.count, "A task's number changed")
  }

  func expectNoWriteLost() throws {
    #expect(try tasks(in: current).count == writes.count)
    for (id, written) in writes {
      let task = try current.json("show \(id)")
      #expect(Set(task["comments"].array?.compactMap { $0["text"].string } ?? []) == written.comments)
      #expect(Set(task["labels"].array?.compactMap(\.string) ?? []) == written.labels)
      #expect(written.names.subtracting(Self.names(of: task)) == [])
      for (key, value) in written.metadata { #expect(task["metadata"][key].string == value) }
    }
  }

  private func tasks(in clone: Clone) throws -> [JSON] { try #require(clone.json("list --all --sort number").array) }

  private static func id(of task: JSON) throws -> String { try #require(task["taskId"].string, "\(task.compactText)") }

  private static func names(of task: JSON) -> Set<String> {
    Set(([task["name"]] + (task["superseded"]["name"].array ?? [])).compactMap(\.string))
  }
}
