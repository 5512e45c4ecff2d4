import TransitGit
import TransitSystem

/// A record's file as another branch or worktree has changed it.
struct BranchChange {
  let branch: String
  /// The file where the branch left ours; nil if the branch added it.
  let base: [UInt8]?
  let file: StoreFile
}

/// Finds what other branches and worktrees have changed that this branch does not have, newest branch first.
struct BranchChanges {
  let operation: Operation

  func all() throws -> [BranchChange] {
    guard let layout = operation.store.layout, let head = try operation.quickHead() else { return [] }
    let worktrees = Array(layout.worktrees.dropFirst())
    var tips = try operation.repository.branchTips()
      .filter { $0.id != head && !$0.name.hasSuffix("/" + Counter.branch) }.map {
        (name: $0.name.shortRefName, id: $0.id)
      }
    for worktree in worktrees {
      if let id = worktree.detachedHead {
        tips.append((worktree.workTree.lastPathName, id))
      }
    }
    return try cached(tips, head: head, layout: layout) + worktrees.flatMap(uncommitted(in:))
  }

  /// The committed changes depend only on the tips and on HEAD, so they are worked out once for each such state.
  private func cached(_ tips: [(name: String, id: ObjectID)], head: ObjectID, layout: RepositoryLayout) throws
    -> [BranchChange]
  {
    guard !tips.isEmpty else { return [] }
    let file = layout.privateFolder + "/branches-1"
    let key = Fingerprint.of(tips.flatMap { $0.name.bytes + $0.id.bytes })
    if let bytes = try? Files.read(file), ByteReader.isIntact(sealed: bytes) {
      let changes = bytes.withUnsafeBytes { buffer -> [BranchChange]? in
        var reader = ByteReader(buffer)
        _ = reader.take(8)
        guard reader.number() == key, OwnCommits(layout).lead(from: reader.text(), to: head) else { return nil }
        return reader.list {
          BranchChange(
            branch: $0.text(), base: $0.list { Array($0.block()) }.first,
            file: StoreFile(path: $0.text(), bytes: Array($0.block())))
        }
      }
      if let changes { return changes }
    }
    let changes = try committed(tips, head: head)
    var writer = ByteWriter()
    writer.put(key)
    writer.put(head.description)
    writer.put(list: changes) { writer, change in
      writer.put(change.branch)
      writer.put(list: change.base.map { [$0] } ?? []) { $0.put(block: $1) }
      writer.put(change.file.path)
      writer.put(block: change.file.bytes)
    }
    try? Files.replace(file, with: writer.sealed, via: "\(file).\(getpid())")
    return changes
  }

  private func committed(_ tips: [(name: String, id: ObjectID)], head: ObjectID) throws -> [BranchChange] {
    let repository = try operation.repository
    let objects = try operation.objects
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
    let history = WriteHistory(
      repository, revisions: ["\(head)"] + (forks.count == 1 ? forks.map { "^\($0)" } : []),
      paths: contested.count > 20 ? [StorePath.root] : contested)
    return try found.compactMap { branch, change, isContested in
      guard let blob = change.new?.id, try !isContested || history.date(of: blob, at: change.path) == nil else {
        return nil
      }
      return BranchChange(
        branch: branch, base: try change.old?.blob.map { try objects.read(.blob, $0) },
        file: StoreFile(path: change.path, bytes: try objects.read(.blob, blob)))
    }
  }

  private func uncommitted(in layout: RepositoryLayout) throws -> [BranchChange] {
    let other = Operation(TaskStore(root: layout.workTree, layout: layout, options: operation.options))
    return try other.pendingPaths().compactMap { path in
      guard let file = try? StoreFile(path, under: layout.workTree) else { return nil }
      let base = try other.objects.file(at: path, in: other.objects.root(of: other.objects.resolve("HEAD")))
      return BranchChange(branch: try other.branch ?? layout.workTree.lastPathName, base: base, file: file)
    }
  }
}
