import TransitCore
import TransitGit

/// Takes a ``CommitIndex`` from the tips that it was made from to others.
struct IndexUpdate {
  private let database: SQLiteDatabase
  private let repository: Repository
  private let monitor: Monitor

  /// For more new merges than this, one walk of the whole history is quicker than one for each.
  private static let mostMerges = 40

  init(_ database: SQLiteDatabase, in repository: Repository, monitor: Monitor) {
    self.database = database
    self.repository = repository
    self.monitor = monitor
  }

  /// Returns the prefixes of the old names that the index then knows.
  func run(to refs: [Ref], mark: String, ofTags: Bool, adding wanted: Set<String>) throws -> Set<String> {
    let known = try CommitIndex.State.read(from: database)
    let prefixes = wanted.union(known?.prefixes ?? [])
    let tips = Array(Set(refs.map(\.id)))
    let old =
      known.flatMap { $0.prefixes == prefixes && $0.shallow == repository.layout.shallowMark ? $0.tips : nil }?.filter(
        exists) ?? []
    let isFirst = old.isEmpty || old.count != known?.tips.count
    if isFirst { monitor.progress(.indexing) }
    defer { if isFirst { monitor.progress(.indexing, completed: 0, of: 0) } }
    if isFirst {
      try database.execute("DELETE FROM commits; DELETE FROM keys; DELETE FROM brought; DELETE FROM notes")
    } else if try !isAhead(tips, of: old) {
      for departed in try search(old, notIn: tips, prefixes: prefixes) {
        for table in ["commits WHERE name", "keys WHERE name", "brought WHERE merge"] {
          try database.run("DELETE FROM \(table) = ?", [.text(departed.id.description)])
        }
      }
    }
    let merges = try add(
      search(tips, notIn: isFirst ? [] : old, prefixes: prefixes), prefixes: prefixes, showingProgress: isFirst)
    let needsGraph = !tips.isEmpty && (ofTags || merges.count > Self.mostMerges)
    try note(
      broughtBy: merges, along: needsGraph ? CommitGraph(of: tips, in: repository) : nil, from: refs, ofTags: ofTags)
    try database.execute("DELETE FROM state")
    try database.run(
      "INSERT INTO state VALUES (?, ?, ?, ?)",
      [
        .text(mark), .text(tips.map(\.description).joined(separator: " ")), .text(prefixes.joined(separator: " ")),
        .integer(repository.layout.shallowMark),
      ])
    return prefixes
  }

  private func exists(_ commit: ObjectID) -> Bool { (try? repository.readingObjects { try $0.commit(commit) }) != nil }

  private func isAhead(_ tips: [ObjectID], of old: [ObjectID]) throws -> Bool {
    Set(old).isSubset(of: tips)
      || (tips.count == 1 && old.count == 1 && RecentCommits(in: repository)?.line(from: old[0], to: tips[0]) != nil)
  }

  private func search(_ tips: [ObjectID], notIn others: [ObjectID], prefixes: Set<String>) throws -> [FoundCommit] {
    guard !tips.isEmpty else { return [] }
    let pattern = Mentions.pattern(withOldNames: prefixes.map { $0 + "-" }) + "|" + CommitText.pattern
    return try repository.commits(matching: pattern, in: tips, notIn: others).filter {
      $0.changedNames != [StorePath.root]
    }
  }

  /// Returns the merges whose commits are their own.
  private func add(_ commits: [FoundCommit], prefixes: Set<String>, showingProgress: Bool) throws -> [FoundCommit] {
    var position: Int64 = 0
    try database.run("SELECT max(position) FROM commits") { position = $0.integer(0) }
    var merges: [(commit: FoundCommit, branch: String?)] = []
    for (index, commit) in commits.reversed().enumerated() {
      if showingProgress, index % 1000 == 0 { monitor.progress(.indexing, completed: index, of: commits.count) }
      let (name, isMerge) = (commit.id.description, commit.parents.count > 1)
      let facts = CommitFacts(commit.message, isMerge: isMerge, oldPrefixes: prefixes)
      guard !facts.isEmpty else { continue }
      position += 1
      try database.run(
        "REPLACE INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
          .text(name), .text(commit.author), .integer(commit.authorSeconds), .text(commit.message.lines[0]),
          .integer(isMerge ? 1 : 0),
          .integer(Int64(facts.pullRequest?.number ?? 0)), .text(facts.pullRequest?.forge?.rawValue ?? ""),
          .integer(position),
        ])
      for (key, detail) in facts.keys {
        try database.run("REPLACE INTO keys VALUES (?, ?, ?)", [.text(key), .text(name), .text(detail)])
      }
      // A pull request for one task can come from a fork's default branch.
      let isFromFork =
        facts.pullRequest != nil && facts.keys.keys.count(where: CommitFacts.isOfTask) <= 1
        && facts.branch?.lastPathName != "develop"
      if isMerge { merges.append((commit, isFromFork ? nil : facts.branch)) }
    }
    guard !merges.isEmpty else { return [] }
    let lines = try repository.longLivedBranches()
    return merges.filter {
      $0.branch.map { !lines.contains($0) && !lines.contains($0.cut(at: "/")?.after ?? "") } ?? true
    }.map(\.commit)
  }

  private func note(broughtBy merges: [FoundCommit], along graph: CommitGraph?, from refs: [Ref], ofTags: Bool) throws {
    func note(_ commit: ObjectID, broughtBy merge: ObjectID) throws {
      try database.run("REPLACE INTO brought VALUES (?, ?)", [.text(merge.description), .text(commit.description)])
    }
    try database.execute("DELETE FROM released")
    guard let graph else {
      for merge in merges {
        let brought = try repository.parents(ofCommitsIn: Array(merge.parents.dropFirst()), notIn: [merge.parents[0]])
        for commit in brought.keys { try note(commit, broughtBy: merge.id) }
      }
      return
    }
    let wanted = Set(merges.map(\.id))
    let ordered = Self.oldestFirst(refs, in: graph)
    try graph.visit(from: ordered.map(\.id)) { commit, rank, merges in
      for merge in merges where wanted.contains(merge) { try note(commit.id, broughtBy: merge) }
      guard ofTags else { return }
      let likeness = CommitFacts.likeness(seconds: commit.authorSeconds, subject: commit.subject)
      try database.run(
        "INSERT INTO released VALUES (?, ?, ?, ?)",
        [.text(commit.id.description), .text(ordered[rank].name), .integer(Int64(rank)), .integer(likeness)])
    }
  }

  /// By the dates of their commits, and never before one that they hold. Of several on one commit, a version comes first.
  private static func oldestFirst(_ refs: [Ref], in graph: CommitGraph) -> [Ref] {
    var ages: [(seconds: Int64, depth: Int)] = []
    for node in graph.nodes {
      ages.append(
        node.parents.reduce((node.committerSeconds, 0)) { (max($0.0, ages[$1].seconds), max($0.1, ages[$1].depth + 1)) }
      )
    }
    let keyed = refs.compactMap { ref in
      graph.positions[ref.id].map {
        (ref, (ages[$0].seconds, ages[$0].depth, ref.name.contains(".") ? 0 : 1, ref.name.count, ref.name))
      }
    }
    return keyed.sorted { $0.1 < $1.1 }.map(\.0)
  }
}

extension Repository {
  /// The branches that hold everyone's work, so that merging one brings in no task's.
  func longLivedBranches() throws -> Set<String> {
    Set([try? defaultBranchName(), "main", "master", "trunk", "develop"].compactMap { $0 })
  }
}
