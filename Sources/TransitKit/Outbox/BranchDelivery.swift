import TransitCore
import TransitGit
import TransitSystem

/// Puts a shared board's unpublished changes in the outbox of the code's branch, for a remote that takes only that.
///
/// The clone's board keeps them, and gets their receipts. So it does not matter by which way they reach the remote first.
struct BranchDelivery {
  let branch: String
  private let board: Writer
  private let code: Writer

  private static let trailer = "Transit-Delivered-On: "

  /// Nil unless a branch other than the default one is checked out.
  init?(of board: Writer) throws {
    guard let host = board.store.location.host,
      case let store = StoreRepository(StoreLocation(host), in: board.store.surroundings),
      let branch = try CodeRepository(of: store).branch, try branch != store.git.defaultBranchName()
    else { return nil }
    self.branch = branch
    self.board = board
    code = Writer(store, monitor: board.monitor, commits: nil, driverProgram: nil)
  }

  /// Whether a commit of the board says that all before it has gone on some branch.
  static func isNote(_ commit: Commit) -> Bool { commit.message.lines.contains { $0.hasPrefix(trailer) } }

  /// Commits those of some commits, newest first, that the branch does not carry yet. Returns how many that is.
  func deliver(_ outgoing: [ObjectID]) throws -> Int {
    let objects = try board.store.objects
    let mark = Self.trailer + CommitMessage.word(for: branch)
    let commits = try outgoing.map(objects.commit).prefix { !$0.message.lines.contains(mark) }
    var files: [FileChange] = []
    let latest = try Outbox(in: code.store.git.layout).paths().last
    for commit in commits.reversed() where !CommitMessage.isOfUnaskedUpgrade(commit.message) {
      guard let entry = try entry(for: commit) else { continue }
      let path = Outbox.path(
        at: Timestamp(seconds: entry.origin.author.seconds), after: files.last?.path ?? latest,
        mark: Fingerprint.of(commit.id.bytes))
      files.append(FileChange(path: path, old: nil, new: try entry.file()))
    }
    guard !files.isEmpty else { return 0 }
    let count = files.count.counted("change")
    try code.withFiles(committing: true) {
      try $0.apply(files, message: CommitMessage("carry \(count) to the shared board"))
    }
    var note = CommitMessage("note \(count) on a branch of the code")
    note.trailers = [mark]
    try board.withFiles(committing: true) { try $0.apply(files.map { Outbox.receipt(for: $0.path) }, message: note) }
    return files.count
  }

  private func entry(for commit: Commit) throws -> OutboxEntry? {
    let objects = try board.store.objects
    let files = try objects.storeChanges(
      from: Snapshot(of: commit.parents.first, in: objects).store, to: Snapshot(of: commit.id, in: objects).store
    ).map { file in
      let versions = try [file.old, file.new].map { try $0?.blob.map { try objects.read(.blob, $0) } }
      return FileChange(path: file.path, old: versions[0], new: versions[1])
    }
    let actor = CommitMessage.actor(in: commit.message)
    let origin = Origin(
      author: try commit.author ?? board.store.git.identity().author, actor: actor, isNamed: actor != nil,
      isForced: false)
    let subject = commit.message.lines[0]
    let entry = try OutboxEntry(files, subject: subject.removingSuffix(CommitMessage.skipCI) ?? subject, by: origin)
    return entry.isEmpty ? nil : entry
  }
}
