import TransitCore
import TransitGit

/// The code's branches, as a sync of the shared board takes task changes from them.
struct CodeBranches {
  /// A commit to take from.
  struct Source {
    let name: String
    let tip: ObjectID
    /// The `.transit` tree with its uncommitted edits, where the commit is checked out.
    var working: ObjectID?
  }

  private let board: StoreRepository
  private let code: Writer
  private let transport: Transport?

  /// Nil for a store that is not shared.
  init?(of board: Writer, through transport: Transport?) {
    guard let host = board.store.location.host else { return nil }
    self.board = board.store
    self.transport = transport
    let store = StoreRepository(StoreLocation(host), in: board.store.surroundings)
    code = Writer(store, monitor: board.monitor, commits: nil, driverProgram: nil)
  }

  /// Has the board's next fetch bring the default branch along, if the same remote has it.
  func bringDefaultBranch() throws {
    guard let transport, let main = try code.store.git.defaultBranchName(), try transport.branch(main).tip() != nil
    else { return }
    transport.passengers.append(main)
  }

  /// The default branch, freshly fetched and as the clone has it. It throws if that has had the tasks moved back to it.
  func defaultBranch() throws -> [Source] {
    let repository = try code.store.git
    guard let main = try repository.defaultBranchName() else { return [] }
    var sources: [Source] = []
    // The board's remote need not be the one whose default branch the code follows.
    if let transport, case let branch = try transport.branch(main), try branch.tip() != nil,
      let tip = try transport.broughtTip(of: main) ?? transport.fetch(main)
    {
      sources.append(try fetched(Source(name: branch.title, tip: tip)))
    }
    for ref in try repository.defaultBranchTips() where !sources.contains(where: { $0.tip == ref.id }) {
      sources.append(try fetched(Source(name: ref.name.shortRefName, tip: ref.id)))
    }
    for source in sources where try Closings(in: source.tip, of: repository.objects).close(Closings(at: board.location))
    {
      throw try board.unsharedError
    }
    return sources
  }

  /// That the remote's default branch is as the clone knows it. Nil unless the tasks have not moved back to that.
  func conditionOfStayingShared() throws -> PushCondition? {
    let repository = try code.store.git
    guard let main = try repository.defaultBranchName(), let tip = try transport?.branch(main).tip(),
      try !Closings(in: tip, of: repository.objects).close(Closings(at: board.location))
    else { return nil }
    return PushCondition(branch: main, isAt: tip)
  }

  /// Fetches the default branch in a clone that follows only some other one.
  func fetchDefaultBranchIfUnknown() throws {
    guard let transport, try code.store.git.defaultBranchName() == nil else { return }
    for name in ["main", "master", "trunk"] where try transport.fetch(name) != nil { return }
  }

  /// The branch that a user names. If it is checked out, its uncommitted task edits count too.
  func branch(named name: String) throws -> [Source] {
    let repository = try code.store.git
    let tip = try SourceBranch(name, on: transport.map { [$0] } ?? [], writer: code).tip()
    let committed = try fetched(Source(name: name, tip: tip))
    guard let head = try repository.objects.resolve("HEAD"), try code.store.branch.map({ $0 == name }) ?? (tip == head)
    else { return [committed] }
    let checkedOut = Source(name: name, tip: head, working: try code.store.settledWorkingTree())
    return tip == head ? [checkedOut] : [checkedOut, committed]
  }

  private func fetched(_ source: Source) throws -> Source {
    if let store = try Snapshot(of: source.tip, in: code.store.objects).store {
      try transport?.fetchMissingFiles(of: store)
    }
    return source
  }
}
