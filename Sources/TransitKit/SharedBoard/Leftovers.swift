import TransitCore
import TransitGit
import TransitSystem

/// What a clone had written to a shared board, and not published, when that was unshared.
struct Leftovers {
  private let code: Writer
  private let folder: SharedBoardFolder

  /// Nil if the clone has no copy of such a board.
  init?(in code: Writer) throws {
    guard let layout = code.store.location.layout, code.store.kind == .besideCode else { return nil }
    self.code = code
    folder = SharedBoardFolder(in: layout, surroundings: code.store.surroundings)
    guard folder.exists, try folder.isClosed(for: code.store.location) else { return nil }
  }

  private var board: StoreRepository { StoreRepository(folder.location, in: code.store.surroundings) }

  /// What taking them would change.
  func intake() throws -> Intake { try intake(to: workingTree(of: board), on: board) }

  /// Commits them on the code branch, forgets the board, and returns how many files changed.
  ///
  /// It refuses while the board has an edit that cannot be read, since that would go with it.
  func take() throws -> Int {
    let board = board
    var count = 0
    // Another worktree, on an older branch, may still be writing to the board.
    while folder.exists {
      let tree = try workingTree(of: board)
      count += try take(tree, from: board)
      try rescueOtherFiles(of: board)
      try folder.remove { try workingTree(of: board) == tree }
    }
    let state = RefreshState(of: folder.host)
    state.failure = nil
    state.unfinishedTries = 0
    return count
  }

  /// Says what to do about a file of the board that cannot be read.
  func error(for problem: FileProblem) -> TransitError {
    TransitError(
      .damagedFile,
      advising:
        "\(problem.placed(under: folder.location.root)). That edit was made on the shared board, which has been unshared. "
        + "Mend the file, or delete it to drop the edit, then \(step: .sync).")
  }

  private func take(_ tree: ObjectID?, from board: StoreRepository) throws -> Int {
    try code.withFiles(committing: true) { files in
      let intake = try intake(to: tree, on: board)
      if let problem = intake.damage.first { throw error(for: problem) }
      try files.apply(intake.changes, message: CommitMessage(takingFrom: SharedBoard.branch))
      code.monitor.report(intake.overrides)
      return intake.changes.count
    }
  }

  private func workingTree(of board: StoreRepository) throws -> ObjectID? {
    do { return try board.workingTree() } catch let problem as FileProblem { throw error(for: problem) }
  }

  private func intake(to tree: ObjectID?, on board: StoreRepository) throws -> Intake {
    let objects = try board.objects
    let head = try objects.resolve(SharedBoard.ref)
    let closedHere = try folder.location.role() == .unshared ? head : nil
    let published = try Snapshot(of: objects.resolve(SharedBoard.seenRef) ?? closedHere, in: objects).store
    let versions = try objects.storeChanges(from: published, to: tree).compactMap {
      try Intake.Version($0, in: objects)
    }
    return try Intake(versions, into: code)
  }

  /// Moves the user's own uncommitted files out of the board's folder, to a free name beside the code.
  private func rescueOtherFiles(of board: StoreRepository) throws {
    for path in try board.git.changedPaths(under: StorePath.root) where !StorePath.isOwn(path) {
      guard let bytes = try Files.read(board.location.absolute(path)) else { continue }
      var destination = code.store.location.absolute(path)
      while Files.exists(destination), try Files.read(destination) != bytes { destination += ".from-board" }
      try Files.createFolder(destination.parentPath)
      try Files.write(bytes, to: destination)
      code.monitor.warnOnce(
        "Your \(path.printable) from the shared board is now \(destination.printable), uncommitted.")
    }
  }
}
