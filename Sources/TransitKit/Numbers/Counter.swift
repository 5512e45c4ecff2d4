import TransitCore
import TransitGit

/// A number that the counter has given to a task.
struct Grant {
  let id: RecordID
  let number: Int
}

extension Grant {
  /// The grant that a task's file stands for; nil if it has no number, or one above a limit.
  init?(_ task: TaskSummary, atMost limit: Int) {
    guard let number = task.number, number <= limit else { return nil }
    self.init(id: task.id, number: number)
  }
}

/// The content of one commit of the `transit-ids` branch, with any grants added since. Shards are read on demand.
package struct Counter {
  package static let branch = "transit-ids"
  /// The folder in which bridges take their turns.
  package static let bridgeFolder = "bridge"

  let commit: ObjectID?
  private(set) var next = 1
  /// Changes to the branch's other files, which go into the same commit.
  var otherEdits: [String: Tree.Item?] = [:]
  private let objects: any ObjectStore
  private var tree: ObjectID?
  private var shardFiles: [String: ObjectID] = [:]
  private var shards: [String: [RecordID: Int]] = [:]
  private var changedShards: Set<String> = []
  private var storedNext = 1

  /// Reads the counter at a commit, or starts an empty one. A commit that holds no counter is refused.
  init(at commit: ObjectID?, in objects: any ObjectStore) throws {
    self.commit = commit
    self.objects = objects
    guard let commit else { return }
    tree = try objects.root(of: commit)
    guard let bytes = try objects.file(at: "counter.json", in: tree), let json = try? JSON(parsing: bytes),
      let next = json["nextDisplayId"].integer, Limits.numbers.contains(next)
    else { throw Self.notACounter(commit, "its counter.json is missing or has no sensible nextDisplayId") }
    self.next = next
    storedNext = next
    for (name, item) in try objects.tree(objects.tree(tree).folder("claims")).items where item.isFile {
      if let shard = String(bytes: name).removingSuffix(".json"), name.count == 7 { shardFiles[shard] = item.id }
    }
  }

  var isChanged: Bool { !changedShards.isEmpty || next != storedNext || !otherEdits.isEmpty }

  mutating func number(of id: RecordID) throws -> Int? { try shard(id.shard)[id] }

  /// Every grant, in no order.
  mutating func grants() throws -> [Grant] {
    try Set(shardFiles.keys).union(shards.keys).flatMap { try shard($0).map { Grant(id: $0.key, number: $0.value) } }
  }

  /// The grants for tasks that `other` has no grant for. Shards that the two share are not read.
  mutating func grants(missingFrom other: inout Counter) throws -> [Grant] {
    try shardFiles.filter { other.shardFiles[$0.key] != $0.value }.keys.flatMap { name in
      let theirs = try other.shard(name)
      return try shard(name).filter { theirs[$0.key] == nil }.map { Grant(id: $0.key, number: $0.value) }
    }
  }

  mutating func advance(to number: Int) { next = max(next, number) }

  /// The task's number: its grant if it has one, else the next.
  mutating func grant(_ id: RecordID) throws -> Int {
    if let number = try number(of: id) { return number }
    let number = next
    guard Limits.numbers.contains(number + 1) else {
      throw NumberingObstacle(
        reason: "the counter has run out at \(number).", wayOut: "Look at the \(Self.branch) branch.")
    }
    add(id, number)
    return number
  }

  /// Adds the grants whose task and number are both free, first come first served, and counts on from them all.
  mutating func restore(_ candidates: [Grant]) throws {
    guard !candidates.isEmpty else { return }
    var used = Set(try grants().map(\.number))
    for grant in candidates {
      advance(to: grant.number + 1)
      if try number(of: grant.id) == nil, used.insert(grant.number).inserted { add(grant.id, grant.number) }
    }
    advance(to: (used.max() ?? 0) + 1)
  }

  /// Commits the counter on top of the commit that it was read from. The commit holds no task text.
  func write(in repository: Repository, prefix: String?) throws -> ObjectID {
    let names = changedShards.sorted()
    let contents = names.map { name in
      let lines = (shards[name] ?? [:]).sorted { $0.key < $1.key }.map { "  \"\($0.key)\": \($0.value)" }
      return "{\n\(lines.joined(separator: ",\n"))\n}\n".bytes
    }
    let blobs = try objects.write(.blob, contents + ["{\"nextDisplayId\": \(next)}\n".bytes])
    let paths = names.map { "claims/\($0).json" } + ["counter.json"]
    var edits = otherEdits
    for (path, blob) in zip(paths, blobs) { edits[path] = .file(blob) }
    if try objects.item(at: BuildSwitch.path, in: tree) == nil {
      edits[BuildSwitch.path] = .file(try objects.write(.blob, BuildSwitch.content))
    }
    let tree = try objects.writeTree(from: tree, changing: edits)
    let isBridging = otherEdits.keys.contains { $0.hasPrefix(Self.bridgeFolder + "/") }
    let noted = isBridging ? "note a turn at the forge" : "clear \(otherEdits.count.counted("claim"))"
    let subject = otherEdits.isEmpty ? "issue numbers up to \(next - 1)" : noted
    let message = CommitMessage(subject + CommitMessage.skipCI).text(prefix: prefix)
    return try repository.writeCommit(tree: tree, parents: commit.map { [$0] } ?? [], message: message)
  }

  private mutating func add(_ id: RecordID, _ number: Int) {
    shards[id.shard, default: [:]][id] = number
    changedShards.insert(id.shard)
    advance(to: number + 1)
  }

  private mutating func shard(_ name: String) throws -> [RecordID: Int] {
    if let known = shards[name] { return known }
    var grants: [RecordID: Int] = [:]
    if let commit, let file = shardFiles[name] {
      let bytes = try objects.read(.blob, file)
      guard let members = (try? JSON(parsing: bytes))?.object?.members else {
        throw Self.notACounter(commit, "claims/\(name.printable).json is not a JSON object")
      }
      grants.reserveCapacity(members.count)
      for member in members {
        guard let id = RecordID(member.key), let number = member.value.integer, number >= 1,
          number < Limits.numbers.upperBound
        else { throw Self.notACounter(commit, "line \(member.line) of claims/\(name.printable).json is not a grant") }
        grants[id] = number
      }
    }
    shards[name] = grants
    return grants
  }

  private static func notACounter(_ commit: ObjectID, _ cause: String) -> NumberingObstacle {
    NumberingObstacle(
      reason: "the \(branch) branch (at \(commit.short)) is not a Transit counter: \(cause).",
      wayOut:
        "Transit will not overwrite it. Revert the commit that broke it, or rename the branch, then \(step: .sync)."
    )
  }
}
