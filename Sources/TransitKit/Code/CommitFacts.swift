import TransitCore

/// The keys under which a commit is found in a ``CommitIndex``. Those of a task are its handle and its old names, and all
/// others have a space.
struct CommitFacts {
  /// How a message names a task.
  enum Naming: String {
    case closes, mentions
    /// Only as the branch that something else was merged into.
    case receives
  }

  private(set) var keys: [String: String] = [:]
  let pullRequest: PullRequest?
  /// For a merge, the branch that it brought in, if its message says.
  let branch: String?

  static func key(ofBranch name: String) -> String { "branch " + name }
  static func key(ofMerge commit: String) -> String { "merge " + commit }
  static func key(reverting commit: String) -> String { "reverts " + commit.prefix(7) }
  static func key(revertingPullRequest number: Int) -> String { "reverts #\(number)" }
  static func key(revertingSubject subject: String) -> String { "reverts \"" + CommitText.plain(subject) }
  static func key(copying commit: String) -> String { "copies " + commit }
  static func isOfTask(_ key: String) -> Bool { !key.contains(" ") }

  /// What the commits that are copies of one have in common, since a cherry-pick keeps both.
  static func likeness(seconds: Int64, subject: String) -> Int64 {
    Int64(bitPattern: Fingerprint.of(CommitText.plain(subject).bytes, seed: UInt64(bitPattern: seconds)))
  }

  init(_ message: String, isMerge: Bool, oldPrefixes: Set<String>) {
    func mentions(in text: String) -> [Mentions.Mention] {
      Mentions.all(in: text) { $0.cut(at: "-").map { oldPrefixes.contains($0.before) } ?? false }
    }
    let text = CommitText(message)
    pullRequest = text.pullRequest
    branch = isMerge ? text.branch : nil
    for (task, closes) in mentions(in: message) where keys[task.description] != Naming.closes.rawValue {
      keys[task.description] = (closes ? Naming.closes : .mentions).rawValue
    }
    if isMerge, let target = text.target {
      let own = Set(
        mentions(in: message.replacing(" into " + target, with: "", maxReplacements: 1)).map(\.task.description))
      for key in keys.keys where !own.contains(key) { keys[key] = Naming.receives.rawValue }
    }
    // What stands before the branch's own name is its remote or its owner.
    for name in [branch, branch?.cut(at: "/")?.after].compactMap({ $0 }) { keys[Self.key(ofBranch: name)] = "" }
    for name in text.reverted { keys[Self.key(reverting: name)] = name }
    if let number = text.revertedPullRequest { keys[Self.key(revertingPullRequest: number)] = "" }
    if let subject = text.revertedSubject { keys[Self.key(revertingSubject: subject)] = text.reverted.first ?? "" }
    for name in text.originals { keys[Self.key(copying: name)] = "" }
  }

  var isEmpty: Bool { keys.isEmpty && pullRequest == nil }
}
