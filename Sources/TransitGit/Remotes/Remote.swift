/// Another repository: a remote's name, or a URL where git's configuration gives one in place of a name.
package struct Remote: Sendable, Hashable {
  /// The name or URL that git's configuration uses.
  package let name: String
  /// One of the remote's URLs, to use alone for both fetching and pushing. Nil leaves the choice to git.
  package private(set) var onlyURL: String?

  package init(_ name: String) { self.name = name }

  package func through(_ url: String) -> Remote {
    var remote = self
    remote.onlyURL = url
    return remote
  }

  /// What to call it in a message.
  package var title: String { GitError.redacted(onlyURL ?? name) }
}

/// Where git would fetch from and push to.
extension GitConfig {
  /// The URL that a remote is fetched from, as it is configured.
  package func url(of remote: String) -> String? { list("remote.\(remote).url").first }

  /// The URL that a fetch contacts.
  package func fetchURL(of remote: Remote) -> String {
    remote.onlyURL ?? rewritten(url(of: remote.name) ?? remote.name)
  }

  /// The URLs that a push contacts.
  package func pushURLs(of remote: Remote) -> [String] {
    if let url = remote.onlyURL { return [url] }
    let explicit = list("remote.\(remote.name).pushurl")
    guard explicit.isEmpty else { return explicit.map(rewritten) }
    let urls = remotes.contains(remote.name) ? list("remote.\(remote.name).url") : [remote.name]
    let redirected = urls.compactMap { rewriting($0, by: "pushInsteadOf") }
    return redirected.isEmpty ? urls.map(rewritten) : redirected
  }

  /// Whether a push goes to the one place that a fetch reads.
  package func pushesWhereItFetches(_ remote: Remote) -> Bool { pushURLs(of: remote) == [fetchURL(of: remote)] }

  /// The remote that `git pull` uses on a branch, if the configuration names one.
  package func pullRemote(ofBranch branch: String) -> String? { remote(at: "branch.\(branch).remote") }

  /// The full name of the remote's ref that `git pull` merges into a branch, if the configuration names one.
  package func pulledRef(ofBranch branch: String) -> String? {
    self["branch.\(branch).merge"].map { $0.hasPrefix("refs/") ? $0 : "refs/heads/" + $0 }
  }

  /// The remote that `git push` uses on a branch, if the configuration names another way than by `pullRemote`.
  package func pushRemote(ofBranch branch: String) -> String? {
    remote(at: "branch.\(branch).pushRemote") ?? remote(at: "remote.pushDefault")
  }

  /// The full name of the ref that `git push REMOTE BRANCH` updates.
  package func pushTarget(ofBranch branch: String, on remote: Remote) -> String {
    let ref = "refs/heads/" + branch
    for refspec in all("remote.\(remote.name).push").map(Refspec.init) {
      let isWholeName = ["HEAD", branch].contains(refspec.source)
      guard let target = isWholeName ? refspec.destination : refspec.destination(of: ref) else { continue }
      return target.hasPrefix("refs/") ? target : "refs/heads/" + target
    }
    let followsUpstream = ["upstream", "tracking"].contains(self["push.default"])
    guard followsUpstream, pullRemote(ofBranch: branch) == remote.name else { return ref }
    return pulledRef(ofBranch: branch) ?? ref
  }

  /// The ref in which the user's own fetches keep a remote's branch; nil for a bare URL.
  package func trackingRef(of branch: String, on remote: Remote) -> String? {
    guard remotes.contains(remote.name), fetchURL(of: remote) == fetchURL(of: Remote(remote.name)) else { return nil }
    let mapped = all("remote.\(remote.name).fetch").compactMap { Refspec($0).destination(of: "refs/heads/" + branch) }
    return mapped.first { $0.hasPrefix("refs/remotes/") } ?? "refs/remotes/\(remote.name)/\(branch)"
  }

  /// Whether a plain `git fetch` brings a remote's branch.
  package func fetches(_ branch: String, from remote: Remote) -> Bool {
    all("remote.\(remote.name).fetch").contains { Refspec($0).destination(of: "refs/heads/" + branch) != nil }
  }

  /// A setting that holds a remote's name or URL. `.` is this repository, and any other word is a remote that is gone.
  private func remote(at key: String) -> String? {
    guard let name = self[key] else { return nil }
    return remotes.contains(name) || name.contains("/") || name.contains(":") ? name : nil
  }

  /// The values of a key since an empty one cleared them.
  private func list(_ key: String) -> [String] { Array(all(key).reversed().prefix { !$0.isEmpty }.reversed()) }

  private func rewritten(_ url: String) -> String { rewriting(url, by: "insteadOf") ?? url }

  private func rewriting(_ url: String, by rule: String) -> String? {
    let rules = subsections(of: "url", setting: rule).flatMap { base in
      all("url.\(base).\(rule)").map { (prefix: $0, base: base) }
    }
    let longest = rules.filter { url.hasPrefix($0.prefix) }.max { $0.prefix.count < $1.prefix.count }
    return longest.map { $0.base + url.dropFirst($0.prefix.count) }
  }
}

/// A rule such as `+refs/heads/*:refs/remotes/origin/*`.
struct Refspec {
  let source: String
  let destination: String?

  init(_ text: String) {
    let sides = text.drop { $0 == "+" }.split(separator: ":", maxSplits: 1, omittingEmptySubsequences: false)
    source = String(sides[0])
    destination = sides.count == 2 && !sides[1].isEmpty ? String(sides[1]) : nil
  }

  func destination(of ref: String) -> String? {
    guard let star = source.firstIndex(of: "*") else { return source == ref ? destination : nil }
    let prefix = source[..<star]
    let suffix = source[star...].dropFirst()
    guard ref.hasPrefix(prefix), ref.dropFirst(prefix.count).hasSuffix(suffix) else { return nil }
    return destination?.replacing("*", with: ref.dropFirst(prefix.count).dropLast(suffix.count))
  }
}
