/// The commits that some tips have and others lack, whatever their dates.
///
/// `git rev-list` goes by dates to know when to stop. So after a few commits that are dated before their parents, it
/// also lists commits that both sides have. A merge would take those for new edits, and a sync for a rewrite.
struct CommitRange {
  struct Ends: Hashable {
    let tips: [ObjectID]
    let others: [ObjectID]
  }

  /// Newest first.
  private(set) var commits: [ObjectID] = []
  private(set) var parents: [ObjectID: [ObjectID]] = [:]

  init(_ ends: Ends, in repository: Repository) throws {
    if ends.tips.count == 1, ends.others.count == 1, let fork = ShortFork(ends.tips[0], ends.others[0], in: repository)
    {
      commits = fork.firstSide
      for (commit, parent) in zip(commits, commits.dropFirst() + [fork.base]) { parents[commit] = [parent] }
      return
    }
    for line in try repository.walk(["--parents"], from: ends.tips, notIn: ends.others) {
      let ids = line.split(separator: " ").compactMap { ObjectID($0) }
      guard let commit = ids.first else { continue }
      commits.append(commit)
      parents[commit] = Array(ids.dropFirst())
    }
    for commit in try commits(reachedFrom: ends.others, in: repository) { parents[commit] = nil }
    commits.removeAll { parents[$0] == nil }
  }

  func contains(_ commit: ObjectID) -> Bool { parents[commit] != nil }

  /// What some tips have, down to below the listed commits. Git lists too much at times, but never too little, and
  /// never a commit that the tips lack. So this walk in the other direction shows each commit that is wrongly listed.
  private func commits(reachedFrom others: [ObjectID], in repository: Repository) throws -> [ObjectID] {
    let oldest = parents.filter { !$0.value.contains(where: contains) }
    let standsOnOthers = oldest.values.allSatisfy(Set(others).isSubset)
    guard !standsOnOthers else { return [] }

    let names = oldest.keys.map(\.description)
    let floor = try names.count == 1 ? names.first : repository.git.optionalLine(["merge-base", "--octopus"] + names)
    let belowFloor = floor.map { ["^\($0)^@"] } ?? []
    return try repository.walk(revisions: others.map(\.description) + belowFloor).compactMap { ObjectID($0) }
  }
}

extension Repository {
  func range(from tips: [ObjectID], notIn others: [ObjectID]) throws -> CommitRange {
    let ends = CommitRange.Ends(tips: tips, others: others)
    let range = try knownRanges[ends] ?? CommitRange(ends, in: self)
    knownRanges[ends] = range
    return range
  }

  /// Leaves out of git's list of a range whatever does not belong to it.
  package func confine<Item>(
    _ listed: [Item], to tips: [ObjectID], notIn others: [ObjectID], by commit: (Item) -> ObjectID
  ) throws -> [Item] {
    guard !listed.isEmpty, !others.isEmpty else { return listed }
    let range = try range(from: tips, notIn: others)
    return listed.filter { range.contains(commit($0)) }
  }
}
