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
  /// What it changes with no stamp, as an edit by hand does: the new values by record and key.
  private var plainEdits: [String: JSON] = [:]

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
      guard let new else { continue }
      let own = new.writes(since: old)
      writes.formUnion(own)
      guard own.isEmpty, let before = old?.record.stored else { continue }
      for member in new.record.stored.members where before[member.key] != member.value {
        plainEdits["\(id) \(member.key)"] = member.value
      }
    }
  }

  /// A commit that is taken for published is not carried, so any doubt means no.
  func isCopy(of original: Doing) -> Bool {
    guard writes == original.writes, plainEdits.count == original.plainEdits.count,
      original.plainEdits.allSatisfy({ key, value in
        plainEdits[key].map { $0 == value || !Secret.all(in: value, markedIn: $0).isEmpty } == true
      })
    else { return false }
    // New tasks are committed again, at another time, if their push fails.
    return writes.isEmpty
      ? commit.author == original.commit.author : commit.author?.email == original.commit.author?.email
  }
}
