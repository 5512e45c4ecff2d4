import TransitSystem

extension Transport {
  package enum PushOutcome: Sendable, Equatable {
    /// The remote branch has moved to the pushed commit.
    case accepted
    /// The remote branch was at the pushed commit already.
    case unchanged
    /// The remote branch is not where the commit expects it.
    case lostRace(String)
  }

  /// One transport for each place that a push goes to, the one that fetches read first.
  package func pushDestinations() throws -> [Transport] {
    let config = try repository.config
    guard !config.pushesWhereItFetches(remote) else { return [self] }
    let urls = config.pushURLs(of: remote)
    let fetchURL = config.fetchURL(of: remote)
    let others = urls.filter { $0 != fetchURL }
    return ((urls.contains(fetchURL) ? [fetchURL] : []) + others).map(through)
  }

  /// Whether the URL is a word such as `no_push`, which people set to keep anything from being pushed.
  package var isDisabled: Bool {
    guard let url = remote.onlyURL, !url.contains(":") else { return false }
    return url == "/dev/null" || (!url.hasPrefix("~") && !url.isRepositoryPath(from: git(toReach: url).directory))
  }

  package func push(_ commit: ObjectID, to branch: String, expecting expected: ObjectID? = nil) throws -> PushOutcome {
    try push([Ref(name: "refs/heads/" + branch, id: commit, expecting: expected)])
  }

  /// Moves some of the remote's refs, by force only where one says what it replaces, and does nothing else: no tags, no submodules, no hook.
  ///
  /// All move or none does. A remote that cannot promise that gets them in their order, up to the first that loses.
  /// The transport must be one of `pushDestinations()`, so that the outcome is that of one place.
  ///
  /// - Parameters:
  ///   - refs: What to move.
  ///   - beforeFetch: Whether a fetch follows at once. That then connects only if the remote has something new.
  ///   - condition: The push loses if this does not hold.
  ///   - onlyAtomically: Whether it loses where the refs could move only one by one.
  package func push(
    _ refs: [Ref], beforeFetch: Bool = false, provided condition: PushCondition? = nil, onlyAtomically: Bool = false
  ) throws
    -> PushOutcome
  {
    listing = nil
    try? Files.createFolder(repository.pushMark.parentPath)
    try? Files.remove(repository.pushMark)
    try? Files.write([], to: repository.pushMark)
    let trace = beforeFetch || condition != nil ? "\(repository.pushMark)-\(UInt64.random(in: .min ... .max))" : nil
    defer { try? trace.map { try Files.remove($0) } }
    let outcome = try push(refs, tracingTo: trace, provided: condition, onlyAtomically: onlyAtomically)
    listing = try trace.flatMap { try Files.read($0) }.flatMap(RefListing.init)
    guard case .lostRace = outcome else {
      listing?.note(pushOf: refs)
      return outcome
    }
    return outcome
  }

  private func push(_ refs: [Ref], tracingTo trace: String?, provided condition: PushCondition?, onlyAtomically: Bool)
    throws -> PushOutcome
  {
    guard !isDisabled else {
      throw TransportError(kind: .refused, description: "pushing to \(remote.name) is turned off by its pushurl")
    }
    // Git moves a remote-tracking ref to what it has pushed.
    try repository.flush()
    let options =
      ["--porcelain", "--progress", "--no-follow-tags", "--recurse-submodules=no", "--no-signed"]
      + (condition == nil ? ["--no-verify"] : [])
      + (refs.count > 1 ? ["--atomic"] : [])
    // A lease on an ancestor forces nothing. It keeps a push from refilling a branch that was rewound a moment ago.
    let leases = try refs.compactMap { ref in
      try ref.expected.flatMap {
        try ref.replacesExpected || repository.isAncestor($0, of: ref.id) ? "--force-with-lease=\(ref.name):\($0)" : nil
      }
    }
    let result = try run(
      ["push"] + options + leases + ["--", gitName] + refs.map { "\($0.id):\($0.name)" }, tracingTo: trace,
      provided: condition)
    if condition != nil, result.errorText.contains(PushCondition.refusal) { return .lostRace(PushCondition.refusal) }
    func failure() -> any Error {
      let cause = self.failure(result)
      guard var error = cause as? TransportError else { return cause }
      error.mayHaveArrived =
        result.timedOut || !result.output.isEmpty || ["objects", "Total "].contains { result.errorText.contains($0) }
      return error
    }
    if refs.count > 1, result.errorText.contains("does not support --atomic") {
      try trace.map { try Files.remove($0) }
      guard !onlyAtomically else { return .lostRace("it takes no atomic push") }
      for ref in refs {
        do {
          if case .lostRace(let reason) = try push([ref]) { return .lostRace(reason) }
        } catch var error as TransportError {
          error.isPartial = ref != refs.first
          if error.isPartial { error.mayHaveArrived = true }
          throw error
        }
      }
      return .accepted
    }
    // The exit status cannot be trusted: only the line for a ref says where the remote has it.
    let names = Set(refs.map(\.name))
    let lines = result.text.split(separator: "\n").compactMap {
      line -> (flag: Substring, ref: String, note: Substring)? in
      let cells = line.split(separator: "\t")
      guard cells.count >= 3, let ref = cells[1].split(separator: ":").last.map(String.init) else { return nil }
      return names.contains(ref) ? (cells[0], ref, cells[2]) : nil
    }
    let failed = lines.filter { !["=", " ", "*", "+"].contains($0.flag) }
    guard let first = failed.first(where: { !$0.note.contains("atomic") }) ?? failed.first else {
      if lines.count >= refs.count { return lines.allSatisfy { $0.flag == "=" } ? .unchanged : .accepted }
      guard result.errorText.contains("atomic push failed") else { throw failure() }
      return .lostRace(GitError.tidy(result.errorText))
    }
    guard !first.note.contains("[remote failure]") else { throw failure() }
    let reason = GitError.tidy("\(first.note)\n\(result.errorText)")
    if Self.races.contains(where: first.note.contains) { return .lostRace(reason) }
    let name = first.ref.replacing("refs/heads/", with: "", maxReplacements: 1)
    throw TransportError(kind: .refused, description: "\(remote.title) refused the push to \(name): \(reason)")
  }

  /// How git and the forges say that a ref has moved, and GitHub that it has failed in passing.
  private static let races = [
    "[rejected]", "failed to update ref", "incorrect old value", "cannot lock ref", "reference already exists",
    "failed to lock", "atomic transaction failed", "TF401028", "[remote rejected] (failure)",
  ]
}

extension Repository {
  fileprivate var pushMark: String { layout.commonDirectory + "/transit/pushed" }

  /// How long ago Transit last pushed from this clone; nil if it never has.
  package var timeSincePush: Duration? {
    Files.status(pushMark).map { .milliseconds(Host.millisecondsSince1970 - $0.modified / 1_000_000) }
  }
}
