import TransitCore
import TransitGit

/// The counter branch of the remote that gives out numbers.
///
/// The counter is the one at the remote's fetch URL. A push that succeeds anywhere else proves nothing.
struct CounterRemote {
  private let repository: Repository
  let transport: Transport

  init(_ remote: String, in repository: Repository, timeout: Duration) {
    self.repository = repository
    transport = Transport(repository, remote: Remote(remote), timeout: timeout)
  }

  /// It holds no code, so no lease depends on its remote-tracking ref.
  var trackingRef: String { "refs/remotes/\(transport.remote.name)/\(Counter.branch)" }

  /// The remote's tip; nil if it has no counter.
  func fetch(along companion: String? = nil, mirroring mirror: (theirs: String, ours: String)? = nil) throws
    -> ObjectID?
  {
    let tip = try transport.fetch(Counter.branch, into: trackingRef, along: companion, mirroring: mirror)
    try fetchMissingFiles(of: tip)
    return tip
  }

  /// The tip that a sync's own fetch has just brought, unless the clone has heard of a later one.
  func broughtTip() throws -> ObjectID? {
    let objects = try repository.objects
    guard let tip = try transport.broughtTip(of: Counter.branch) else { return nil }
    let tracked = try objects.resolve(trackingRef)
    for known in Set([tracked, try objects.resolve(CounterMemory.lastKnownRef)].compactMap { $0 }) {
      guard try repository.isAncestor(known, of: tip) else { return nil }
    }
    // The user's own fetch may have the ref locked, which a fetch of ours would wait for.
    if tracked != tip, (try? repository.setRef(trackingRef, to: tip, reason: "transit: fetch")) == nil { return nil }
    try fetchMissingFiles(of: tip)
    return tip
  }

  func fetchMissingFiles(of tip: ObjectID?) throws {
    try repository.objects.root(of: tip).map(transport.fetchMissingFiles)
  }

  func hasBranches() throws -> Bool { try transport.hasBranches() }

  func push(_ commit: ObjectID) throws -> Transport.PushOutcome {
    let outcome = try push([Ref(name: CounterMemory.localRef, id: commit)]) {
      try fetch().map { try repository.isAncestor(commit, of: $0) } ?? false
    }
    if case .lostRace = outcome { return outcome }
    if try repository.objects.resolve(trackingRef) != commit,
      try !repository.config.pushesWhereItFetches(transport.remote)
    {
      try repository.setRef(trackingRef, to: commit, reason: "transit: number tasks")
    }
    return outcome
  }

  /// Pushes some refs. They are accepted only if the fetch URL then has them, which `areThere` must find out.
  func push(_ refs: [Ref], onlyAtomically: Bool = false, areThere: () throws -> Bool) throws -> Transport.PushOutcome {
    func push(through transport: Transport) throws -> Transport.PushOutcome {
      try transport.push(refs, onlyAtomically: onlyAtomically)
    }
    let config = try repository.config
    guard !config.pushesWhereItFetches(transport.remote) else { return try push(through: transport) }
    let fetchURL = config.fetchURL(of: transport.remote)
    let urls = config.pushURLs(of: transport.remote)
    if urls.contains(fetchURL) { return try push(through: transport.through(fetchURL)) }

    // The usual reason for a push URL is to reach the same repository by SSH.
    let sameRepository = urls.first { RepositoryAddress($0) == RepositoryAddress(fetchURL) }
    let pushURL = sameRepository ?? urls[0]
    if sameRepository == nil, !transport.through(pushURL).isDisabled {
      do {
        return try push(through: transport.through(fetchURL))
      } catch is TransportError {
        // The fetch URL is read-only, and the push URL may be another name for it.
      }
    }
    let outcome = try push(through: transport.through(pushURL))
    if case .lostRace = outcome { return outcome }
    if try areThere() { return outcome }
    let remote = transport.remote.name
    throw NumberingObstacle(
      reason:
        "\(remote) pushes to \(GitError.redacted(pushURL)), but its counter is at \(GitError.redacted(fetchURL)).",
      wayOut:
        "Give \(remote) a fetch URL that you may push to, or choose another remote. \(step: .configure, "remote", "NAME")"
    )
  }
}
