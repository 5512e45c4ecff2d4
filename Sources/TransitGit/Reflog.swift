import TransitSystem

/// One move of a ref, as git logged it.
struct ReflogEntry {
  /// Where the ref went.
  let commit: ObjectID
  let reason: String
  let seconds: Int64
  /// When its log was last written, in nanoseconds; nil where logs are not files.
  let logModified: Int64?
  let isNewest: Bool

  /// Whether it is certain that this move came after another. Within one second, only the logs' files can tell.
  func isSurelyLater(than other: ReflogEntry) -> Bool {
    guard seconds == other.seconds else { return seconds > other.seconds }
    guard isNewest, let logModified, let otherModified = other.logModified else { return false }
    return logModified > otherModified
  }

  /// Whether the move put other commits in the place of the old ones, as opposed to only leaving those.
  var replacedCommits: Bool { reason.hasPrefix("commit (amend)") || reason.hasPrefix("filter-branch") || isRebase }

  /// Whether the commit was made by this move, as opposed to fetched or found.
  var madeCommit: Bool {
    ["commit", "cherry-pick", "revert", "am:", "transit: "].contains(where: reason.hasPrefix)
  }

  /// For a remote-tracking ref: whether this clone put the commit on the remote, or held it while it was there.
  var isOwnPush: Bool { reason == "update by push" || reason == "transit: follow" }

  /// For HEAD: the branch that it named before this move, if the move changed that.
  var formerBranch: String? {
    let words = reason.split(separator: " ").map(String.init)
    if reason.hasPrefix("checkout: moving from "), words.count > 3 { return "refs/heads/" + words[3] }
    return reason.hasPrefix("Branch: renamed ") && words.count > 2 ? words[2] : nil
  }

  /// For HEAD: whether the move can have changed branches without saying from which.
  var hidesBranch: Bool { isRebase || reason.hasPrefix("commit (initial)") }

  /// A rebase names its steps in brackets, after `rebase` or the `pull` command that began it.
  private var isRebase: Bool { (reason.hasPrefix("rebase") || reason.hasPrefix("pull")) && reason.contains("):") }
}

extension Repository {
  /// A ref's moves, newest first. A ref that does not exist has none.
  func reflog(of ref: String) throws -> [ReflogEntry] {
    guard try objects.resolve(ref) != nil else { return [] }
    let format = ["--no-show-signature", "--no-notes", "--date=unix", "--format=%H %gd %gs"]
    let folder = ref == "HEAD" ? layout.gitDirectory : layout.commonDirectory
    let modified = Files.status("\(folder)/logs/\(ref)")?.modified
    return try git.lines(["log", "--walk-reflogs"] + format + [ref, "--"]).enumerated().compactMap { index, line in
      let words = line.split(separator: " ", maxSplits: 2, omittingEmptySubsequences: false)
      guard words.count == 3, let commit = ObjectID(words[0]) else { return nil }
      // The selector ends in "@{SECONDS}".
      let seconds = words[1].dropLast().split(separator: "{").last.flatMap { Int64($0) } ?? 0
      return ReflogEntry(
        commit: commit, reason: String(words[2]), seconds: seconds, logModified: modified, isNewest: index == 0)
    }
  }

  /// HEAD's moves, newest first, each with the branch that it was on where that is known.
  ///
  /// Unlike a branch's own log, this outlives deleting and renaming the branch.
  func headReflog(current: String) throws -> [(entry: ReflogEntry, branch: String?)] {
    var branch: String? = current
    return try reflog(of: "HEAD").map { entry in
      if entry.hidesBranch { branch = nil }
      defer { branch = entry.formerBranch ?? branch }
      return (entry, branch)
    }
  }

  /// The last commit that this worktree made on each branch, even one that is gone.
  package func lastCommitsOfBranches() throws -> [String: (commit: ObjectID, seconds: Int64)] {
    let made = try headReflog(current: objects.currentBranch() ?? "HEAD").filter(\.entry.madeCommit)
    return Dictionary(
      made.compactMap { entry, branch in
        branch.map { (String($0.dropFirst("refs/heads/".count)), (entry.commit, entry.seconds)) }
      }
    ) { first, _ in first }
  }

  /// Where a ref was before the first entry of its log. A clone does not log its remote-tracking refs.
  func valueBeforeReflog(of ref: String) -> ObjectID? {
    guard let log = try? Descriptor(opening: "\(layout.commonDirectory)/logs/\(ref)", flags: O_RDONLY) else {
      return nil
    }
    defer { log.close() }
    var start: [UInt8] = []
    guard (try? log.readSome(into: &start, atMost: 65)) == true else { return nil }
    return ObjectID(String(decoding: start.prefix { $0 != .space }, as: UTF8.self))
  }
}
