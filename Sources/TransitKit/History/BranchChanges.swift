import TransitCore
import TransitGit
import TransitSystem

/// Finds what other branches and worktrees have changed that this branch does not have, newest branch first.
struct BranchChanges {
  private let store: StoreRepository

  init(of store: StoreRepository) { self.store = store }

  /// For a number that no file has: throws an error that says so if the counter has given it out.
  func refuseIfIssued(_ reference: TaskReference, by counter: CounterMemory) throws {
    // As below, a failure here must not replace the error that this improves.
    guard case .number(let number) = reference.key,
      let id = (try? counter.knownNumbers())?.first(where: { $0.value == number })?.key
    else { return }
    throw TransitError(
      .taskNotFound, advising: "\(reference) was issued, to the task \(id.short), but \(store.kind.absence)")
  }

  /// For a task that this branch does not have: throws an error that says where it is, if another branch has it.
  func refuseIfElsewhere(_ reference: TaskReference) throws {
    // This only improves an error, so a failure here must not replace that error.
    for change in (try? all()) ?? [] {
      guard let task = (try? change.file.record())?.task, reference.matches(task) else {
        continue
      }
      throw TransitError(
        .taskNotFound,
        advising: "\(reference) is not on this branch, but on \(change.branch.printable). "
          + "To see it, \(step: .showOnBranches, reference.description). "
          + "To bring that branch's tasks here, \(step: .takeFromBranch, change.branch).")
    }
  }

  func all() throws -> [BranchChange] {
    guard let layout = store.location.layout, store.kind.followsCode, let head = try store.git.head() else {
      return []
    }
    let worktrees = store.location.otherWorktrees
    let branches = try store.git.branchTips().filter {
      $0.id != head && ![Counter.branch, SharedBoard.branch].contains($0.name.lastPathName)
    }
    var tips = branches.map { Ref(name: $0.name.shortRefName, id: $0.id) }
    for worktree in worktrees {
      if let id = worktree.layout?.detachedHead { tips.append(Ref(name: worktree.root.lastPathName, id: id)) }
    }
    return try cached(tips, head: head, layout: layout) + worktrees.flatMap(uncommitted(in:))
  }

  private func cached(_ tips: [Ref], head: ObjectID, layout: RepositoryLayout) throws -> [BranchChange] {
    guard !tips.isEmpty else { return [] }
    let memo = BranchChangesMemo(for: tips, head: head, in: layout)
    if let changes = memo.read() { return changes }
    let changes = try committed(tips, head: head)
    memo.write(changes)
    return changes
  }

  private func committed(_ tips: [Ref], head: ObjectID) throws -> [BranchChange] {
    let repository = try store.git
    let objects = try store.objects
    let parents = try repository.parents(ofCommitsIn: tips.map(\.id), notIn: [head])
    // A tip that another branch builds on, as a remote branch under its local one, has nothing of its own to add.
    var passed = Set(parents.values.joined())
    let ours = try Snapshot(of: head, in: objects).store
    var found: [(branch: String, change: TreeChange, isContested: Bool)] = []
    var forks: Set<ObjectID> = []
    for tip in tips where parents[tip.id] != nil && passed.insert(tip.id).inserted {
      var fork: ObjectID? = tip.id
      while let commit = fork, let above = parents[commit] {
        fork = above.count > 1 ? try repository.mergeBases(commit, [head]).first : above.first
      }
      let changes = try objects.storeChanges(
        from: Snapshot(of: fork, in: objects).store, to: Snapshot(of: tip.id, in: objects).store)
      for change in changes where change.new?.isFile == true && StorePath.kind(of: change.path) != nil {
        let here = try objects.item(at: String(change.path.dropFirst(StorePath.root.count + 1)), in: ours)
        guard here != change.new else { continue }
        found.append((tip.name, change, here != change.old))
        if here != change.old, let fork { forks.insert(fork) }
      }
    }
    // A version that this branch has had, and moved on from, was squashed into it.
    let contested = found.filter(\.isContested).map(\.change.path).sortedSet
    var query = LogQuery(from: [head], paths: contested.count > 20 ? [StorePath.root] : contested)
    if forks.count == 1 { query.excluded = Array(forks) }
    let history = FileVersions(query, in: repository)
    return try found.compactMap { branch, change, isContested in
      guard let blob = change.new?.id, try !isContested || !history.include(blob, at: change.path) else {
        return nil
      }
      return BranchChange(
        branch: branch, base: try change.old?.blob.map { try objects.read(.blob, $0) },
        file: StoreFile(path: change.path, bytes: try objects.read(.blob, blob)))
    }
  }

  private func uncommitted(in location: StoreLocation) throws -> [BranchChange] {
    let other = StoreRepository(location, in: store.surroundings)
    return try other.pendingPaths().compactMap { path in
      guard let file = try? StoreFile(path, under: location.root) else { return nil }
      let base = try other.objects.file(at: path, in: other.objects.root(of: other.objects.resolve("HEAD")))
      return BranchChange(branch: try other.branch ?? location.root.lastPathName, base: base, file: file)
    }
  }
}
