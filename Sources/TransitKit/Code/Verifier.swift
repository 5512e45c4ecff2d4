import TransitCore
import TransitGit

/// Makes a task's verification, and tells whether one is still about the task's code.
final class Verifier {
  private let states: CodeStates
  /// The default branch's own commits from each tip down, as far as they have been read.
  private var mainLines: [ObjectID: [Commit]] = [:]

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
    let made = after.untracked.subtracting(before.edits.keys)
    if after.hash != before.hash, after.head == before.head,
      after.edits.filter({ !made.contains($0.key) }) == before.edits
    {
      verification.codes.append(after.hash)
    }
    guard let head = before.head, case let main = try states.defaultBranch else { return }
    // To verify the merge of a task's branch is to verify that branch.
    if let branch = try states.ownBranch(of: task.summary, claimedOn: task.metadata[ClaimMark.branch]),
      branch != verification.branch,
      let (hash, tip) = try states.state(ofBranch: branch), let tip, try hash == states.hash(of: tip),
      !verification.codes.contains(hash),
      try verification.branch == nil
        ? repository.objects.commit(head).parents.dropFirst().contains(tip)
        : verification.branch == main.name && repository.isAncestor(tip, of: head)
    {
      verification.codes.append(hash)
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
    verification.commit = base == head ? nil : head.description
  }

  /// Whether a verification is of the task's code as it is now, or as it was merged.
  func holds(_ verification: Verification, of task: TaskRecord) throws -> Bool {
    // Another repository's code cannot be seen from here.
    guard try states.code.isMeant(by: verification.repository) else { return true }
    let main = try states.defaultBranch
    let claimed = task.metadata[ClaimMark.branch]
    let name = try states.ownBranch(of: task.summary, claimedOn: claimed) ?? verification.branch
    if let name, let (hash, tip) = try states.state(ofBranch: name) {
      if verification.codes.contains(hash) { return true }
      // A branch with nothing of its own has only moved on with the default one.
      guard name != main.name, let tip, try hash == states.hash(of: tip),
        try main.tips.contains(where: { try repository.isAncestor(tip, of: $0) })
      else { return false }
      return try wasMerged(verification, of: task) == true
    }
    if verification.codes.contains(try states.working().hash) { return true }
    // Nothing speaks against a branch that this clone has never seen.
    return try wasMerged(verification, of: task)
      ?? (name != nil && verification.commit.flatMap(repository.commit(withID:)) == nil)
  }

  /// Whether the default branch has taken that code as the last of the task's work. Nil if it shows none of that work.
  private func wasMerged(_ verification: Verification, of task: TaskRecord) throws -> Bool? {
    guard let base = verification.base.flatMap({ ObjectID($0) }), let start = try? repository.objects.commit(base)
    else { return nil }
    let names = Set(
      [task.number.map(task.workflow.handle), verification.branch.map(CommitFacts.key(ofBranch:))].compactMap { $0 }
        + task.oldNames)
    let prefixes = Set(task.oldNames.compactMap { $0.cut(at: "-")?.before })
    let verdicts = try states.defaultBranch.tips.map { tip -> Bool? in
      let line = try mainLine(from: tip, after: start)
      for (index, commit) in line.enumerated() {
        guard let parent = commit.parents.first, try (try? states.hash(of: parent)) != states.hash(of: commit.id) else {
          continue
        }
        if try brings(verification, line[index...]) { return true }
        let facts = CommitFacts(commit.message, isMerge: commit.parents.count > 1, oldPrefixes: prefixes)
        if facts.keys.keys.contains(where: names.contains) { return false }
      }
      return verification.branch == nil && verification.change == nil ? true : nil
    }
    return verdicts.contains(true) ? true : verdicts.contains(false) ? false : nil
  }

  /// Whether the first of some commits, newest first, ends the merge, the squash or the rebase of the verified code.
  private func brings(_ verification: Verification, _ line: ArraySlice<Commit>) throws -> Bool {
    guard let last = line.first else { return false }
    if ([last.id] + last.parents.dropFirst()).contains(where: {
      (try? states.hash(of: $0)).map(verification.codes.contains) == true
    }) {
      return true
    }
    guard let change = verification.change else { return false }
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
