import TransitSystem

/// Fetch and push, through the git executable so that the user's SSH and credential set-up applies.
package final class Transport {
  package let remote: Remote
  let repository: Repository
  private let timeout: Duration
  private var needsTerminal = false
  /// What the last push saw of the remote, which can spare the next fetch its connection.
  var listing: RefListing?
  /// A branch that the remote may not have, and that each `refresh` brings along at no cost in connections.
  package var companion: String?
  /// Branches that the remote had when last asked. The next `refresh` brings them along, for `broughtTip(of:)`.
  package var passengers: [String] = []

  /// Refs that each fetch of a branch brings along too: those under a prefix of the remote's, to one of the clone's.
  package var copiedRefs: (theirs: String, ours: String)?

  /// The name under which git is told of a remote that is to be reached through one URL.
  private static let pinnedName = "transit-url"

  /// - Parameter timeout: How long the remote may stay silent.
  package init(_ repository: Repository, remote: Remote, timeout: Duration) {
    self.repository = repository
    self.remote = remote
    self.timeout = timeout
  }

  /// The same remote through one of its URLs.
  package func through(_ url: String) -> Transport {
    Transport(repository, remote: remote.through(url), timeout: timeout)
  }

  package func branch(_ name: String) throws -> RemoteBranch { try RemoteBranch(name, on: remote, in: repository) }

  /// Fetches a branch, and leaves its remote-tracking ref alone. Returns its tip, or nil if the remote lacks it.
  package func fetch(_ name: String) throws -> ObjectID? {
    let branch = try branch(name)
    let tracked = try branch.trackedTip()
    // Unlike a name, a pattern may match nothing.
    let extra = try companion.map { "+refs/heads/\($0)*:\(try self.branch($0).fetchedRef)*" }
    let refspecs = [extra, copiedRefs.map { "+\($0.theirs)*:\($0.ours)*" }].compactMap { $0 }
    let tip =
      try fetchWithPassengers(branch, with: refspecs) ?? fetch(name, into: branch.fetchedRef, with: refspecs)
    if tip == nil { try branch.forget() } else { try branch.noteFetch(whileTrackedAt: tracked) }
    return tip
  }

  /// The tip of a passenger, if this operation has fetched it and nothing has asked since.
  package func broughtTip(of name: String) throws -> ObjectID? {
    repository.broughtTips.removeValue(forKey: try branch(name).fetchedRef)
  }

  /// Nil if there are no passengers, or the remote lacks one of the branches.
  private func fetchWithPassengers(_ branch: RemoteBranch, with refspecs: [String]) throws -> ObjectID? {
    let others = try passengers.filter { $0 != branch.name }.map(self.branch)
    passengers = []
    guard !others.isEmpty else { return nil }
    let tracked = try others.map { try $0.trackedTip() }
    let more = others.map { "+refs/heads/\($0.name):\($0.fetchedRef)" }
    guard let tip = try fetch(branch.name, into: branch.fetchedRef, with: refspecs + more) else { return nil }
    for (other, tracked) in zip(others, tracked) {
      try other.noteFetch(whileTrackedAt: tracked)
      repository.broughtTips[other.fetchedRef] = try repository.objects.resolve(other.fetchedRef)
    }
    return tip
  }

  /// Fetches a branch into a ref and returns its tip, or nil if the remote has no such branch.
  package func fetch(_ branch: String, into ref: String, with refspecs: [String] = []) throws -> ObjectID? {
    try fetch(["+refs/heads/\(branch):\(ref)"] + refspecs) == nil ? repository.objects.resolve(ref) : nil
  }

  /// Fetches one branch into a ref, and another as `fetch(_:)` does. If the remote has both, that is one connection.
  ///
  /// - Parameters:
  ///   - branch: The branch whose tip is returned; nil if the remote lacks it.
  ///   - ref: Where that goes.
  ///   - name: The other branch.
  ///   - mirror: Also makes the refs under a local prefix what the remote has under one of its own.
  package func fetch(
    _ branch: String, into ref: String, along name: String?, mirroring mirror: (theirs: String, ours: String)? = nil
  ) throws -> ObjectID? {
    let other = try name.map(self.branch)
    let tracked = try other?.trackedTip()
    // The other branch moves first, so that a reader never finds it older than the rest.
    var wanted = (other.map { [($0.name, $0.fetchedRef)] } ?? []) + [(branch, ref)]
    func refspecs() -> [String] {
      wanted.map { "+refs/heads/\($0):\($1)" } + (mirror.map { ["+\($0.theirs)*:\($0.ours)*"] } ?? [])
    }
    while !refspecs().isEmpty, let missing = try fetch(refspecs(), pruning: mirror != nil) {
      guard let index = wanted.firstIndex(where: { "refs/heads/" + $0.0 == missing }) else {
        throw TransportError(kind: .unreachable, description: "\(remote.title) has no \(missing)")
      }
      wanted.remove(at: index)
    }
    if wanted.contains(where: { $0.0 == name }) {
      try other?.noteFetch(whileTrackedAt: tracked)
    } else {
      try other?.forget()
    }
    return try wanted.contains { $0.0 == branch } ? repository.objects.resolve(ref) : nil
  }

  /// Returns a ref that the remote lacks, in which case nothing was fetched.
  private func fetch(_ refspecs: [String], pruning: Bool = false) throws -> String? {
    if let moves = try listing.take()?.outcome(ofFetching: refspecs, through: self), !pruning,
      try moves.allSatisfy({
        try repository.updateRef($0.name, from: $0.expected, to: $0.id, reason: "transit: fetch", startingLog: true)
      })
    {
      return nil
    }
    var attempts = 0
    while true {
      let result = try run(Self.fetchOptions + (pruning ? Self.pruneOptions : []) + ["--", gitName] + refspecs)
      if result.succeeded { return nil }
      if let words = result.errorText.firstRange(of: "couldn't find remote ref ") {
        return String(result.errorText[words.upperBound...].prefix { !$0.isNewline })
      }
      // Another fetch in this clone is moving the same ref, or the branch moved while it was being served.
      // A worktree that is being made has no commit for a moment.
      let isPassing = [
        "cannot lock ref", "unable to update local ref", "not our ref", "incorrect old value", "worktrees/",
      ]
      .contains { result.errorText.contains($0) }
      attempts += 1
      guard isPassing, attempts < 6 else { throw failure(result) }
      for target in refspecs.compactMap({ $0.split(separator: ":").last.map(String.init) }) {
        try removeFetchedRefs(inTheWayOf: target)
      }
      try Waiting.sleep(.milliseconds(20 * attempts))
    }
  }

  /// The branch that the remote's HEAD names.
  package func defaultBranch() throws -> String? {
    let result = try run(["ls-remote", "--symref", "--", gitName, "HEAD"])
    guard result.succeeded else { throw failure(result) }
    let prefix = "ref: refs/heads/"
    return result.text.hasPrefix(prefix) ? String(result.text.dropFirst(prefix.count).prefix { $0 != "\t" }) : nil
  }

  /// Fetches every branch, even in a clone that follows only one, and leaves the remote-tracking refs alone.
  package func fetchAllBranches() throws {
    let refspec = "+refs/heads/*:" + (try branch("*").fetchedRef)
    let result = try run(Self.fetchOptions + Self.pruneOptions + ["--", gitName, refspec])
    guard result.succeeded else { throw failure(result) }
  }

  /// In a partial clone, fetches the missing files of a tree in one exchange. Git would fetch them one by one.
  package func fetchMissingFiles(of tree: ObjectID) throws {
    guard try repository.config.isPartialClone else { return }
    let missingMark = UInt8(ascii: "?")
    let lineFeed = UInt8.lineFeed
    // A treeless clone lacks folders too, and which files those hold shows only once they have come.
    for _ in 0..<3 {
      let listing = try repository.git.process(["rev-list", "--objects", "--missing=print", "\(tree)"]).run()
      let lines = listing.succeeded ? listing.output.split(separator: lineFeed) : [Array("?\(tree)".utf8)[...]]
      let missing = lines.filter { $0.first == missingMark }
      guard !missing.isEmpty else { return }
      let options = ["-c", "fetch.negotiationAlgorithm=noop"] + Self.fetchOptions + ["--filter=blob:none", "--stdin"]
      let result = try run(options + ["--", remote.name], input: missing.flatMap { $0.dropFirst() + [lineFeed] })
      guard result.succeeded else { throw failure(result) }
    }
  }

  /// Whether the remote has any branch at all.
  package func hasBranches() throws -> Bool { try !branchNames().isEmpty }

  package func branchNames() throws -> [String] {
    let result = try run(["ls-remote", "--heads", "--", gitName])
    guard result.succeeded else { throw failure(result) }
    return result.text.split(separator: "\n").compactMap { line in
      line.firstRange(of: "\trefs/heads/").map { String(line[$0.upperBound...]) }
    }
  }

  var gitName: String { remote.onlyURL == nil ? remote.name : Self.pinnedName }

  private static let pruneOptions = ["--prune", "--no-prune-tags"]
  private static let fetchOptions = [
    "-c", "core.logAllRefUpdates=always", "fetch", "--progress", "--no-tags", "--no-write-fetch-head", "--no-prune",
    "--no-recurse-submodules", "--no-auto-maintenance", "--refmap=",
  ]

  /// A branch `a` that is gone would keep `a/b` from being fetched, and the other way round.
  private func removeFetchedRefs(inTheWayOf ref: String) throws {
    let names = try repository.refs(under: [RemoteBranch.namespace]).map(\.name)
    try repository.deleteRefs(names.filter { $0.hasPrefix(ref + "/") || ref.hasPrefix($0 + "/") })
  }

  /// The worktrees of a clone share its remotes, and a relative path may lead there only from the first.
  func git(toReach url: String) -> GitCommand {
    let (own, first) = (repository.homeGit, repository.layout.commonDirectory.parentPath)
    guard !url.contains(":"), own.directory != first, !url.isRepositoryPath(from: own.directory),
      url.isRepositoryPath(from: first),
      RepositoryLayout(workTree: first)?.commonDirectory == repository.layout.commonDirectory
    else { return own }
    return GitCommand(directory: first, variables: own.variables)
  }

  /// Settings go through the environment, where other users cannot read a password in a URL.
  private func configuredGit() throws -> GitCommand {
    let config = try repository.config
    var settings: [(key: String, value: String)] = [("core.hooksPath", "/dev/null")]
    if config.flag("remote.\(gitName).mirror") == true { settings.append(("remote.\(gitName).mirror", "false")) }
    if let url = remote.onlyURL {
      // The longest rule wins, so this one keeps a URL that is already rewritten from being rewritten again.
      settings.append(("url.\(url).insteadOf", url))
      settings += ["url", "pushurl"].map { ("remote.\(gitName).\($0)", url) }
      for key in ["uploadpack", "receivepack", "proxy", "proxyAuthMethod", "vcs"] {
        if let value = config["remote.\(remote.name).\(key)"] { settings.append(("remote.\(gitName).\(key)", value)) }
      }
    }
    return try repository.forWriting(git(toReach: config.fetchURL(of: remote))).configuring(settings).setting([
      "GIT_REFLOG_ACTION": "transit"
    ])
  }

  /// Runs a network command without a terminal. If it then needs one to log in, and there is one, runs it again.
  func run(
    _ arguments: [String], input: [UInt8] = [], tracingTo trace: String? = nil, provided condition: PushCondition? = nil
  ) throws -> Subprocess.Result {
    let git = try configuredGit()
    var process = (condition?.apply(to: git, in: repository) ?? git).plainProcess(arguments)
    if let trace { process.variables["GIT_TRACE_PACKET"] = trace }
    process.isInterruptible = true
    if needsTerminal {
      process.attachment = .prompting
      process.variables["GIT_TERMINAL_PROMPT"] = nil
    } else {
      process.silenceLimit = timeout
      // Without these, SSH and Git Credential Manager would open a window to ask.
      process.variables["SSH_ASKPASS_REQUIRE"] = process.variables["SSH_ASKPASS_REQUIRE"] ?? "never"
      process.variables["GCM_INTERACTIVE"] = "never"
    }
    let result = try process.run(input: input)
    let prompts = ["terminal prompts disabled", "Permission denied", "Host key verification failed", "interactivity"]
    guard repository.mayPrompt, !needsTerminal, result.status == 128,
      prompts.contains(where: { result.errorText.contains($0) })
    else { return result }
    needsTerminal = true
    return try run(arguments, input: input, tracingTo: trace, provided: condition)
  }

  func failure(_ result: Subprocess.Result) -> any Error {
    guard !result.timedOut else {
      let seconds = "\(timeout / .seconds(1))"
      let text = seconds.hasSuffix(".0") ? String(seconds.dropLast(2)) : seconds
      return TransportError(kind: .unreachable, description: "\(remote.title) did not answer within \(text) s")
    }
    if let full = GitError(ifDiskIsFull: result, trying: "store what \(remote.title) sent") { return full }
    let message = GitError.tidy(result.errorText)
    let refusals = ["403", "401", "denied", "Authentication failed", "prompts disabled"]
    let isRefusal = refusals.contains { (" " + message).contains(" " + $0) }
    let what = isRefusal ? "refused access" : "could not be reached"
    return TransportError(kind: isRefusal ? .refused : .unreachable, description: "\(remote.title) \(what): \(message)")
  }
}

extension String {
  func isRepositoryPath(from folder: String) -> Bool {
    ["", ".git"].contains { Files.exists(resolved(against: folder) + $0) }
  }
}
