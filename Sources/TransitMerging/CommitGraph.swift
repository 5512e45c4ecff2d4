import TransitCore
import TransitGit

/// The commits that each of two tips has and the other lacks, with what each did to the store.
package final class CommitGraph {
  typealias Side = MergeHistory.Side

  package struct Node {
    let entry: LogEntry
    /// The files that differ from every parent's, by path.
    package let files: [String: LogEntry.File]

    package var id: ObjectID { entry.commit }
    package var parents: [ObjectID] { entry.parents }
    package var isMerge: Bool { parents.count > 1 }
  }

  package struct Branch {
    package let tip: ObjectID
    /// Parents first.
    package var nodes: [Node] = []
    /// Every path that one of the commits changed, even if a later one changed it back.
    var paths: Set<String> = []
  }

  package let ours: Branch
  package let theirs: Branch
  /// The merge bases of the tips.
  let bases: [ObjectID]
  private let repository: Repository
  private let nodes: [ObjectID: Node]
  private var knownForks: [Set<ObjectID>: [ObjectID]] = [:]
  private var knownMergeBases: [ObjectID: ObjectID?] = [:]

  init(ours: ObjectID, theirs: ObjectID, bases: [ObjectID], in repository: Repository) throws {
    let all = try repository.log(between: ours, and: theirs, under: StorePath.root).map { entry in
      Node(entry: entry, files: Dictionary(entry.files.map { ($0.path, $0) }) { first, _ in first })
    }
    let nodes = Dictionary(uniqueKeysWithValues: all.map { ($0.id, $0) })
    func branch(at tip: ObjectID) -> Branch {
      let reachable = Self.ancestors(of: tip, among: nodes)
      let members = all.filter { reachable.contains($0.id) }
      return Branch(tip: tip, nodes: members, paths: Set(members.flatMap(\.files.keys)))
    }
    self.ours = branch(at: ours)
    self.theirs = branch(at: theirs)
    self.bases = bases
    self.repository = repository
    self.nodes = nodes
  }

  subscript(side: Side) -> Branch { side == .ours ? ours : theirs }

  /// Nil for a commit that both tips have.
  subscript(commit: ObjectID) -> Node? { nodes[commit] }

  /// A commit and those below it, short of what both tips have.
  func ancestors(of commit: ObjectID) -> Set<ObjectID> { Self.ancestors(of: commit, among: nodes) }

  /// The merge bases of one side's commit and the other side's tip.
  func forks(of commit: ObjectID, on side: Side) throws -> [ObjectID] {
    guard commit != self[side].tip else { return bases }
    let parents = ancestors(of: commit).flatMap { nodes[$0]?.parents ?? [] }
    let boundary = Set(parents.filter { nodes[$0] == nil })
    guard boundary.count > 1 else { return Array(boundary) }
    let forks = try knownForks[boundary] ?? repository.mergeBases(commit, [self[side.other].tip])
    knownForks[boundary] = forks
    return forks
  }

  /// Whether a commit of the other side has all the shared history that one side's commit has.
  func holdsForks(_ other: Node, of commit: Node, on side: Side) throws -> Bool {
    try forks(of: commit.id, on: side).allSatisfy { try repository.isAncestor($0, of: other.id) }
  }

  func isInClone(_ commit: ObjectID) throws -> Bool { try repository.commit(withID: commit.description) != nil }

  /// The newest of one side's commits that another commit builds on. That commit may be gone from this clone.
  func newestCommit(on side: Side, heldBy commit: ObjectID) throws -> Node? {
    guard try isInClone(commit) else { return nil }
    let shared = try repository.mergeBases(commit, [self[side].tip])
    return self[side].nodes.last { shared.contains($0.id) }
  }

  /// Where the parents of a merge commit had parted.
  func mergeBase(under merge: Node) throws -> ObjectID? {
    if let known = knownMergeBases[merge.id] { return known }
    let base = try repository.mergeBases(merge.parents[0], Array(merge.parents.dropFirst())).first
    knownMergeBases[merge.id] = base
    return base
  }

  private static func ancestors(of commit: ObjectID, among nodes: [ObjectID: Node]) -> Set<ObjectID> {
    var found: Set<ObjectID> = []
    var frontier = [commit]
    while let next = frontier.popLast() {
      if let node = nodes[next], found.insert(next).inserted { frontier += node.parents }
    }
    return found
  }
}
