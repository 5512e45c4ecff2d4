/// Questions about history. They go to the git executable, which alone copes with shallow clones.
extension Repository {
  package func mergeBases(_ first: ObjectID, _ others: [ObjectID]) throws -> [ObjectID] {
    try git.optionalLines(["merge-base", "--all", "\(first)"] + others.map(\.description))?.compactMap { ObjectID($0) }
      ?? []
  }

  package func isAncestor(_ commit: ObjectID, of other: ObjectID) throws -> Bool {
    try commit == other || git.optionalLines(["merge-base", "--is-ancestor", "\(commit)", "\(other)"]) != nil
  }

  /// The newest commit that `ref` has ever pointed at and `commit` builds on.
  package func forkPoint(of commit: ObjectID, from ref: String) throws -> ObjectID? {
    try git.optionalLine(["merge-base", "--fork-point", ref, "\(commit)"]).flatMap { ObjectID($0) }
  }

  /// The commits that `tip` has and none of `others` has, newest first.
  package func commits(in tip: ObjectID, notIn others: [ObjectID]) throws -> [ObjectID] {
    try git.lines(["rev-list", "\(tip)"] + others.map { "^\($0)" } + ["--"]).compactMap { ObjectID($0) }
  }

  /// The commit that a user's revision names, or nil if it names none.
  package func commit(named revision: String) throws -> ObjectID? {
    guard !revision.hasPrefix("-"), !revision.hasPrefix("^"), !revision.isEmpty else { return nil }
    if let branch = try plainBranch(revision) { return branch }
    let result = try git.process(["rev-parse", "--quiet", "--verify", revision + "^{commit}"]).run()
    return result.succeeded ? ObjectID(result.text.prefix { !$0.isNewline }) : nil
  }

  /// The tip of the branch that a name plainly means, found without starting git. Nil leaves the question to git.
  private func plainBranch(_ name: String) throws -> ObjectID? {
    guard let objects = try objects as? Libgit2Store, ObjectID(name) == nil else { return nil }
    if name == "HEAD" { return try objects.resolve(name) }
    // A name that is no valid ref is an error to libgit2, and may be an expression to git.
    let tips = ["refs/", "refs/tags/", "refs/heads/", "refs/remotes/"].map { try? objects.resolve($0 + name) }
    return tips[0] == nil && tips[1] == nil ? tips[2] ?? tips[3] : nil
  }

  /// The refs below some prefixes, with their commits. Symbolic refs are left out.
  package func refs(under prefixes: [String], options: [String] = []) throws -> [(name: String, id: ObjectID)] {
    try git.lines(["for-each-ref", "--format=%(objectname) %(refname) %(symref)"] + options + prefixes).compactMap {
      let words = $0.split(separator: " ")
      guard words.count == 2, let id = ObjectID(words[0]) else { return nil }
      return (String(words[1]), id)
    }
  }

  package func isValidBranchName(_ name: String) throws -> Bool {
    try !name.hasPrefix("-") && name != "HEAD" && git.optionalLines(["check-ref-format", "refs/heads/" + name]) != nil
  }
}
