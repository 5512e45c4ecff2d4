import TransitSystem

/// What is done to the user's own branches when they ask for it, as they would do it: with their hooks and settings.
extension Repository {
  /// The short name of the checked-out branch; none if HEAD is detached. Under jj, the nearest bookmarks.
  package func currentBranchNames() throws -> [String] {
    guard let jujutsu else {
      return try objects.currentBranch().flatMap { $0.hasPrefix("refs/heads/") ? [String($0.dropFirst(11))] : nil }
        ?? []
    }
    let bookmarks = try knownBookmarks ?? jujutsu.nearestBookmarks()
    knownBookmarks = bookmarks
    return bookmarks
  }

  /// Checks out a branch, and first makes it at HEAD if it is new.
  package func switchBranch(to name: String, creating: Bool) throws {
    knownBookmarks = nil
    if let jujutsu { return try jujutsu.start(on: name, creating: creating) }
    try runAsUser(["switch", "--quiet"] + (creating ? ["--no-track", "--create"] : []) + [name])
  }

  /// Goes back to what was checked out before, and deletes a branch that has nothing of its own.
  package func switchBack(deleting name: String?) throws {
    if let jujutsu { return try name.map(jujutsu.forget) ?? () }
    try runAsUser(["checkout", "--quiet", "@{-1}"])
    if let name { try runAsUser(["branch", "--quiet", "--delete", name]) }
  }

  /// Checks out a branch in a new worktree, and first makes it at HEAD if it is new.
  package func addWorktree(at path: String, on branch: String, creating: Bool) throws {
    // Git still lists a worktree whose folder was deleted by hand, and would refuse its path and its branch.
    if !layout.absentWorktrees.isEmpty { _ = try git.plainProcess(["worktree", "remove", "--", path]).run() }
    try runAsUser(["worktree", "add", "--quiet"] + (creating ? ["--no-track", "-b", branch, path] : [path, branch]))
  }

  /// Removes a worktree, and says whether it did. Git refuses one that is locked, or has changes or submodules.
  package func removeWorktree(at path: String) throws -> Bool {
    // Git would go by the user's settings for what counts as a change.
    let strict = git.configuring([("status.showUntrackedFiles", "all"), ("diff.ignoreSubmodules", "none")])
    return try strict.plainProcess(["worktree", "remove", "--", path]).run().succeeded
  }

  /// The commits that this worktree has had checked out.
  package func formerHeads() throws -> [ObjectID] {
    Array(Set(try git.lines(["rev-list", "--walk-reflogs", "HEAD", "--"]).compactMap { ObjectID($0) }))
  }

  /// The nearest tag in the history of a commit.
  package func latestTag(under commit: ObjectID) throws -> String? {
    let result = try git.process(["describe", "--tags", "--abbrev=0", commit.description]).run()
    // Git fails alike for a repository with no tags and for a commit with none below it.
    return result.succeeded ? result.text.split(separator: "\n").first.map(String.init) : nil
  }

  /// When a tag was made, if it is annotated, and else when its commit was. Nil if the name is no tag's.
  package func seconds(ofTag name: String) throws -> Int64? {
    try git.lines(["for-each-ref", "--count=1", "--format=%(creatordate:unix)", "refs/tags/" + name]).first.flatMap {
      Int64($0)
    }
  }

  private func runAsUser(_ arguments: [String]) throws {
    let result = try git.plainProcess(arguments).run()
    guard result.succeeded else { throw GitCommand.failure(arguments, result) }
  }
}
