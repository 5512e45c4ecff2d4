/// A commit and the files that it changed, from `git log --raw`.
package struct LogEntry: Sendable {
  package struct File: Sendable {
    package let path: String
    /// The blob in each parent; nil where the parent has no such file.
    package let old: [ObjectID?]
    package let new: ObjectID?

    package var inFirstParent: ObjectID? { old.first ?? nil }
  }

  package let commit: ObjectID
  package let parents: [ObjectID]
  package let author: Signature
  package let subject: String
  package var files: [File] = []
}

/// Which commits a log lists, newest first.
package struct LogQuery: Sendable {
  package var tips: [ObjectID]
  package var paths: [String]
  /// Where the walk may stop. Git can still list some of their commits, which `confine` takes out.
  package var excluded: [ObjectID] = []
  /// Whether every ref is a tip too.
  package var includesAllRefs = false
  /// Whether no commit may come before its child, whatever the clocks said. That takes longer.
  package var isStrictlyOrdered = false
  /// Only the commits of this author's email, without merges and without what a merge discarded.
  package var author: String?
  /// Seconds since 1970. The walk ends at the first commit that is older.
  package var committedSince: Int64?
  package var page: Range<Int>?

  package init(from tips: [ObjectID], paths: [String]) {
    self.tips = tips
    self.paths = paths
  }

  fileprivate var arguments: [String] {
    var arguments = ["--full-history"]
    if let author { arguments = ["--no-merges", "--no-use-mailmap", "--fixed-strings", "--author=<\(author)>"] }
    if isStrictlyOrdered { arguments.append("--date-order") }
    if let committedSince, committedSince > 0 { arguments.append("--max-age=\(committedSince)") }
    if let page { arguments += ["--skip=\(page.lowerBound)", "-n", "\(page.count)"] }
    if includesAllRefs { arguments.append("--all") }
    return arguments + tips.map(\.description) + excluded.map { "^\($0)" } + ["--"] + paths
  }
}

extension Repository {
  package func log(_ query: LogQuery) throws -> [LogEntry] { try log(query.arguments) }

  /// The commits that each of two tips has and the other lacks, parents first, with the files that they changed below a folder.
  package func log(between first: ObjectID, and second: ObjectID, under folder: String) throws -> (
    [LogEntry], [LogEntry]
  ) {
    if let ours = try shortLog(of: first, notIn: second, under: folder),
      let theirs = try shortLog(of: second, notIn: first, under: folder)
    {
      return (ours.reversed(), theirs.reversed())
    }
    let sides = [try range(from: [first], notIn: [second]), try range(from: [second], notIn: [first])]
    let listed = try log([
      "--topo-order", "--reverse", "--full-history", "--sparse", "\(first)...\(second)", "--", folder,
    ])
    return (listed.filter { sides[0].contains($0.commit) }, listed.filter { sides[1].contains($0.commit) })
  }

  /// The commits that a tip has and another lacks, newest first, read without git. Nil unless they are few and none is a merge.
  package func shortLog(of tip: ObjectID, notIn other: ObjectID, under folder: String) throws -> [LogEntry]? {
    guard let fork = ShortFork(tip, other, in: self) else { return nil }
    let objects = try objects
    let trees = try (fork.firstSide + [fork.base]).map {
      try objects.item(at: folder, in: objects.root(of: $0)).flatMap { $0.isFolder ? $0.id : nil }
    }
    var entries: [LogEntry] = []
    for (index, id) in fork.firstSide.enumerated() {
      let commit = try objects.commit(id)
      guard let author = commit.author else { return nil }
      let files = try objects.changes(from: trees[index + 1], to: trees[index], prefix: folder + "/").map { change in
        let blobs = [change.old, change.new].map { $0?.isFile == true ? $0?.id : nil }
        return LogEntry.File(path: change.path, old: [blobs[0]], new: blobs[1])
      }
      entries.append(
        LogEntry(
          commit: id, parents: commit.parents, author: author, subject: String(commit.message.prefix { !$0.isNewline }),
          files: files))
    }
    return entries
  }

  /// Runs `git log` with more arguments, which must end in `--` and any paths. A merge lists the files that differ
  /// from all of its parents.
  private func log(_ arguments: [String]) throws -> [LogEntry] {
    let fixed = [
      "-c", "log.follow=false", "-c", "log.showRoot=true", "log", "--no-show-signature", "--no-renames", "--no-notes",
      "--no-color", "--no-abbrev", "--encoding=UTF-8", "--raw", "-c", "-z",
      "--format=%x01%H %P%n%aN <%aE> %at +0000%n%s",
    ]
    var entries: [LogEntry] = []
    var fields = try git.output(fixed + arguments).split(separator: 0)[...]
    while let field = fields.popFirst()?.drop(while: { $0 == .lineFeed }) {
      if field.first == 1 {
        let lines = field.dropFirst().split(separator: .lineFeed, omittingEmptySubsequences: false)
          .map { String(decoding: $0, as: UTF8.self) }
        let ids = lines[0].split(separator: " ").compactMap { ObjectID($0) }
        guard lines.count >= 3, let commit = ids.first, let author = Signature(lines[1]) else {
          throw GitError("read the log", "its output is malformed")
        }
        entries.append(LogEntry(commit: commit, parents: Array(ids.dropFirst()), author: author, subject: lines[2]))
      } else if field.first == .colon, !entries.isEmpty, let path = fields.popFirst() {
        // One colon for each parent; then a mode and a blob for each parent and for the result.
        let sides = field.prefix { $0 == .colon }.count + 1
        let words = String(decoding: field.dropFirst(sides - 1), as: UTF8.self).split(separator: " ")
        let blobs = zip(words, words.dropFirst(sides)).prefix(sides).map { $0.hasPrefix("100") ? ObjectID($1) : nil }
        let file = LogEntry.File(
          path: String(decoding: path, as: UTF8.self), old: blobs.dropLast(), new: blobs.last ?? nil)
        entries[entries.count - 1].files.append(file)
      }
    }
    return entries
  }
}
