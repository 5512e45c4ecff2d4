import TransitCore
import TransitKit

/// Brings an issue's comments to its task, and finds those of the task's that are still to go.
struct CommentMerge {
  private(set) var hasPulled = false
  /// The task's comments that the issue has with their marker.
  private(set) var delivered: Set<RecordID> = []

  private let task: RecordID
  private let changes: ChangeSet
  private let stored: [Stored<TaskComment>]
  private var matched: Set<RecordID> = []

  init(of task: RecordID, in changes: ChangeSet) throws {
    self.task = task
    self.changes = changes
    stored = try changes.tasks.draft(task)?.original.map(changes.files.storedComments(on:)) ?? []
  }

  /// The task's comments as they were, oldest first.
  private var comments: [TaskComment] {
    stored.map(\.record).sorted { ($0.creationDate, $0.id) < ($1.creationDate, $1.id) }
  }

  mutating func pull(_ remote: ForgeComment, trusting accounts: Accounts) throws {
    // These are the ids that an import gives it.
    let names = [remote.nodeID, String(remote.id)].compactMap { $0 }
    let ids = try names.map { try RecordID(derivedFrom: ["comment", task.description, $0]) }
    if accounts.include(remote.author), let (id, text) = CommentMarker.find(in: remote.body) {
      matched.formUnion(ids)
      // If this branch lacks it, it arrives with the commit of the clone that sent it.
      guard delivered.insert(id).inserted, let sent = stored.first(where: { $0.record.id == id }) else { return }
      return try update(sent, to: text, from: remote)
    }
    let text = remote.body.comparableText.fittingAComment
    if let known = stored.first(where: { ids.contains($0.record.id) }) ?? twin(of: remote, saying: text) {
      matched.insert(known.record.id)
      return try update(known, to: text, from: remote)
    }
    guard !text.isEmpty else { return }
    let author = remote.author.asName ?? "ghost"
    var comment = TaskComment(id: ids[0], taskID: task, author: author, creationDate: remote.created, text: text)
    comment.unknown[BridgeKeys.comment] = try origin(remote, saying: text)
    changes.comments.put(comment)
    hasPulled = true
  }

  /// The comments that the issue lacks, and that were neither kept from the forge nor came from it. Oldest first.
  func unsent(under link: IssueLink) -> [TaskComment] {
    comments.filter { comment in
      let mayGo = comment.unknown[BridgeKeys.comment] == nil || comment.addressee != nil
      let isThere = matched.contains(comment.id) || link.sentComments.contains(comment.id)
      return mayGo && !isThere && !comment.isDeleted
    }
  }

  /// A comment that came by another way, such as an export without ids.
  private func twin(of remote: ForgeComment, saying text: String) -> Stored<TaskComment>? {
    stored.first { candidate in
      let comment = candidate.record
      guard comment.creationDate == remote.created, !matched.contains(comment.id) else { return false }
      return comment.unknown[BridgeKeys.comment].map { $0["id"].integer == remote.id }
        ?? (comment.text.comparableText == text)
    }
  }

  /// Takes an edit that was made on the forge.
  private mutating func update(_ known: Stored<TaskComment>, to text: String, from remote: ForgeComment) throws {
    var comment = known.record
    let here = comment.text.comparableText
    let agreed = comment.unknown[BridgeKeys.comment]?["mark"].string
    guard !comment.isDeleted, here != text, !text.isEmpty, try agreed != [text].mark else { return }
    if try agreed != [here].mark {
      comment.losers.add(comment.text, to: "text")
    }
    comment.text = text.fittingAComment
    comment.unknown[BridgeKeys.comment] = try origin(remote, saying: text)
    changes.comments.track(known)
    changes.comments.put(comment)
    hasPulled = true
  }

  private func origin(_ remote: ForgeComment, saying text: String) throws -> JSON {
    ["id": JSON(remote.id), "mark": JSON(try [text].mark)]
  }
}

extension String {
  fileprivate var fittingAComment: String {
    guard utf8.count > Limits.textBytes else { return self }
    let note = "\n\n[The rest is on the forge.]"
    return String(bytes: utf8.prefix(Limits.textBytes - 2 * note.utf8.count)) + note
  }
}
