import TransitCore
import TransitGit
import TransitSystem

/// Why the authority for claims gave no answer.
struct ClaimObstacle: Error {
  /// A sentence that starts in lower case.
  let reason: String
  /// Whether a push may have arrived all the same.
  var isInDoubt = false
  /// Whether a part of it is known to have.
  var isPartial = false
}

/// Where claims are decided: at the remote that keeps the counter, or in the clone if it has no remote.
struct ClaimAuthority {
  private let memory: CounterMemory
  private let remote: CounterRemote?
  /// The default branch or the shared board, which comes with each fetch.
  private let companion: String?

  private var store: StoreRepository { memory.store }
  var remoteName: String? { remote?.transport.remote.name }

  /// The claims as of the last contact.
  static func knownBook(in memory: CounterMemory) throws -> ClaimBook {
    let hasRemote = try !memory.store.git.config.remotes.isEmpty
    return try ClaimBook(
      under: hasRemote ? ClaimBook.fetchedPrefix : ClaimBook.prefix, counter: memory.latestTip(), in: memory.store.git)
  }

  /// Whether the clone has ever set out to fetch the claims.
  static func wasAsked(in layout: RepositoryLayout) -> Bool { Files.exists(layout.claimsFetchLock) }

  /// The text of the claims in one shard as of the last contact, which is quicker to search than a book is to read.
  static func knownText(ofShard shard: String, in repository: Repository) throws -> String {
    let prefix = try repository.config.remotes.isEmpty ? ClaimBook.prefix : ClaimBook.fetchedPrefix
    return try repository.objects.resolve(prefix + shard).map { try repository.objects.commit($0).message } ?? ""
  }

  /// - Parameters:
  ///   - memory: What the clone knows of the counter.
  ///   - mainLine: The published store.
  ///   - insisting: Whether to wait long, and to try a remote that failed a moment ago.
  init(_ memory: CounterMemory, mainLine: MainLine, insisting: Bool) throws {
    self.memory = memory
    let store = memory.store
    let found: String?
    do { found = try memory.authority() } catch let error as TransitError where error.code == .syncFailed {
      throw ClaimObstacle(reason: "it is not clear which remote decides claims. \(error.hint)")
    }
    guard var name = found else {
      (remote, companion) = (nil, nil)
      return
    }
    if let reason = try store.reasonToStayOffline() { throw ClaimObstacle(reason: reason) }
    if try !insisting && memory.failedRecently(name) {
      throw ClaimObstacle(reason: "\(name) could not be reached a moment ago.")
    }
    if try memory.findsCounterUpstream(insteadOf: name) { name = "upstream" }
    let timeout = try insisting ? store.settings.longTimeout : store.settings.timeout
    let counter = CounterRemote(name, in: try store.git, timeout: timeout)
    remote = counter
    companion = try mainLine.branch(at: counter.transport)
  }

  /// The claims as they are now. The published store is then at least as new.
  func fetch() throws -> ClaimBook {
    guard let remote else { return try Self.knownBook(in: memory) }
    // The clone's worktrees fetch in turn, and one fetch serves all who were waiting when it began.
    let file = try store.git.layout.claimsFetchLock
    let subject = "\(try memory.mark(of: remote.transport.remote.name)) \(companion ?? "")"
    let arrival = Waiting.microseconds
    func fetchUnlessDone() throws -> ClaimBook {
      let start = Waiting.microseconds
      let last = Files.firstLine(of: file + "ed")?.cut(at: " ")
      if last?.after != subject || !(arrival...start).contains(last.flatMap { Int64($0.before) } ?? -1) {
        try memory.contacting(remote.transport.remote.name) {
          _ = try remote.fetch(along: companion, mirroring: (ClaimBook.prefix, ClaimBook.fetchedPrefix))
        }
        try Files.write("\(start) \(subject)".bytes, to: file + "ed")
      }
      return try Self.knownBook(in: memory)
    }
    return try FileLock(file, patience: store.settings.longTimeout)?.holding(fetchUnlessDone) ?? fetchUnlessDone()
  }

  /// Moves refs from where a book has them. Returns the reason if someone else was first.
  func push(_ refs: [Ref], from book: ClaimBook, onlyAtomically: Bool) throws -> String? {
    guard let remote else {
      return try store.git.updateRefs(refs.map { ($0, book.tips[$0.name]) }) ? nil : "a ref is locked or has moved"
    }
    var silence: TransportError?
    var isInDoubt = false
    // The same commits go again, so a first push that is only late cannot add a second claim.
    for _ in 0..<2 {
      do {
        guard
          case .lostRace(let reason) = try remote.push(
            refs, onlyAtomically: onlyAtomically, areThere: { try holds(refs) })
        else {
          try noteArrival(of: refs, over: book)
          return nil
        }
        guard silence != nil else { return reason }
        return try lookUp(refs, after: reason, isInDoubt: isInDoubt) ? nil : reason
      } catch let error as TransportError where error.kind == .unreachable {
        silence = error
        isInDoubt = isInDoubt || error.mayHaveArrived
        if try lookUp(refs, after: error.description, isInDoubt: isInDoubt) { return nil }
      } catch let error as TransportError {
        let isOfClaims = error.description.contains(ClaimBook.prefix)
        let advice = isOfClaims ? " Claims need leave to push to \(ClaimBook.prefix)*." : ""
        throw ClaimObstacle(
          reason: error.description.sentence + advice, isInDoubt: isInDoubt, isPartial: error.isPartial)
      }
    }
    throw ClaimObstacle(reason: silence?.description.sentence ?? "", isInDoubt: isInDoubt)
  }

  /// Whether a push whose answer was lost has arrived.
  private func lookUp(_ refs: [Ref], after failure: String, isInDoubt: Bool) throws -> Bool {
    do { return try holds(refs) } catch is TransportError {
      throw ClaimObstacle(reason: failure.sentence, isInDoubt: isInDoubt)
    }
  }

  /// The last ref is the last to move.
  private func holds(_ refs: [Ref]) throws -> Bool {
    guard let last = refs.last, let remote else { return true }
    let book = try fetch()
    let board = try companion.map(remote.transport.branch).flatMap { "refs/heads/" + $0.name == last.name ? $0 : nil }
    let tip = try board.map { try store.objects.resolve($0.fetchedRef) } ?? book.tips[last.name]
    return try tip.map { try store.git.isAncestor(last.id, of: $0) } ?? false
  }

  /// A fetch may have brought them meanwhile, or something later.
  private func noteArrival(of refs: [Ref], over book: ClaimBook) throws {
    let moves = refs.compactMap { ref in
      ref.name.removingPrefix(ClaimBook.prefix).map {
        (ref: Ref(name: ClaimBook.fetchedPrefix + $0, id: ref.id), old: book.tips[ref.name])
      }
    }
    if !moves.isEmpty { _ = try store.git.updateRefs(moves) }
  }
}

extension StoreRepository {
  /// Why the user has ruled out the remote; nil if they have not, or there is none.
  func reasonToStayOffline() throws -> String? {
    guard try !git.config.remotes.isEmpty else { return nil }
    if surroundings.isOffline { return "working offline." }
    return try settings.syncs || isSyncing ? nil : "transit.sync is off."
  }
}

extension RepositoryLayout {
  fileprivate var claimsFetchLock: String { sharedFolder + "/claims-fetch" }
}

extension Waiting {
  /// It is the same in every process.
  fileprivate static var microseconds: Int64 { Int64(uptime / .microseconds(1)) }
}
