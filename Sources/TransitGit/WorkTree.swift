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
    let marks: [(file: String, operation: String)] = [
      ("rebase-merge", "rebase"), ("rebase-apply/applying", "am"), ("rebase-apply", "rebase"), ("MERGE_HEAD", "merge"),
      ("CHERRY_PICK_HEAD", "cherry-pick"), ("REVERT_HEAD", "revert"), ("sequencer/todo", "cherry-pick"),
      ("BISECT_LOG", "bisect"),
    ]
    if let mark = marks.first(where: { Files.exists("\(layout.gitDirectory)/\($0.file)") }) { return mark.operation }
    // With reftable, these two are refs and not files.
    guard Files.exists(layout.commonDirectory + "/reftable") else { return nil }
    if try objects.resolve("CHERRY_PICK_HEAD") != nil { return "cherry-pick" }
    return try objects.resolve("REVERT_HEAD") == nil ? nil : "revert"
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
  ///
  /// Each entry is removed first. Git would otherwise drop one that is marked skip-worktree, and keep the old content
  /// of one that is marked assume-unchanged.
  ///
  /// - Parameters:
  ///   - paths: What to stage.
  ///   - indexFile: Where.
  ///   - whole: Whether the result must be one file, whatever git is told about split indexes.
  ///   - work: Runs while git does.
  package func stage(
    _ paths: [String], in indexFile: String, whole: Bool = false, meanwhile work: () throws -> Void = {}
  ) throws {
    let settings = whole ? [("core.splitIndex", "false")] : []
    let git = try writingGit.setting(["GIT_INDEX_FILE": indexFile]).configuring(settings)
    let update = ["-c", "core.safecrlf=false", "update-index"]
    let addition = ["--add", "--remove", "--replace"]
    let sorted = paths.sorted()
    let input: [UInt8] = sorted.flatMap { Array($0.utf8) + [0] }
    let fitsCommandLine = input.count < 200_000 && !sorted.contains { $0.hasPrefix("-") }
    if fitsCommandLine {
      let removal = ["--force-remove"] + sorted + ["--no-force-remove"]
      try git.output(update + removal + addition + sorted, meanwhile: work)
    } else {
      try git.output(["update-index", "--force-remove", "-z", "--stdin"], input: input)
      try git.output(update + addition + ["-z", "--stdin"], input: input, meanwhile: work)
    }
  }

  /// The files below a folder that differ from HEAD, in the index or the working tree, or are new.
  package func changedPaths(under folder: String) throws -> [String] {
    let arguments = [
      "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules", "--", folder,
    ]
    return try git.fields(arguments).map { String(decoding: $0.utf8.dropFirst(3), as: UTF8.self) }
  }

  /// The files whose changes git has been told to overlook, each with the arguments that take that mark off.
  package func overlookedFiles() throws -> [(path: String, unmarking: [String])] {
    try git.fields(["ls-files", "-v", "-z"]).compactMap { entry in
      guard let tag = entry.first, tag == "S" || tag.isLowercase else { return nil }
      let path = String(entry.dropFirst(2))
      return (path, ["update-index", tag == "S" ? "--no-skip-worktree" : "--no-assume-unchanged", "--", path])
    }
  }

  /// The files below a folder that the index has.
  package func trackedPaths(under folder: String) throws -> [String] {
    try git.fields(["ls-files", "-z", "--", folder])
  }

  /// Those of some paths that the index does not have.
  package func untracked(among paths: [String]) throws -> [String] {
    guard !paths.isEmpty else { return [] }
    let tracked = Set(try git.fields(["ls-files", "-z"]))
    return paths.filter { !tracked.contains($0) }
  }

  package func unmergedEntries(under folder: String) throws -> [UnmergedEntry] {
    try entries(listedBy: "--unmerged", under: folder)
  }

  private func entries(listedBy option: String, under folder: String) throws -> [UnmergedEntry] {
    try git.fields(["ls-files", option, "-z", "--", folder]).compactMap { field in
      let words = field.prefix { $0 != "\t" }.split(separator: " ")
      guard words.count == 3, words[0].hasPrefix("100"), let blob = ObjectID(words[1]), let stage = Int(words[2]) else {
        return nil
      }
      return UnmergedEntry(path: String(field.drop { $0 != "\t" }.dropFirst()), stage: stage, blob: blob)
    }
  }

  /// The files below a folder that the index holds as merged, with their blobs.
  package func mergedEntries(under folder: String) throws -> [(path: String, blob: ObjectID)] {
    try entries(listedBy: "--stage", under: folder).filter { $0.stage == 0 }.map { ($0.path, $0.blob) }
  }

  /// The tracked files below a folder that hold conflict markers.
  package func filesWithConflictMarkers(under folder: String) throws -> [String] {
    let arguments = ["grep", "--files-with-matches", "--no-color", "-z", "-e", "^<<<<<<<", "--", folder]
    return try git.optionalLines(arguments)?.flatMap { $0.split(separator: "\0").map(String.init) } ?? []
  }

  /// The rule that ignores a path, as `file:line:pattern`; nil if none does.
  package func ignoreRule(for path: String) throws -> String? {
    guard try git.plainProcess(["check-ignore", "--no-index", "--quiet", path]).run().succeeded else { return nil }
    return String(
      try git.plainProcess(["check-ignore", "--no-index", "--verbose", path]).run().text.prefix { $0 != "\t" })
  }

  /// Whether a sparse checkout leaves out a folder at the root, in which case git would remove its files.
  package func isOutsideSparseCone(_ folder: String) throws -> Bool {
    guard try config.flag("core.sparseCheckout") == true, try config.flag("core.sparseCheckoutCone") == true else {
      return false
    }
    return try !git.lines(["sparse-checkout", "list"]).contains(folder)
  }

  /// Moves the working files and an index file from one commit to another, as a fast-forward does.
  ///
  /// Git refuses, and touches nothing, if an uncommitted change is in the way. It does overwrite ignored files.
  ///
  /// - Parameter lock: Kept open by git, so that the lock lasts until git is done even if this process is killed.
  package func checkOut(_ new: ObjectID, over old: ObjectID, in indexFile: String, holding lock: Descriptor) throws {
    let git = try writingGit.setting(["GIT_INDEX_FILE": indexFile])
    let steps = [
      ["update-index", "-q", "--ignore-submodules", "--unmerged", "--refresh"],
      ["read-tree", "-m", "-u", "--no-recurse-submodules", "\(old)", "\(new)"],
    ]
    for arguments in steps {
      var process = git.process(arguments)
      process.inherited = lock
      let result = try process.run()
      guard !result.succeeded else { continue }
      let action = "update the working tree"
      let refusals = ["would be overwritten", "would be removed", "would lose", "not uptodate", "resolve your current"]
      let isRefusal = refusals.contains { result.errorText.contains($0) }
      throw GitError(ifDiskIsFull: result, trying: action)
        ?? GitError(action, result.errorText, kind: isRefusal ? .dirty : .other)
    }
  }

  /// What a checkout writes for a blob at a path, after any conversion of line ends and any filter.
  package func workingContent(of blob: ObjectID, at path: String) throws -> [UInt8] {
    try git.output(["cat-file", "--filters", "--path=" + path, "\(blob)"])
  }

  /// Writes files as a commit has them, and leaves the user's index alone.
  package func restore(_ paths: [String], from commit: ObjectID, using scratchIndex: String) throws {
    let git = try writingGit.setting(["GIT_INDEX_FILE": scratchIndex])
    try git.output(["read-tree", "\(commit)"])
    try git.output(["checkout-index", "--force", "-z", "--stdin"], input: paths.flatMap { Array($0.utf8) + [0] })
  }
}
