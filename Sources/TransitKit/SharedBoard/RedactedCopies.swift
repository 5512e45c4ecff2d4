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
    var candidates = Dictionary(
      grouping: try incoming.filter { authors.contains($0.author?.email) }.map { try Doing(of: $0, in: objects) },
      by: \.subjects)
    var hasGap = false
    for original in try own.map({ try Doing(of: $0, in: objects) }) {
      guard let index = candidates[original.subjects]?.lastIndex(where: { $0.isCopy(of: original) }) else {
        hasGap = true
        continue
      }
      copies[original.commit.id] = candidates[original.subjects]?.remove(at: index).commit
      if !hasGap { lastPublished = original.commit.id }
    }
  }
}

/// What a commit does, in terms that outlast a redaction.
private struct Doing {
  let commit: Commit
  /// The ids of the records and views that it changes, and the other files with their new content.
  private(set) var subjects: Set<String> = []
  /// Its creations and stamped writes.
  private var writes: Set<String> = []
  /// The records that it changes, with their stored keys before and after.
  private var records: [RecordID: (old: JSONObject, new: JSONObject)] = [:]

  init(of commit: Commit, in objects: any ObjectStore) throws {
    self.commit = commit
    var versions: [RecordID: (old: AnyRecord?, new: AnyRecord?)] = [:]
    for change in try objects.changes(from: objects.root(of: commit.parents.first), to: commit.tree)
    where !StorePath.isAttachment(change.path) {
      if StorePath.kind(of: change.path) == nil {
        subjects.insert(
          StorePath.isView(change.path)
            ? String(change.path.suffix(StorePath.viewEndingLength))
            : "\(change.path) \(change.new?.id.description ?? "")")
      }
      // A file is renamed with its task.
      if let old = try objects.record(at: change.path, in: change.old?.blob) {
        versions[old.id, default: (nil, nil)].old = old
      }
      if let new = try objects.record(at: change.path, in: change.new?.blob) {
        versions[new.id, default: (nil, nil)].new = new
      }
    }
    for (id, (old, new)) in versions where old.flatMap({ new?.isIdentical(to: $0) }) != true {
      subjects.insert(id.description)
      writes.formUnion(new?.writes(since: old) ?? [])
      records[id] = (old?.record.stored ?? [:], new?.record.stored ?? [:])
    }
  }

  /// A commit that is taken for published is not carried, so any doubt means no.
  func isCopy(of original: Doing) -> Bool {
    guard writes == original.writes else { return false }
    // New tasks are committed again, at another time, if their push fails.
    guard writes.isEmpty else { return commit.author?.email == original.commit.author?.email }
    // A removal from a set or an edit by hand has no id, and is known by the values that it leaves.
    return commit.author == original.commit.author
      && original.records.allSatisfy { id, record in
        (record.old.members + record.new.members).map(\.key).allSatisfy { key in
          let (value, copy) = (record.new[key] ?? .null, records[id]?.new[key] ?? .null)
          return record.old[key] == record.new[key] || value == copy || !Secret.all(in: value, markedIn: copy).isEmpty
        }
      }
  }
}
