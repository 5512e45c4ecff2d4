/// What git and the forges write in a commit's message about where it came from.
package struct CommitText {
  /// For `git log --grep`: any message that has something of this matches.
  package static let pattern =
    #"^(Merge|Revert|Reapply)|This reverts commit|cherry picked from|See merge request|\([#!][0-9]+\)"#

  /// The branch that a merge brought in, perhaps after the name of its remote or its owner.
  package private(set) var branch: String?
  /// The branch that it was merged into, if the message says.
  package private(set) var target: String?
  package private(set) var pullRequest: PullRequest?
  /// The names of the commits that it reverts, which may be short.
  package private(set) var reverted: [String] = []
  package private(set) var revertedPullRequest: Int?
  package private(set) var revertedSubject: String?
  /// The commits that it is a copy of.
  package private(set) var originals: [String] = []

  package init(_ message: String) {
    let lines = message.lines.map(\.trimmed)
    read(subject: lines[0])
    for line in lines.dropFirst() {
      if let name = line.removingPrefix("This reverts commit ")?.commitName { reverted.append(name) }
      if let name = line.removingPrefix("(cherry picked from commit ")?.commitName { originals.append(name) }
      if let number = line.removingPrefix("See merge request ")?.number(after: "!") {
        pullRequest = PullRequest(number, on: .gitLab)
      }
      if let number = line.removingPrefix("Reviewed-on: ")?.number(after: "/pulls/") {
        pullRequest = PullRequest(number, on: .gitea)
      }
      if let rest = line.removingPrefix("Reverts "), !rest.contains(" ") {
        revertedPullRequest = rest.number(after: "#")
      }
      if let rest = line.removingPrefix("This reverts merge request ") { revertedPullRequest = rest.number(after: "!") }
    }
  }

  private mutating func read(subject: String) {
    if let rest = subject.removingPrefix("Merge pull request #") {
      pullRequest = Int(rest.prefix(while: \.isNumber)).map { PullRequest($0, on: .gitHub) }
      branch = rest.text(after: " from ")?.pieces(separatedBy: " ")[0]
    } else if subject.hasPrefix("Merge pull request '"), let rest = subject.text(after: "' (#") {
      pullRequest = Int(rest.prefix(while: \.isNumber)).map { PullRequest($0, on: .gitea) }
      branch = rest.text(after: ") from ")?.pieces(separatedBy: " ")[0].pieces(separatedBy: ":").last
      target = rest.text(after: " into ")
    } else if let rest = ["Merge branch '", "Merge remote-tracking branch '", "Merge tag '"].lazy.compactMap(
      subject.removingPrefix
    ).first {
      branch = rest.cut(at: "'")?.before
      target = rest.text(after: " into ")
    } else if subject.hasSuffix(")"), let last = subject.pieces(separatedBy: " ").last {
      pullRequest =
        last.number(after: "(#").map { PullRequest($0, on: nil) }
        ?? last.number(after: "(!").map { PullRequest($0, on: .gitLab) }
    }
    if Self.isQuotingRevert(subject), let quoted = subject.cut(at: "\"")?.after, let end = quoted.lastIndex(of: "\"") {
      revertedSubject = subject.hasPrefix("Revert") ? Self.plain(String(quoted[..<end])) : nil
    }
  }

  /// Whether a line repeats the subject of a commit that is taken back, as git and the forges word it.
  static func isQuotingRevert(_ line: String) -> Bool {
    let start = line.drop { "* -".contains($0) }.prefix(30).lowercased()
    return ["revert \"", "this reverts commit ", "merge pull request 'revert \""].contains(where: start.hasPrefix)
  }

  /// A subject without the numbers that squashes have added to it.
  package static func plain(_ subject: String) -> String {
    var words = subject.pieces(separatedBy: " ")
    while words.count > 1, let last = words.last, last.hasSuffix(")"),
      last.number(after: "(#") ?? last.number(after: "(!") != nil
    { words.removeLast() }
    return words.joined(separator: " ")
  }
}

/// A pull request, as a commit's message names it.
package struct PullRequest: Hashable, Sendable {
  package enum Forge: String, Sendable {
    case gitHub = "/pull/"
    case gitLab = "/-/merge_requests/"
    case gitea = "/pulls/"
  }

  package let number: Int
  /// Nil where several write it alike.
  package let forge: Forge?

  package init(_ number: Int, on forge: Forge?) {
    self.number = number
    self.forge = forge
  }

  /// Its link, or just its number if a remote's URL gives none. Nil on GitLab, where `#12` is an issue.
  package func link(atRemote url: String?) -> String? {
    guard let home = url.flatMap(RepositoryAddress.webPage(of:)) else {
      return (forge == .gitLab ? "!" : "#") + String(number)
    }
    let host = home.pieces(separatedBy: "/")[2]
    if forge == nil, host.contains("gitlab") { return nil }
    let usual: Forge = ["gitea", "forgejo", "codeberg"].contains { host.contains($0) } ? .gitea : .gitHub
    return home + (forge ?? usual).rawValue + String(number)
  }
}

extension String {
  fileprivate var commitName: String? {
    let name = String(prefix(while: \.isHexDigit)).lowercased()
    return name.count >= 7 ? name : nil
  }

  fileprivate func text(after mark: String) -> String? { ranges(of: mark).last.map { String(self[$0.upperBound...]) } }

  fileprivate func number(after mark: String) -> Int? {
    text(after: mark).flatMap { Int($0.prefix(while: \.isNumber)) }
  }
}
