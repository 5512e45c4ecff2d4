import TransitCore
import TransitGit

/// Makes our task commits again on the remote's tip, as a rebase would, so that the history stays linear.
///
/// A commit that changes nothing there is dropped. That is all it takes to get past a squash or a copy of it.
struct Replay {
  private struct Step {
    let commit: ObjectID
    /// The `.transit` tree after it.
    var store: ObjectID?
  }

  /// What the last copy holds.
  let merge: Divergence.Merge
  private let divergence: Divergence
  private let repository: Repository
  private let steps: [Step]

  init(_ divergence: Divergence, in repository: Repository) throws {
    self.divergence = divergence
    self.repository = repository
    let reader = divergence.reader
    var running = try divergence.startMerge()
    let start = running.store
    var steps: [Step] = []
    var shared = divergence.sharedAdditions
    var isComplete = true
    for entry in divergence.ourCommits {
      guard entry.parents.count < 2 else {
        isComplete = false
        continue
      }
      let before = running.store
      let changes = try reader.objects.storeChanges(
        from: reader.store(of: entry.parents.first), to: reader.store(of: entry.commit))
      do {
        try running.apply(changes.filter { shared[$0.path] == nil })
      } catch let error as TransitError where error.code == .needsGit {
        // It may have left a file damaged that a later commit mends.
        isComplete = false
      }
      for change in changes where shared[change.path] == change.new?.blob { shared[change.path] = nil }
      if running.store == start, !changes.isEmpty {
        steps = []
      } else if running.store != before || changes.isEmpty {
        steps.append(Step(commit: entry.commit, store: running.store))
      }
    }
    // Our first version of a record that both sides made is no ancestor of theirs for the edits that follow.
    if running.hasJoinedAdditions { isComplete = false }
    // Where the copies may not add up to it, as after a merge commit, the last one gets the merge of the whole.
    merge = try isComplete ? divergence.outcome(of: running) : divergence.merge()
    if !isComplete, !steps.isEmpty {
      if merge.snapshot.store == start { steps = [] } else { steps[steps.count - 1].store = merge.snapshot.store }
    }
    self.steps = steps
  }

  /// Our commits that get no copy.
  var dropped: Set<ObjectID> { Set(divergence.ourCommits.map(\.commit)).subtracting(steps.map(\.commit)) }

  /// Whether the copies can stand in for a branch's commits: they join no two lines of work, and nothing else depends on them.
  func canReplace(branch ref: String) throws -> Bool {
    let copied = Set(steps.map(\.commit))
    guard !copied.isEmpty else { return true }
    var holding = copied
    for entry in divergence.ourCommits {
      let lines = entry.parents.count(where: holding.contains)
      if lines > 1 { return false }
      if lines == 1 { holding.insert(entry.commit) }
    }
    return try Publications(in: repository).commits(onBranch: ref, at: divergence.ours, notIn: divergence.theirs)
      .isDisjoint(with: holding)
  }

  /// Writes the copies and returns the last, or the remote's tip if there is nothing left to say.
  ///
  /// - Parameter message: For a commit that holds what no copy does.
  func write(message: String) throws -> ObjectID {
    let objects = divergence.reader.objects
    var tip = divergence.theirs
    var snapshot = try Snapshot(of: tip, in: objects)
    var copies: [(original: ObjectID, copy: ObjectID)] = []
    for step in steps {
      snapshot.store = step.store
      tip = try repository.writeCopy(
        of: objects.commit(step.commit), tree: snapshot.writeRoot(in: objects), parent: tip)
      copies.append((step.commit, tip))
    }
    try repository.copyNotes(copies)
    guard snapshot.store != merge.snapshot.store else { return tip }
    snapshot.store = merge.snapshot.store
    return try repository.writeCommit(tree: snapshot.writeRoot(in: objects), parents: [tip], message: message)
  }
}
