import TransitCore
import TransitGit
import TransitSystem

/// A shared board's history without a secret. Each commit keeps its author, its date and its place.
struct HistoryRewrite {
  /// Nil if no commit holds the secret.
  private(set) var tip: ObjectID?
  private(set) var changedPaths: Set<String> = []
  private(set) var redaction: Redaction
  private var copies: [ObjectID: ObjectID] = [:]
  private let repository: Repository

  init(of head: ObjectID, without redaction: Redaction, in store: StoreRepository, monitor: Monitor) throws {
    self.redaction = redaction
    repository = try store.git
    let commits = try repository.commitsOldestFirst(in: head)
    for (count, id) in zip(1..., commits) {
      try Interruption.check()
      try copy(repository.objects.commit(id))
      monitor.progress(.committing, completed: count, of: commits.count)
    }
    tip = try copies[head].map {
      try repository.writeCommit(
        tree: repository.objects.commit($0).tree, parents: [$0], message: store.text(of: .redaction))
    }
  }

  var count: Int { copies.count }

  private mutating func copy(_ commit: Commit) throws {
    let objects = try repository.objects
    let parents = commit.parents.map { copies[$0] ?? $0 }
    let changes = try objects.changes(from: objects.root(of: commit.parents.first), to: commit.tree)
    var edits: [String: Tree.Item?] = [:]
    var isChanged = parents != commit.parents
    for change in changes where change.new == nil {
      if let path = redaction.path(of: change.path) { edits[path] = .some(nil) }
    }
    for change in Redaction.inOrder(changes, by: \.path) {
      guard let item = change.new else { continue }
      let new = try redaction.scrubbed(item, at: change.path, in: objects)
      if let new { edits[new.path] = new.item }
      guard new?.path != change.path || new?.item != item else { continue }
      changedPaths.insert(new?.path ?? change.path)
      isChanged = true
    }
    let message = redaction.scrubbed(message: commit.message)
    guard isChanged || message != commit.message else { return }
    copies[commit.id] = try repository.writeCommit(
      tree: objects.writeTree(from: objects.root(of: parents.first), changing: edits), parents: parents,
      message: message.removingSuffix("\n") ?? message, author: commit.author)
  }
}

extension CommitMessage {
  private static let redactionTrailer = "Transit-Redaction: yes"

  /// It says nothing of the secret, not even where that was.
  static var redaction: CommitMessage {
    var message = CommitMessage("take out a secret")
    message.trailers = [redactionTrailer]
    return message
  }

  static func isOfRedaction(_ message: String) -> Bool { message.lines.contains(redactionTrailer) }
}
