import TransitSystem

/// One move of a ref, as git logged it.
struct ReflogEntry {
  /// Where the ref went.
  let commit: ObjectID
  let reason: String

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
  var hidesBranch: Bool { reason.contains("rebase") && reason.contains("):") || reason.hasPrefix("commit (initial)") }
}

extension Repository {
  /// A ref's moves, newest first. A ref that does not exist has none.
  func reflog(of ref: String) throws -> [ReflogEntry] {
    guard try objects.resolve(ref) != nil else { return [] }
    let arguments = ["log", "--walk-reflogs", "--no-show-signature", "--no-notes", "--format=%H %gs", ref, "--"]
    return try git.lines(arguments).compactMap { line in
      let name = line.prefix { $0 != " " }
      return ObjectID(name).map { ReflogEntry(commit: $0, reason: String(line.dropFirst(name.count + 1))) }
    }
  }

  /// HEAD's moves, by the branch that it was on. Unlike a branch's own log, this outlives deleting and renaming it.
  func headReflogByBranch(current: String) throws -> [String: [ReflogEntry]] {
    var entries: [String: [ReflogEntry]] = [:]
    var branch: String? = current
    for entry in try reflog(of: "HEAD") {
      if entry.hidesBranch { branch = nil }
      if let branch { entries[branch, default: []].append(entry) }
      branch = entry.formerBranch ?? branch
    }
    return entries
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
