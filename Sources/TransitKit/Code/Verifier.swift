import TransitCore
import TransitGit

/// Makes a task's verification, and tells whether one is still about the task's code.
final class Verifier {
  private let states: CodeStates
  /// The default branch's own commits from each tip down, as far as they have been read.
  private var mainLines: [ObjectID: [Commit]] = [:]
  private var lastCommits: [String: (commit: ObjectID, seconds: Int64)]?

  /// The most commits that a rebase is taken to have made of one branch.
  private static let longestRebase = 100

  init(_ states: CodeStates) { self.states = states }

  private var repository: Repository { get throws { try states.code.git } }

  /// Adds to a verification where its code stands.
  ///
  /// - Parameters:
  ///   - verification: Of the code as these states have it.
  ///   - task: Its task.
  ///   - after: The working tree once the command has ended.
  func place(_ verification: inout Verification, of task: TaskRecord, leaving after: CodeStates.Working) throws {
    let (code, before) = (states.code, try states.working())
    verification.branch = try code.branch
    verification.repository = code.isForeign ? try code.name : nil
    // What the command has left behind is no other code.
    func tracked(_ state: CodeStates.Working) -> [String: Tree.Item?] {
      state.edits.filter { !after.untracked.contains($0.key) }
    }
    if after.hash != before.hash, after.head == before.head, tracked(after) == tracked(before) {
      verification.codes.append(after.hash)
    }
    guard let head = before.head, case let main = try states.defaultBranch else { return }
    let own = try states.ownBranches(of: task)
    for branch in own where branch != verification.branch {
      guard let (hash, tip) = try states.state(ofBranch: branch), let tip, !verification.codes.contains(hash) else {
        continue
      }
      let isClean = try hash == states.hash(of: tip)
      if verification.branch == nil, isClean, try repository.objects.commit(head).parents.dropFirst().contains(tip) {
        // CI checks out the merge of a pull request.
        verification.codes.append(hash)
      } else if try verification.branch.map(own.contains) == true || (isClean && isSpent(tip, in: head)) {
        verification.passedOver.append(hash)
      }
    }
    guard verification.branch != main.name, !main.tips.isEmpty,
      let base = try repository.mergeBases(head, main.tips).first
    else { return }
    let objects = try repository.objects
    var changed = Dictionary(try objects.codeChanges(from: base, to: head).map { ($0.path, $0.new) }) { $1 }.merging(
      before.edits
    ) { $1 }
    let root = try objects.root(of: base)
    for path in before.edits.keys
    where try changed[path] == .some(objects.item(at: path, in: root).flatMap { $0.isFolder ? nil : $0 }) {
      changed.removeValue(forKey: path)
    }
    verification.base = base.description
    verification.change = CodeStates.hash(ofChange: changed)
  }

  /// Whether a commit has all the work of a branch, by a merge or a squash.
  private func isSpent(_ tip: ObjectID, in head: ObjectID) throws -> Bool {
    guard let base = try repository.mergeBases(tip, [head]).first else { return false }
    let objects = try repository.objects
    let change = CodeStates.hash(
      ofChange: Dictionary(try objects.codeChanges(from: base, to: tip).map { ($0.path, $0.new) }) { $1 })
    guard let change else { return true }
    let line = try mainLine(from: head, after: objects.commit(base))
    return line.indices.contains { makes(change, line[$0...]) }
  }

  /// Whether a verification is known to be of the task's code as it is now, or as it was merged.
  func holds(_ verification: Verification, of task: TaskRecord) throws -> Bool {
    // Another repository's code cannot be seen from here.
    guard try states.code.isMeant(by: verification.repository) else { return true }
    var isOnOwnBranch = false
    for branch in try states.ownBranches(of: task) where branch != verification.branch {
      guard let (hash, tip) = try states.state(ofBranch: branch), !verification.passedOver.contains(hash) else {
        continue
      }
      if verification.codes.contains(hash) {
        isOnOwnBranch = true
      } else if try tip.map({ tip in
        try hash != states.hash(of: tip) || !states.defaultBranch.tips.contains { try isSpent(tip, in: $0) }
      }) ?? true {
        return false
      }
    }
    if let (hash, _) = try verification.branch.flatMap(states.state(ofBranch:)) {
      return verification.codes.contains(hash)
    }
    if try isOnOwnBranch || verification.codes.contains(states.working().hash) { return true }
    return try wasMerged(verification, of: task) && !wentOn(after: verification)
  }

  /// Whether the default branch has taken that code as the last of the task's work.
  private func wasMerged(_ verification: Verification, of task: TaskRecord) throws -> Bool {
    guard let base = verification.base.flatMap({ ObjectID($0) }), let start = try? repository.objects.commit(base)
    else { return false }
    let names = Set(
      [task.number.map(task.workflow.handle), verification.branch.map(CommitFacts.key(ofBranch:))].compactMap { $0 }
        + task.oldNames)
    let prefixes = Set(task.oldNames.compactMap { $0.cut(at: "-")?.before })
    return try states.defaultBranch.tips.contains { tip in
      let line = try mainLine(from: tip, after: start)
      for (index, commit) in line.enumerated() {
        guard let parent = commit.parents.first, try (try? states.hash(of: parent)) != states.hash(of: commit.id) else {
          continue
        }
        let hashes = ([commit.id] + commit.parents.dropFirst()).compactMap { try? states.hash(of: $0) }
        if hashes.contains(where: verification.codes.contains)
          || verification.change.map({ makes($0, line[index...]) }) == true
        {
          return true
        }
        let facts = CommitFacts(commit.message, isMerge: commit.parents.count > 1, oldPrefixes: prefixes)
        if facts.keys.keys.contains(where: names.contains) { return false }
      }
      return verification.branch == nil && verification.change == nil
    }
  }

  /// Whether this clone remembers other code being committed on the branch afterwards. A fast-forward leaves no other trace.
  private func wentOn(after verification: Verification) throws -> Bool {
    lastCommits = try lastCommits ?? repository.lastCommitsOfBranches()
    guard let (commit, seconds) = verification.branch.flatMap({ lastCommits?[$0] }),
      seconds >= verification.date.seconds,
      let hash = try? states.hash(of: commit)
    else { return false }
    return try !verification.codes.contains(hash)
      && hash != verification.base.flatMap { ObjectID($0) }.map(states.hash(of:))
  }

  /// Whether the first of some commits, newest first, ends the squash or the rebase of a change.
  private func makes(_ change: String, _ line: ArraySlice<Commit>) -> Bool {
    guard let last = line.first else { return false }
    // A rebase commits all of a branch at once.
    let rebased = line.prefix(Self.longestRebase).prefix {
      abs(($0.committer?.seconds ?? 0) - (last.committer?.seconds ?? 0)) <= 60
    }
    return rebased.contains { first in
      guard let changes = try? repository.objects.codeChanges(from: first.parents.first, to: last.id) else {
        return false
      }
      return CodeStates.hash(ofChange: Dictionary(changes.map { ($0.path, $0.new) }) { $1 }) == change
    }
  }

  /// Newest first. Where the line does not run through `start`, it ends at that one's date.
  private func mainLine(from tip: ObjectID, after start: Commit) throws -> [Commit] {
    func isAfter(_ commit: Commit) -> Bool {
      commit.id != start.id && commit.committer?.seconds ?? 0 >= start.committer?.seconds ?? 0
    }
    var line = try mainLines[tip] ?? [repository.objects.commit(tip)]
    if line.allSatisfy(isAfter) {
      // A shallow clone lacks the rest.
      while let last = line.last, isAfter(last),
        let next = last.parents.first.flatMap({ try? repository.objects.commit($0) })
      { line.append(next) }
    }
    mainLines[tip] = line
    return Array(line.prefix(while: isAfter))
  }
}
