import TransitSystem

/// A remote that could not be used.
package struct TransportError: Error, CustomStringConvertible {
  package enum Kind: Sendable { case unreachable, refused }

  package let kind: Kind
  package let description: String
}

/// Fetch and push, through the git executable so that the user's SSH and credential set-up applies.
package final class Transport {
  package enum PushOutcome: Sendable, Equatable {
    /// The remote branch is now at the pushed commit.
    case accepted
    /// The remote branch is not where the commit expects it.
    case lostRace(String)
  }

  package let remote: String
  private let repository: Repository
  private let timeout: Duration
  private var needsTerminal = false

  /// - Parameter timeout: How long the remote may stay silent.
  package init(_ repository: Repository, remote: String, timeout: Duration) {
    self.repository = repository
    self.remote = remote
    self.timeout = timeout
  }

  /// Fetches a branch into its remote-tracking ref and returns its tip, or nil if the remote has no such branch.
  package func fetch(_ branch: String) throws -> ObjectID? {
    let destination = trackingRef(of: branch)
    var attempts = 0
    while true {
      let result = try run(Self.fetchOptions + ["--", remote, "+refs/heads/\(branch):\(destination)"])
      if result.succeeded { return try repository.objects.resolve(destination) }
      if result.errorText.contains("couldn't find remote ref") { return nil }
      // Another fetch in this clone is moving the same tracking ref, or the branch moved while it was being served.
      let isPassing = ["cannot lock ref", "unable to update local ref", "not our ref", "incorrect old value"]
        .contains { result.errorText.contains($0) }
      attempts += 1
      guard isPassing, attempts < 6 else { throw failure(result) }
      try Waiting.sleep(.milliseconds(20 * attempts))
    }
  }

  /// Fetches every branch, even in a clone that follows only one.
  package func fetchAllBranches() throws {
    let result = try run(Self.fetchOptions + ["--", remote, "+refs/heads/*:\(trackingRef(of: "*"))"])
    guard result.succeeded else { throw failure(result) }
  }

  /// In a partial clone, fetches the missing files of a tree in one exchange. Git would fetch them one by one.
  package func fetchMissingFiles(of tree: ObjectID) throws {
    guard try repository.config.isPartialClone else { return }
    // A treeless clone lacks folders too, and which files those hold shows only once they have come.
    for _ in 0..<3 {
      let listing = try repository.git.process(["rev-list", "--objects", "--missing=print", "\(tree)"]).run()
      let missing =
        listing.succeeded
        ? listing.output.split(separator: 10).filter { $0.first == 63 } : [Array("?\(tree)".utf8)[...]]
      guard !missing.isEmpty else { return }
      let result = try run(
        ["-c", "fetch.negotiationAlgorithm=noop"] + Self.fetchOptions + [
          "--filter=blob:none", "--stdin", "--", remote,
        ],
        input: missing.flatMap { $0.dropFirst() + [10] })
      guard result.succeeded else { throw failure(result) }
    }
  }

  /// Whether the remote has any branch at all.
  package func hasBranches() throws -> Bool {
    let result = try run(["ls-remote", "--heads", "--", remote])
    guard result.succeeded else { throw failure(result) }
    return !result.output.isEmpty
  }

  /// Pushes one commit to one branch, never forced, and nothing else: no tags, no submodules, no hook.
  package func push(_ commit: ObjectID, to branch: String) throws -> PushOutcome {
    let result = try run([
      "-c", "remote.\(remote).mirror=false", "push", "--porcelain", "--progress", "--no-follow-tags",
      "--recurse-submodules=no", "--no-signed", "--no-verify", "--", remote, "\(commit):refs/heads/\(branch)",
    ])
    // The exit status cannot be trusted: only the line for our ref says where the remote's branch is.
    let lines = result.text.split(separator: "\n").map { $0.split(separator: "\t") }
    guard let line = lines.first(where: { $0.count >= 3 && $0[1].hasSuffix(":refs/heads/\(branch)") }) else {
      throw failure(result)
    }
    if [" ", "*", "="].contains(line[0]) { return .accepted }
    let reason = GitError.tidy("\(line[2])\n\(result.errorText)")
    let races = [
      "[rejected]", "failed to update ref", "incorrect old value", "cannot lock ref", "reference already exists",
      "failed to lock",
    ]
    if races.contains(where: { line[2].contains($0) }) { return .lostRace(reason) }
    throw TransportError(kind: .refused, description: "\(name) refused the push to \(branch): \(reason)")
  }

  package func trackingRef(of branch: String) -> String { "refs/remotes/\(remote)/\(branch)" }

  private var name: String { GitError.redacted(remote) }

  private static let fetchOptions = [
    "fetch", "--progress", "--no-tags", "--no-write-fetch-head", "--no-prune", "--no-recurse-submodules",
    "--no-auto-maintenance", "--refmap=",
  ]

  /// Runs a network command without a terminal. If it then needs one to log in, and there is one, runs it again.
  private func run(_ arguments: [String], input: [UInt8] = []) throws -> Subprocess.Result {
    var process = repository.git.plainProcess(arguments)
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
    return try run(arguments, input: input)
  }

  private func failure(_ result: Subprocess.Result) -> TransportError {
    guard !result.timedOut else {
      let seconds = "\(timeout / .seconds(1))"
      let text = seconds.hasSuffix(".0") ? String(seconds.dropLast(2)) : seconds
      return TransportError(kind: .unreachable, description: "\(name) did not answer within \(text) s")
    }
    let message = GitError.tidy(result.errorText)
    let isRefusal = ["403", "401", "denied", "Authentication failed", "prompts disabled"].contains {
      (" " + message).contains(" " + $0)
    }
    let what = isRefusal ? "\(name) refused access" : "\(name) could not be reached"
    return TransportError(kind: isRefusal ? .refused : .unreachable, description: "\(what): \(message)")
  }
}
