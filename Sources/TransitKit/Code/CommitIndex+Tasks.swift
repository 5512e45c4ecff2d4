import TransitCore
import TransitGit

/// Which commits are a task's, and which of them still stand.
extension CommitIndex {
  /// A commit of a task.
  struct Work {
    let name: String
    /// Nil if its own message says nothing.
    let entry: Entry?
    /// For such a one, that of the merge which brought it.
    let position: Int64
    var closes = false
    var isMentioning = false
  }

  /// Those that mention it, and those that a merge of its branch or about it brought in, newest first.
  ///
  /// - Parameter merge: That of the branch which it was claimed on.
  func work(on names: [String], merge: Entry?) throws -> [Work] {
    var work: [String: Work] = [:]
    var merges: [Entry] = []
    for (name, detail) in try names.flatMap(commits(under:)) {
      guard let entry = try entry(name) else { continue }
      let closes = detail == CommitFacts.Naming.closes.rawValue || work[name]?.closes == true
      work[name] = Work(name: name, entry: entry, position: entry.position, closes: closes, isMentioning: true)
      if entry.isMerge, detail != CommitFacts.Naming.receives.rawValue { merges.append(entry) }
    }
    for merge in merges + [merge].compactMap({ $0 }) {
      work[merge.name] = work[merge.name] ?? Work(name: merge.name, entry: merge, position: merge.position)
      for name in try commits(broughtBy: merge.name) where try work[name] == nil && tasks(namedBy: name).isEmpty {
        let entry = try entry(name)
        work[name] = Work(name: name, entry: entry, position: entry?.position ?? merge.position)
      }
    }
    return work.values.sorted {
      ($0.position, $0.entry == nil ? 0 : 1, $0.name) > ($1.position, $1.entry == nil ? 0 : 1, $1.name)
    }
  }

  /// The same from the other side: the keys of the tasks that a commit is for, and of the merges that may say.
  func owners(of commit: String) throws -> [String] {
    let own = try tasks(namedBy: commit)
    let merges = own.isEmpty ? try merges(bringing: commit) + [commit] : []
    return try own + merges.flatMap { try tasks(namedBy: $0) + [CommitFacts.key(ofMerge: $0)] }
  }

  func tasks(namedBy commit: String) throws -> [String] {
    try keys(of: commit).filter { CommitFacts.isOfTask($0.key) && $0.detail != CommitFacts.Naming.receives.rawValue }
      .map(\.key)
  }

  func isRevert(_ commit: String) throws -> Bool { try keys(of: commit).contains { $0.key.hasPrefix("reverts ") } }

  /// The commits that took one back, by its name, its pull request or its subject, or took back a merge that brought it.
  func reverts(of commit: String) throws -> [String] {
    try ([commit] + merges(bringing: commit)).flatMap { name -> [String] in
      var found = try commits(under: CommitFacts.key(reverting: name)).filter { name.hasPrefix($0.detail) }.map(\.name)
      guard let entry = try entry(name) else { return found }
      found +=
        try entry.pullRequest.map { try commits(under: CommitFacts.key(revertingPullRequest: $0.number)).map(\.name) }
        ?? []
      // A squash or a rebase has given the commit another name than the revert knows.
      return try found
        + commits(under: CommitFacts.key(revertingSubject: entry.history.subject)).filter { revert in
          try self.entry(revert.detail) == nil && self.entry(revert.name).map { $0.position > entry.position } == true
        }.map(\.name)
    }
  }

  /// The revert that stands against a commit. One that has been reverted itself does not.
  func standingRevert(of commit: String, depth: Int = 0) throws -> String? {
    guard depth < 16 else { return nil }
    return try reverts(of: commit).first { try standingRevert(of: $0, depth: depth + 1) == nil }
  }

  /// The same for a commit that says it closes a task. A merge falls with a closing commit that it brought, or with all.
  func standingRevert(ofFix commit: String) throws -> String? {
    if let own = try standingRevert(of: commit) { return own }
    let brought = try commits(broughtBy: commit).map { (name: $0, revert: try standingRevert(of: $0)) }
    let closers = try brought.filter {
      try keys(of: $0.name).contains { $0.detail == CommitFacts.Naming.closes.rawValue }
    }
    let deciding = closers.isEmpty ? brought : closers
    return deciding.allSatisfy { $0.revert != nil } ? deciding.first?.revert : nil
  }
}
