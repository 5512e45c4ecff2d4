/// Questions about history. All but the plainest go to the git executable, which alone copes with shallow clones.
extension Repository {
  package func mergeBases(_ first: ObjectID, _ others: [ObjectID]) throws -> [ObjectID] {
    if others.count == 1, let fork = ShortFork(first, others[0], in: self) { return [fork.base] }
    return try git.optionalLines(["merge-base", "--all", "\(first)"] + others.map(\.description))?.compactMap {
      ObjectID($0)
    }
      ?? []
  }

  package func isAncestor(_ commit: ObjectID, of other: ObjectID) throws -> Bool {
    if commit == other { return true }
    return try ShortFork(commit, other, in: self).map { $0.base == commit }
      ?? (git.optionalLines(["merge-base", "--is-ancestor", "\(commit)", "\(other)"]) != nil)
  }

  /// The commits that `tip` has and none of `others` has, newest first.
  package func commits(in tip: ObjectID, notIn others: [ObjectID]) throws -> [ObjectID] {
    try range(from: [tip], notIn: others).commits
  }

  /// All that a commit has, each after its parents.
  package func commitsOldestFirst(in tip: ObjectID) throws -> [ObjectID] {
    try walk(["--topo-order", "--reverse"], from: [tip], notIn: []).compactMap { ObjectID($0) }
  }

  /// The parents of each commit that one of `tips` has and none of `others` has.
  package func parents(ofCommitsIn tips: [ObjectID], notIn others: [ObjectID]) throws -> [ObjectID: [ObjectID]] {
    try range(from: tips, notIn: others).parents
  }

  /// The commits, merges aside, that `tip` has, none of `others` has, and that change something below a folder.
  package func commits(in tip: ObjectID, notIn others: [ObjectID], changing folder: String) throws -> [ObjectID] {
    let listed = try walk(["--full-history", "--no-merges"], from: [tip], notIn: others, paths: [folder])
    return try confine(listed.compactMap { ObjectID($0) }, to: [tip], notIn: others, by: \.self)
  }

  /// Whether a shallow clone lacks some of a commit's history.
  package func isCutShort(_ tip: ObjectID) throws -> Bool {
    guard layout.isShallow else { return false }
    let roots = try walk(["--max-parents=0"], from: [tip], notIn: []).compactMap { ObjectID($0) }
    return try roots.contains { try !objects.commit($0).parents.isEmpty }
  }

  /// The commit by which a branch came to hold another: that one itself, or the merge that brought it.
  package func arrival(of commit: ObjectID, in tip: ObjectID) throws -> ObjectID? {
    guard try isAncestor(commit, of: tip) else { return nil }
    let descendants = Set(try walk(["--ancestry-path"], from: [tip], notIn: [commit]))
    let mainLine = try walk(["--first-parent"], from: [tip], notIn: [commit])
    guard let merge = mainLine.last(where: descendants.contains).flatMap({ ObjectID($0) }) else { return commit }
    return try objects.commit(merge).parents.first == commit ? commit : merge
  }

  /// Where a branch stood at a time, by its first parents; nil if it is younger.
  package func commit(before seconds: Int64, under tip: ObjectID) throws -> ObjectID? {
    let arguments = ["rev-list", "-1", "--first-parent", "--min-age=\(max(0, seconds))", "\(tip)", "--"]
    return try git.lines(arguments).first.flatMap { ObjectID($0) }
  }

  /// Git's own list of a range, which can hold too much. See ``CommitRange``.
  func walk(_ options: [String], from tips: [ObjectID], notIn others: [ObjectID], paths: [String] = []) throws
    -> [String]
  {
    try walk(options, revisions: tips.map(\.description) + others.map { "^\($0)" }, paths: paths)
  }

  /// There can be more revisions than a command line holds, so they go through standard input.
  func walk(_ options: [String] = [], revisions: [String], paths: [String] = []) throws -> [String] {
    let input = revisions.map { $0 + "\n" }.joined()
    return try git.lines(["rev-list"] + options + ["--stdin", "--"] + paths, input: Array(input.utf8))
  }

  /// The commit that a user's revision names, or nil if it names none.
  package func commit(named revision: String) throws -> ObjectID? {
    guard !revision.hasPrefix("-"), !revision.hasPrefix("^"), !revision.isEmpty else { return nil }
    if let branch = try plainBranch(revision) { return branch }
    let result = try git.process(["rev-parse", "--quiet", "--verify", revision + "^{commit}"]).run()
    return result.succeeded ? ObjectID(result.text.prefix { !$0.isNewline }) : nil
  }

  /// The commit with a full hex name; nil if the text is no such name, or this clone lacks the commit.
  package func commit(withID text: String) throws -> ObjectID? { ObjectID(text) == nil ? nil : try commit(named: text) }

  /// The tip of the branch that a name plainly means, found without starting git. Nil leaves the question to git.
  private func plainBranch(_ name: String) throws -> ObjectID? {
    guard let objects = try objects as? Libgit2Store, ObjectID(name) == nil else { return nil }
    if name == "HEAD" { return try objects.resolve(name) }
    // A name that is no valid ref is an error to libgit2, and may be an expression to git.
    let tips = ["refs/", "refs/tags/", "refs/heads/", "refs/remotes/"].map { try? objects.resolve($0 + name) }
    return tips[0] == nil && tips[1] == nil ? tips[2] ?? tips[3] : nil
  }
}
