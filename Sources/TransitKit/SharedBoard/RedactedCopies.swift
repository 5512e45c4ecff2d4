import TransitCore
import TransitGit

/// The remote's copies of commits that this clone takes for unpublished, where a redaction has come since.
///
/// A push can arrive and get no answer. Its commits then have other names after a redaction, but the same writes.
struct RedactedCopies {
  /// By the clone's commit.
  private(set) var copies: [ObjectID: Commit] = [:]
  /// The last of the clone's commits up to which all must have arrived.
  private(set) var lastPublished: ObjectID?

  /// - Parameters:
  ///   - head: The clone's board.
  ///   - seen: What is known to have been published.
  ///   - tip: The remote's board.
  ///   - repository: The clone.
  init(of head: ObjectID, beyond seen: ObjectID?, under tip: ObjectID?, in repository: Repository) throws {
    guard let tip, head != seen, head != tip else { return }
    let objects = try repository.objects
    let incoming = try repository.commits(in: tip, notIn: [head]).map(objects.commit)
    guard incoming.contains(where: { CommitMessage.isOfRedaction($0.message) }) else { return }
    let own = try repository.commits(in: head, notIn: [tip] + (seen.map { [$0] } ?? [])).reversed().map(objects.commit)
    let authors = Set(own.map { $0.author?.email })
    var makers: [String: Commit] = [:]
    for commit in incoming where authors.contains(commit.author?.email) {
      for write in try objects.writes(of: commit) { makers[write] = commit }
    }
    var hasGap = false
    for commit in own {
      let writes = try objects.writes(of: commit)
      guard let first = writes.first else { continue }
      guard writes.allSatisfy({ makers[$0] != nil }) else {
        hasGap = true
        continue
      }
      copies[commit.id] = makers[first]
      if !hasGap { lastPublished = commit.id }
    }
  }
}

extension ObjectStore {
  /// Names for what a commit writes, which a redaction leaves as they are.
  fileprivate func writes(of commit: Commit) throws -> [String] {
    let changes = try changes(from: root(of: commit.parents.first), to: commit.tree)
    // A file is renamed with its task.
    let before = try changes.compactMap { try record(at: $0.path, in: $0.old?.blob) }
    let earlier = Dictionary(before.map { ($0.id, $0) }) { first, _ in first }
    return try changes.flatMap { change -> [String] in
      guard let blob = change.new?.blob, !StorePath.isAttachment(change.path) else { return [] }
      if let record = try record(at: change.path, in: blob) { return record.writes(since: earlier[record.id]) }
      let view = StorePath.isView(change.path) ? try? ViewEntry(file: read(.blob, blob), at: change.path) : nil
      return [view?.id.description ?? "\(change.path) \(blob)"]
    }
  }
}
