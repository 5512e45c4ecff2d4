import TransitCore
import TransitKit

/// Brings an issue's comments to its task, and finds those of the task's that are still to go.
struct CommentMerge {
  private(set) var hasPulled = false
  /// The task's comments that the issue has with their marker.
  private(set) var delivered: Set<RecordID> = []
  /// The edits and deletions that the forge lacks.
  private(set) var revisions: [CommentUpdate] = []
  /// Whether a comment that the issue has had is not in the mirror, and is not known to be deleted.
  private(set) var isShort = false

  private let task: RecordID
  private let issue: ForgeIssue
  private let changes: ChangeSet
  private let accounts: Accounts
  private let stored: [RecordID: Stored<TaskComment>]
  /// The task's comments as they were, oldest first.
  private let comments: [TaskComment]
  private var matched: Set<RecordID> = []

  init(of task: RecordID, with issue: ForgeIssue, in changes: ChangeSet, trusting accounts: Accounts) throws {
    (self.task, self.issue, self.changes, self.accounts) = (task, issue, changes, accounts)
    let all = try changes.tasks.draft(task)?.original.map(changes.files.storedComments(on:)) ?? []
    stored = Dictionary(all.map { ($0.record.id, $0) }) { first, _ in first }
    comments = all.map(\.record).sorted { ($0.creationDate, $0.id) < ($1.creationDate, $1.id) }
  }

  /// - Parameters:
  ///   - remotes: The issue's comments.
  ///   - areAll: Whether they were listed a moment ago, so that any other has been deleted.
  mutating func pull(_ remotes: [ForgeComment], areAll: Bool) throws {
    let linked = comments.filter { $0.agreement?["issueId"].integer == issue.id }
    let byForgeID = Dictionary(linked.map { ($0.agreement?["id"].integer, $0) }) { first, _ in first }
    for remote in remotes { try pull(remote, knownAs: byForgeID[remote.id]) }
    for (author, files) in [(issue.author, issue.files)] + remotes.map({ ($0.author, $0.files) }) {
      for file in files { try link(file, by: author) }
    }
    for var comment in linked where !matched.contains(comment.id) && !comment.isDeleted {
      isShort = !areAll
      guard areAll else { return }
      comment.delete()
      put(comment)
    }
  }

  /// The comments that the issue lacks, and that were neither kept from the forge nor came from it. Oldest first.
  func unsent(under link: IssueLink) -> [TaskComment] {
    comments.filter { comment in
      let mayGo = comment.agreement == nil || comment.addressee != nil
      let isThere = matched.contains(comment.id) || link.sentComments.contains(comment.id)
      return mayGo && !isThere && !comment.isDeleted
    }
  }

  private mutating func pull(_ remote: ForgeComment, knownAs linked: TaskComment?) throws {
    // These are the ids that an import gives it.
    let names = [remote.nodeID, String(remote.id)].compactMap { $0 }
    let ids = try names.map { try RecordID(derivedFrom: ["comment", task.description, $0]) }
    if accounts.include(remote.author), let marker = CommentMarker.find(in: remote.body) {
      matched.formUnion(ids + [marker.id] + [linked?.id].compactMap { $0 })
      // If this branch lacks it, it arrives with the commit of the clone that sent it.
      guard delivered.insert(marker.id).inserted, let original = stored[marker.id]?.record else { return }
      let sent = try stored[Self.idOfCopy(of: original)]?.record ?? original
      matched.insert(sent.id)
      return try merge(sent, with: remote, saying: marker.text, sentAs: marker.mark)
    }
    let text = remote.body.comparableText.fittingAComment
    if let known = linked ?? ids.lazy.compactMap({ [stored] in stored[$0]?.record }).first
      ?? twin(of: remote, saying: text)
    {
      matched.insert(known.id)
      return try merge(known, with: remote, saying: text, sentAs: nil)
    }
    guard !text.isEmpty else { return }
    var comment = TaskComment(
      id: ids[0], taskID: task, author: remote.author.asName ?? "ghost", creationDate: remote.created, text: text)
    comment.agreement = try agreement(with: remote, on: text)
    put(comment)
  }

  /// A file stays on the forge, and a comment of its own links to it.
  private mutating func link(_ file: ForgeFile, by author: String) throws {
    let id = try RecordID(derivedFrom: ["comment", task.description, "file \(file.id)"])
    guard stored[id] == nil, matched.insert(id).inserted else { return }
    let text =
      "Attached [\(Markdown.inline(file.name))](<\(file.url.filter { !$0.isWhitespace && !"<>".contains($0) })>)"
    var comment = TaskComment(
      id: id, taskID: task, author: author.asName ?? "ghost", creationDate: file.created, text: text)
    comment.agreement = false
    put(comment)
  }

  /// A comment that came by another way, such as an export without ids.
  private func twin(of remote: ForgeComment, saying text: String) -> TaskComment? {
    comments.first { comment in
      guard comment.creationDate == remote.created, !matched.contains(comment.id) else { return false }
      return comment.agreement.map { $0["id"].integer == remote.id } ?? (comment.text.comparableText == text)
    }
  }

  /// The forge's text wins a conflict. What the bridge did not write there is never changed there.
  private mutating func merge(
    _ known: TaskComment, with remote: ForgeComment, saying text: String, sentAs sent: String?
  ) throws {
    var comment = known
    let here = comment.text.comparableText
    let agreed = comment.agreement?["mark"].string ?? sent
    let isEditedThere = try agreed != [text].mark && !text.isEmpty
    if comment.isDeleted, isEditedThere, let sent, try sent != [text].mark, delivered.contains(known.id) {
      comment = TaskComment(
        id: try Self.idOfCopy(of: known), taskID: task, author: known.author, creationDate: known.creationDate,
        text: text)
      comment.agreement = try agreement(with: remote, on: text)
    } else if comment.isDeleted || (here != text && !isEditedThere) {
      if sent != nil, !text.isEmpty || comment.isDeleted {
        revisions.append(CommentUpdate(comment: comment, remote: remote))
      }
      guard !comment.isDeleted, let agreed else { return }
      comment.agreement = ["id": JSON(remote.id), "issueId": JSON(issue.id), "mark": JSON(agreed)]
    } else {
      if here != text, try agreed != [here].mark { comment.losers.add(comment.text, to: "text") }
      if here != text { comment.text = text.fittingAComment }
      comment.agreement = try agreement(with: remote, on: text)
    }
    if comment != known { put(comment, isNews: comment.text != known.text) }
  }

  /// No merge lets a deleted comment live, so one that was edited there meanwhile comes back as a copy.
  private static func idOfCopy(of comment: TaskComment) throws -> RecordID {
    try RecordID(derivedFrom: ["comment", comment.id.description, "edited"])
  }

  private mutating func put(_ comment: TaskComment, isNews: Bool = true) {
    if let known = stored[comment.id] { changes.comments.track(known) }
    changes.comments.put(comment)
    hasPulled = hasPulled || isNews
  }

  private func agreement(with remote: ForgeComment, on text: String) throws -> JSON {
    ["id": JSON(remote.id), "issueId": JSON(issue.id), "mark": JSON(try [text].mark)]
  }
}

extension TaskComment {
  fileprivate var agreement: JSON? {
    get { unknown[BridgeKeys.comment] }
    set { unknown[BridgeKeys.comment] = newValue }
  }
}

extension String {
  fileprivate var fittingAComment: String {
    guard utf8.count > Limits.textBytes else { return self }
    let note = "\n\n[The rest is on the forge.]"
    return String(bytes: utf8.prefix(Limits.textBytes - 2 * note.utf8.count)) + note
  }
}
