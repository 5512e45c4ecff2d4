import TransitCore
import TransitGit
import TransitSystem

/// Moves the tasks of a shared board back beside the code. A run that was killed can be repeated.
struct Unsharer {
  private let board: Transactor
  private let code: Writer

  init(board: Transactor, code: Writer) {
    self.board = board
    self.code = code
  }

  private var store: StoreRepository { board.writer.store }

  func run() throws -> SharingReport {
    let host = try code.store.git.layout
    let state = RefreshState(of: host)
    try Sharer(code).verifyBranch(for: "unshare")
    try refuseIfDamaged()
    let remote = try SharedBoardRemote.asking(for: store, onFailure: { _ in })
    state.move = .unsharing
    do {
      try closeBoard(at: remote)
    } catch {
      if try store.location.role() != .unshared { state.move = nil }
      throw error
    }
    try code.monitor.checkpoint("board-closed")
    try writeBesideCode()
    state.move = nil
    try code.monitor.checkpoint("store-written")
    _ = try Leftovers(in: code)?.take()
    return SharingReport(branch: try CodeRepository(of: code.store).branch, remote: remote?.transport.remote.title)
  }

  /// An edit that cannot be read can go neither to the remote nor beside the code.
  private func refuseIfDamaged() throws {
    for path in try store.pendingPaths() { _ = try StoreFile(path, under: store.location.root)?.record() }
  }

  /// Puts the note on the board. It goes to the remote first, so that a refusal there changes nothing here.
  private func closeBoard(at remote: SharedBoardRemote?) throws {
    let refusal = { (_: String) in
      TransitError(.syncFailed, "The board kept changing, so it is still shared. Try again when it is quieter.")
    }
    try OptimisticPush.run(for: .seconds(60), orThrow: refusal) { _ in
      guard try store.location.role() != .unshared else { return .done(()) }
      do {
        _ = try SharedBoardRoute.sync(SyncOptions(), with: board)
      } catch let error as TransitError where error == (try? store.unsharedError) {
        return .done(())
      }
      let objects = try store.objects
      guard let head = try objects.resolve(SharedBoard.ref) else { throw refusal("") }
      let config = try objects.write(.blob, SharedBoard.unsharedConfig(of: store.location.format()).bytes)
      let tree = try objects.writeTree(from: objects.root(of: head), changing: [StorePath.config: .file(config)])
      let note = try store.git.writeCommit(
        tree: tree, parents: [head], message: store.text(of: CommitMessage("move the tasks back beside the code")))
      guard let remote, try remote.seenTip() != nil else {
        guard try SharedBoardBranch.advance(from: head, to: note, by: board.writer) != nil else { return .stale }
        try store.git.setRef(SharedBoard.seenRef, to: note, reason: "transit: unshare")
        return .done(())
      }
      if let reason = try remote.push(note, onto: remote.seenTip()) { return .lost(onto: head, reason: reason) }
      code.monitor.pointOfNoReturn("note-pushed")
      _ = try SharedBoardBranch(writer: board.writer, remote: remote, onLoss: .stop, seen: remote.seenTip())
        .bringIn(note)
      return .done(())
    }
  }

  /// Writes the board as the remote has it. What this clone has beyond that follows as its leftovers.
  private func writeBesideCode() throws {
    let objects = try store.objects
    guard let closed = try objects.resolve(SharedBoard.seenRef) ?? objects.resolve(SharedBoard.ref) else { return }
    var contents: [String: [UInt8]] = [:]
    for file in try objects.storeChanges(from: nil, to: Snapshot(of: closed, in: objects).store) {
      guard let blob = file.new?.blob, !file.path.hasPrefix(StorePath.taken + "/") else { continue }
      contents[file.path] = try objects.read(.blob, blob)
    }
    contents[StorePath.config] = StoreFormat.config(of: store.location.format()).bytes
    let closings = try Closings(at: code.store.location).adding(closed, and: Closings(in: closed, of: objects))
    contents[StorePath.unshared] = closings.file
    try code.withFiles(committing: true) { files in
      let changes = try contents.sorted { $0.key < $1.key }.compactMap { try change(at: $0.key, to: $0.value) }
      try files.apply(changes, message: CommitMessage("move the tasks back from the branch \(SharedBoard.branch)"))
    }
  }

  /// Nil if the file is so already, or is one of the user's that would be overwritten.
  private func change(at path: String, to bytes: [UInt8]) throws -> FileChange? {
    let old = try Files.read(code.store.location.absolute(path))
    guard old != bytes else { return nil }
    guard old == nil || StorePath.isOwn(path) else {
      code.monitor.warn(
        "\(path.printable) stays as it is here. The board's version of it is on the branch \(SharedBoard.branch).")
      return nil
    }
    return FileChange(path: path, old: old, new: bytes)
  }
}
