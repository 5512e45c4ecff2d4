import TransitSystem

/// One side of a path that a merge left unmerged.
package struct UnmergedEntry: Sendable {
  package let path: String
  /// 1 for the ancestor, 2 for ours, 3 for theirs.
  package let stage: Int
  package let blob: ObjectID
}

/// The index and the working tree, which only the git executable may write.
extension Repository {
  /// The git operation that is under way, such as "merge"; a commit made now would break it or be lost with it.
  package func operationInProgress() throws -> String? {
    let marks = [
      ("rebase-merge", "rebase"), ("rebase-apply/applying", "am"), ("rebase-apply", "rebase"), ("MERGE_HEAD", "merge"),
      ("CHERRY_PICK_HEAD", "cherry-pick"), ("REVERT_HEAD", "revert"), ("sequencer/todo", "cherry-pick"),
      ("BISECT_LOG", "bisect"),
    ]
    if let mark = marks.first(where: { Files.exists("\(layout.gitDirectory)/\($0.0)") }) { return mark.1 }
    guard Files.exists(layout.commonDirectory + "/reftable") else { return nil }
    return try marks[4...5].first { try objects.resolve($0.0) != nil }?.1
  }

  /// Whether this process runs inside a hook of a commit that git has not made yet.
  ///
  /// - Parameter variables: The environment before it was cleaned for child processes.
  package func isInsideUnfinishedCommit(variables: [String: String]) throws -> Bool {
    guard let index = variables["GIT_INDEX_FILE"], let date = variables["GIT_AUTHOR_DATE"],
      Files.realPath(index.resolved(against: layout.workTree).parentPath) == Files.realPath(layout.gitDirectory)
    else { return false }
    if index.hasSuffix(".lock") { return true }
    // Git gives the hooks before and after a commit the same environment, so look for the hook's name.
    for command in Host.ancestry.prefix(while: { $0.first?.lastPathName != "git" }) {
      let names = command.prefix(3).map(\.lastPathName)
      if names.contains(where: ["post-commit", "post-rewrite", "post-merge"].contains) { return false }
      if names.contains(where: ["pre-commit", "prepare-commit-msg", "commit-msg", "pre-merge-commit"].contains) {
        return true
      }
    }
    // The hook replaced itself with this process. The commit is made if HEAD has its date and nothing is staged.
    guard let head = try objects.resolve("HEAD"), let author = try objects.commit(head).author,
      date.hasPrefix("@\(author.seconds) ")
    else { return true }
    return try git.optionalLines(["diff-index", "--cached", "--quiet", "HEAD", "--"]) == nil
  }

  /// Makes an index file agree with the working files at some paths.
  package func stage(_ paths: [String], in indexFile: String) throws {
    try git.setting(["GIT_INDEX_FILE": indexFile]).output(
      ["-c", "core.safecrlf=false", "update-index", "--add", "--remove", "--replace", "-z", "--stdin"],
      input: paths.sorted().flatMap { Array($0.utf8) + [0] })
  }

  /// The files below a folder that differ from HEAD, in the index or the working tree, or are new.
  package func changedPaths(under folder: String) throws -> [String] {
    let arguments = [
      "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules", "--", folder,
    ]
    return try git.fields(arguments).map { String(decoding: $0.utf8.dropFirst(3), as: UTF8.self) }
  }

  package func unmergedEntries(under folder: String) throws -> [UnmergedEntry] {
    try git.fields(["ls-files", "--unmerged", "-z", "--", folder]).compactMap { field in
      let words = field.prefix { $0 != "\t" }.split(separator: " ")
      guard words.count == 3, words[0].hasPrefix("100"), let blob = ObjectID(words[1]), let stage = Int(words[2]) else {
        return nil
      }
      return UnmergedEntry(path: String(field.drop { $0 != "\t" }.dropFirst()), stage: stage, blob: blob)
    }
  }

  /// Moves the branch and the working tree forward. Git refuses if that would touch a dirty or ignored file.
  ///
  /// - Parameter lock: Kept open by git, so that the lock lasts until git is done even if this process is killed.
  package func fastForward(_ branch: String, to commit: ObjectID, holding lock: Descriptor) throws {
    let variables = ["GIT_REFLOG_ACTION": "transit sync", "TRANSIT_NOTHING": ""]
    var process = git.setting(variables).process([
      "--config-env=branch.\(branch).mergeOptions=TRANSIT_NOTHING", "-c", "submodule.recurse=false", "merge", "--quiet",
      "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", "--no-stat", "\(commit)",
    ])
    process.inherited = lock
    let result = try process.run()
    guard result.succeeded else {
      throw GitError(
        "update the working tree", result.errorText, kind: result.errorText.contains(".lock") ? .locked : .other)
    }
    guard try objects.resolve("HEAD") == commit else { throw GitError("update the working tree", "HEAD did not move") }
  }
}
