import TransitCore
import TransitGit
import TransitSystem

/// The code of commits, branches and working trees, as hashes. Each is worked out once.
final class CodeStates {
  /// A working tree's code.
  struct Working {
    let hash: String
    let head: ObjectID?
    let edits: [String: Tree.Item?]
    let untracked: Set<String>
  }

  let code: CodeRepository
  private let surroundings: Surroundings
  private var hashes: [ObjectID: String] = [:]
  private var workingTrees: [String: Working] = [:]
  private var listedBranches: [Ref]?
  private var knownDefault: (name: String?, tips: [ObjectID])?

  init(of code: CodeRepository, in surroundings: Surroundings) {
    self.code = code
    self.surroundings = surroundings
  }

  func hash(of commit: ObjectID) throws -> String {
    let hash = try hashes[commit] ?? code.git.hash(ofCommit: commit, outside: StorePath.root).description
    hashes[commit] = hash
    return hash
  }

  func working(in tree: RepositoryLayout? = nil) throws -> Working {
    let repository = try tree.flatMap { $0 == code.layout ? nil : surroundings.open($0) } ?? code.git
    if let known = workingTrees[repository.layout.workTree] { return known }
    let (head, files) = (try repository.head(), try repository.uncommittedFiles(outside: StorePath.root))
    let edits = Dictionary(files.map { ($0.path, $0.item) }) { $1 }
    let working = Working(
      hash: try repository.hash(ofCommit: head, changing: edits, outside: StorePath.root).description, head: head,
      edits: edits,
      untracked: Set(files.filter(\.isUntracked).map(\.path)))
    workingTrees[repository.layout.workTree] = working
    return working
  }

  var defaultBranch: (name: String?, tips: [ObjectID]) {
    get throws {
      if let knownDefault { return knownDefault }
      // With several remotes and no origin, git cannot tell which it is.
      let name = try? code.git.defaultBranchName()
      let found = (name, try name == nil ? [] : code.git.defaultBranchTips().map(\.id))
      knownDefault = found
      return found
    }
  }

  /// The local and the remote branches, under their own names, the local ones first.
  private var branches: [Ref] {
    get throws {
      let listed = try listedBranches ?? code.git.refs(under: ["refs/heads/"]) + code.git.refs(under: ["refs/remotes/"])
      listedBranches = listed
      return listed
    }
  }

  private func name(of ref: Ref) -> String {
    ref.name.removingPrefix("refs/heads/") ?? ref.name.shortRefName.cut(at: "/")?.after ?? ""
  }

  /// A task's own branches, of those that exist: the one that it was claimed on, and those that are named for it.
  func ownBranches(of task: TaskRecord) throws -> [String] {
    try branches.map(name(of:)).sortedSet.filter { name in
      try TaskBranch.task(namedBy: name)?.matches(id: task.id, number: task.number) == true
        || (name == task.metadata[ClaimMark.branch] && !code.git.longLivedBranches().contains(name))
    }
  }

  /// What a branch holds: with the edits of the worktree that has it, or as a remote has it if that is later. Nil if there is none.
  func state(ofBranch branch: String) throws -> (hash: String, tip: ObjectID?)? {
    let tips = try branches.filter { name(of: $0) == branch }.map(\.id)
    let tree = try code.branch == branch ? code.layout : code.layout?.worktrees.first { $0.branchHint == branch }
    guard let own = tips.first else { return try tree.map { (try working(in: $0).hash, nil) } }
    if let ahead = try tips.dropFirst().first(where: {
      try hash(of: $0) != hash(of: own) && isLater($0, than: own)
    }) {
      return (try hash(of: ahead), ahead)
    }
    return (try tree.map { try working(in: $0).hash } ?? hash(of: own), own)
  }

  /// After a forced push, neither has the other.
  private func isLater(_ commit: ObjectID, than other: ObjectID) throws -> Bool {
    let git = try code.git
    if try git.isAncestor(other, of: commit) { return true }
    let seconds = try [commit, other].map { try git.objects.commit($0).committer?.seconds ?? 0 }
    return try seconds[0] > seconds[1] && !git.isAncestor(commit, of: other)
  }

  /// A hash of some changed files, as they are afterwards. It is the same wherever those changes are made.
  static func hash(ofChange files: [String: Tree.Item?]) -> String? {
    let lines = files.map { "\($0.key) \($0.value?.mode ?? 0) \($0.value?.id.description ?? "")" }.sorted {
      $0.precedes($1)
    }
    return lines.isEmpty ? nil : String(Fingerprint.of(lines.joined(separator: "\0").bytes), width: 16, radix: 16)
  }
}
