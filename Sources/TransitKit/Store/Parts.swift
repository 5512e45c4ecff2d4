import TransitGit

/// The parts that serve one call on a store, each handed what it needs. It is never shared between threads.
struct Parts {
  let store: StoreRepository
  let code: CodeRepository
  let monitor: Monitor
  let reader: StoreReader
  let writer: Writer
  let allocator: Allocator
  let transactor: Transactor
  let options: StoreOptions

  /// - Parameters:
  ///   - location: The store.
  ///   - code: The working tree of the code, where the store is in another repository.
  ///   - options: What the call takes from its surroundings.
  init(_ location: StoreLocation, code elsewhere: RepositoryLayout? = nil, options: StoreOptions) {
    self.options = options
    store = StoreRepository(location, in: options.surroundings)
    code = CodeRepository(of: store, elsewhere: elsewhere)
    monitor = options.monitor
    monitor.boardRoot = location.boardRoot
    var writer = Writer(store, monitor: monitor, commits: options.commits, driverProgram: options.mergeDriver)
    allocator = Allocator(store, monitor: monitor)
    let claimExchange = ClaimExchange(writer: writer, code: code, memory: allocator.memory)
    var reader = StoreReader(store, monitor: monitor) { [branches = BranchChanges(of: store), allocator] reference in
      try branches.refuseIfElsewhere(reference)
      try branches.refuseIfIssued(reference, by: allocator.memory)
    }
    reader.offers = { [claimExchange] query, view in
      try Offers(claimExchange.knownBook(), in: view, by: claimExchange).tasks(matching: query)
    }
    reader.awaiting = claimExchange.tasksAwaitingPerson
    reader.actor = { [store] in try store.actor(named: options.actor) }
    reader.code = code
    reader.showsCode = options.guest == nil
    reader.memory = options.listingMemory
    self.reader = reader
    let context = ChangeSet.Context(
      store: store, code: code, reader: reader, actor: options.actor, claimExchange: claimExchange,
      forces: options.isForced,
      serverClaims: options.serverClaims, guest: options.guest)
    writer.upgrade = Upgrade(Transactor(context, writer: writer, allocator: allocator)).runBeforeWrite
    self.writer = writer
    var transactor = Transactor(context, writer: writer, allocator: allocator)
    transactor.publishesUnasked = options.backgroundProgram != nil || options.waitsToPublish
    self.transactor = transactor
  }

  var claimExchange: ClaimExchange { transactor.context.claimExchange }
  var log: TaskLog { TaskLog(of: store, code: code, reader: reader, monitor: monitor) }

  /// The parts for the user's own working tree. They are these, unless the store is a shared board.
  func ofHost() throws -> Parts {
    guard let host = store.location.host else { return self }
    let parts = Parts(StoreLocation(host), options: options)
    try parts.writer.recoverIfNeeded()
    return parts
  }

  func branchStatus() throws -> StoreStatus {
    store.kind == .sharedBoard
      ? try SharedBoardStatus(writer, counter: allocator.memory).branchStatus()
      : try BranchStatus(store, counter: allocator.memory).branchStatus()
  }

  func status() throws -> StoreStatus {
    var status = try BranchStatus(store, counter: allocator.memory).status(of: reader.files(), onBranch: branchStatus())
    try SharedBoardStatus(writer, counter: allocator.memory).addUntaken(to: &status)
    status.outbox = try code.layout.map { try Outbox(in: $0).paths(untakenBy: store.location) } ?? []
    return status
  }

  /// Runs a call. Where it fails on a damaged file of a shared board, the error says where that file is.
  func locatingDamage<Value>(_ body: () throws -> Value) throws -> Value {
    guard let root = store.location.boardRoot else { return try body() }
    do {
      return try translatingErrors(body)
    } catch let error as TransitError where error.code == .damagedFile {
      guard let path = error.hint.cut(at: ":")?.before, StorePath.kind(of: path) != nil else { throw error }
      // The same path on a code branch can be the damaged one, so the board's file is read again.
      do throws(FileProblem) { _ = try StoreFile(path, under: root)?.record() } catch { throw error.error(under: root) }
      throw error
    }
  }

  /// Clears up behind any command that was killed.
  func recover() throws {
    try writer.recoverIfNeeded()
    try allocator.recoverIfNeeded()
  }

  /// On a shared board, publishes the call's commit if the caller waits for that, and otherwise notes it.
  func publishIfAsked() throws {
    guard let refresher = Refresher(transactor) else { return }
    refresher.noteWrite()
    if options.waitsToPublish { try refresher.publishNow() }
  }

  /// On a shared board that is long out of date, waits for a refresh if the caller allows a background process.
  func freshen() {
    guard let program = options.backgroundProgram else { return }
    // What keeps it from being refreshed at all is told after the read.
    if let warning = try? Refresher(transactor)?.freshen(running: program) { warnUnlessJustTold(warning) }
  }

  func warnOfUnfinishedMove() {
    if let move = store.location.layout.flatMap({ RefreshState(of: $0).othersMove }) { warnUnlessJustTold(move.advice) }
  }

  func warnUnlessJustTold(_ warning: Message) {
    if options.recentWarnings.isDue(warning, at: options.now()) { monitor.warn(warning) }
  }

  /// On a shared board, starts a background process if the caller allows one and there is cause.
  func refreshIfDue() {
    guard let program = options.backgroundProgram else { return }
    do {
      try translatingErrors { try Refresher(transactor)?.tend(running: program) }
    } catch {
      monitor.warn("The board is not being refreshed. \(TransitError(wrapping: error).message)")
    }
  }
}
