import TransitCore
import TransitGit
import TransitSystem

/// Lays what a clone has never published over a board that has lost commits, and brings none of their text along.
///
/// A replay would: it copies commit messages, file names, the lines around an edit and the values that lose a merge.
struct UnpublishedChanges {
  private let store: StoreRepository
  private let loss: BoardLoss
  private let head: ObjectID
  private let moment: WriteMoment
  /// That of the board that is written.
  private let format: Int
  private let published: Records
  private let remote: Records
  /// What is known of the secrets that the remote has had taken out.
  private(set) var redaction: Redaction
  private var edits: [String: Tree.Item?] = [:]
  /// The paths of the records that have been written.
  private var paths: [RecordID: String] = [:]
  /// The records that are not as the clone had them, because text had to be left out.
  private(set) var censored: [String] = []

  private typealias Records = [RecordID: (record: AnyRecord, path: String)]

  init(at head: ObjectID, after loss: BoardLoss, in store: StoreRepository) throws {
    self.store = store
    self.loss = loss
    self.head = head
    redaction = Redaction(of: try loss.secrets())
    moment = try store.momentOfWrite()
    published = try Self.records(in: loss.seen, of: store.objects)
    remote = try Self.records(in: loss.tip, of: store.objects)
    let objects = try store.objects
    let reader = StoreObjects(objects)
    format = try reader.latestFormat(of: reader.store(of: head), reader.store(of: loss.tip ?? head))
    for (path, item) in try loss.redactedAttachments() {
      // Scrubbing notes what has become of one that held a secret. Any other was taken out whole.
      if try redaction.scrubbed(item, at: path, in: objects)?.path == path {
        redaction.leaveOut(hash: path.lastPathName)
      }
    }
  }

  /// Writes them on the remote's tip, as one commit for each run of commits by one person, and returns the last.
  mutating func commit() throws -> ObjectID {
    let objects = try store.objects
    var query = LogQuery(from: [head], paths: [StorePath.root])
    query.excluded = [loss.seen]
    query.isStrictlyOrdered = true
    let own = try store.git.log(query).reversed().map { try objects.commit($0.commit) }
    func doer(_ commit: Commit) -> [String?] { [commit.author?.email, CommitMessage.actor(in: commit.message)] }
    let ends = try zip(own, own.dropFirst()).filter { doer($0) != doer($1) }.map(\.0) + [objects.commit(head)]
    let start = self
    var tip = loss.tip
    for end in ends {
      self = start
      let tree = try tree(upTo: end.id)
      guard try tree != objects.root(of: tip) else { continue }
      var message = CommitMessage("keep the changes that were not yet published")
      if let actor = CommitMessage.actor(in: end.message) { message.name(actor: actor) }
      tip = try store.git.writeCommit(byAuthorOf: end, tree: tree, parent: tip, message: store.text(of: message))
    }
    return tip ?? head
  }

  /// The remote's tree, with the changes up to one of the clone's commits.
  private mutating func tree(upTo head: ObjectID) throws -> ObjectID {
    let objects = try store.objects
    let (ours, theirs) = (try objects.root(of: head), try objects.root(of: loss.tip))
    let changes = try objects.changes(from: objects.root(of: loss.seen), to: ours)
    // A comment goes beside its task's file, so that has to be placed first.
    let isComment = { (change: TreeChange) in StorePath.kind(of: change.path) == .comment }
    for change in Redaction.inOrder(changes.filter { !isComment($0) }, by: \.path) + changes.filter(isComment) {
      try carry(change, onto: theirs)
    }
    if edits.keys.contains(where: StorePath.isAttachment) {
      edits[StorePath.attachmentAttributes] = try objects.item(at: StorePath.attachmentAttributes, in: ours)
    }
    if let theirs, edits.isEmpty { return theirs }
    // The records may be in a later format than the remote was rewound to.
    if try loss.tip == nil
      || objects.verifyFormat(of: Snapshot(of: loss.tip, in: objects).store, named: SharedBoard.branch)
        < store.location.format()
    {
      for path in [StorePath.config, StorePath.attributes] { edits[path] = try objects.item(at: path, in: ours) }
    }
    return try objects.writeTree(from: theirs, changing: edits)
  }

  private mutating func carry(_ change: TreeChange, onto theirs: ObjectID?) throws {
    let objects = try store.objects
    let record = try objects.record(at: change.path, in: change.new?.blob)
    if let record, record.comment == nil { return try carry(record, at: change.path) }
    if let record, let comment = record.comment {
      return try carry(record, on: comment.taskID, after: change, onto: theirs)
    }
    if let view = try viewEntry(in: change), try !lostViewEntries(from: theirs).isDisjoint(with: view.replaced ?? []) {
      return censored.append("the view \(view.name.quoted), which is left out")
    }
    let isAsPublished = try objects.item(at: change.path, in: theirs) == change.old
    if isAsPublished, edits[change.path] == nil {
      if change.new == nil { edits[change.path] = .some(nil) }
      if let new = try change.new.flatMap({ try redaction.scrubbed($0, at: change.path, in: objects) }) {
        edits[new.path] = new.item
      }
    }
    guard !isAsPublished, change.path == StorePath.workflow else { return }
    let versions = try [change.old, change.new, objects.item(at: change.path, in: theirs)].map {
      try $0?.blob.map { try objects.read(.blob, $0) }
    }
    let standard = WorkflowDefinition.standard.file
    let merged = WorkflowMerge.merged(base: versions[0], ours: versions[1] ?? standard, theirs: versions[2] ?? standard)
    if let merged {
      edits[change.path] = .file(try objects.write(.blob, merged))
    } else {
      censored.append("the workflow, which is left as the remote has it")
    }
  }

  /// An edit of a comment that the remote has lost goes with it.
  private mutating func carry(_ comment: AnyRecord, on task: RecordID, after change: TreeChange, onto theirs: ObjectID?)
    throws
  {
    let objects = try store.objects
    guard let base = try objects.record(at: change.path, in: change.old?.blob) else {
      guard let own = comment.comment, let taskPath = try path(ofNeeded: task) else { return }
      return try put(comment, at: StorePath.of(own, taskPath: taskPath))
    }
    for path in [change.path, redaction.scrubber.scrubbed(path: change.path)] {
      guard let kept = try objects.record(at: path, in: objects.item(at: path, in: theirs)?.blob) else { continue }
      let isPlain = kept.isIdentical(to: base) || [comment, kept].contains { $0.comment?.isDeleted == true }
      return try put(
        isPlain
          ? RecordMerge.merge(base: base, ours: comment, theirs: kept)
          : CarriedEdits(from: base, to: comment, onto: kept, at: moment).record,
        at: path)
    }
  }

  private func viewEntry(in change: TreeChange) throws -> ViewEntry? {
    guard StorePath.isView(change.path), let blob = (change.new ?? change.old)?.blob else { return nil }
    return try? ViewEntry(file: store.objects.read(.blob, blob), at: change.path)
  }

  /// The savings of views that the remote has lost, and this clone's that build on those. Each repeats a whole query.
  private func lostViewEntries(from theirs: ObjectID?) throws -> Set<RecordID> {
    let objects = try store.objects
    let removed = try objects.changes(from: objects.root(of: loss.seen), to: theirs).filter { $0.new == nil }
    var lost = Set(try removed.compactMap(viewEntry).map(\.id))
    for entry in try objects.changes(from: theirs, to: objects.root(of: head)).compactMap(viewEntry).sorted(by: {
      $0.date < $1.date
    })
    where !lost.isDisjoint(with: entry.replaced ?? []) {
      lost.insert(entry.id)
    }
    return lost
  }

  private mutating func carry(_ record: AnyRecord, at path: String) throws {
    let base = try (published[record.id]?.record).map { try redaction.scrubbed($0) }
    let own = try redaction.scrubbed(record)
    let (old, scrubbed) = (published[record.id]?.record.record.stored, own.record.stored)
    if record.record.stored.members.contains(where: { ![old?[$0.key], scrubbed[$0.key]].contains($0.value) }) {
      censored.append(own.title)
    }
    guard let base, remote[own.id]?.record.isIdentical(to: base) != true else {
      let joined = try remote[own.id].map { try RecordMerge.merge(base: base, ours: own, theirs: $0.record) }
      return try put(joined ?? own, at: remote[own.id]?.path ?? path)
    }
    let theirs = remote[own.id]?.record ?? base.withoutText
    let carried = try CarriedEdits(from: base, to: own, onto: theirs, at: moment)
    guard carried.hasEdits else { return }
    if carried.hasLeftOutText || remote[own.id] == nil { censored.append(theirs.title) }
    try put(carried.record, at: remote[own.id]?.path ?? Self.newPath(of: theirs))
  }

  private mutating func put(_ whole: AnyRecord, at usualPath: String) throws {
    let objects = try store.objects
    for attachment in whole.task?.attachments ?? [] where edits[redaction.path(of: attachment.path) ?? ""] == nil {
      if try objects.item(at: attachment.path, in: objects.root(of: loss.tip)) == nil {
        redaction.leaveOut(hash: attachment.hash)
      }
    }
    let file = StoreFile(
      path: usualPath, bytes: try whole.made(from: [], inFormat: format).record.checkedFile(for: usualPath))
    guard let kept = try redaction.scrubbed(file), let record = try kept.record() else { return }
    if kept.bytes != file.bytes { censored.append(record.title) }
    paths[record.id] = kept.path
    edits[kept.path] = .file(try objects.write(.blob, kept.bytes))
    let named = record.task.map { task in TaskField.allCases.flatMap { task.values[$0].ids } }
    for id in named ?? record.milestone.map({ [$0.projectID] }) ?? [] { _ = try self.path(ofNeeded: id) }
  }

  /// The path of a record that another cannot do without. If the remote has lost it, it comes back with no text.
  private mutating func path(ofNeeded id: RecordID) throws -> String? {
    if let path = paths[id] ?? remote[id]?.path { return path }
    guard let blank = published[id]?.record.withoutText else { return nil }
    censored.append(blank.title)
    try put(blank, at: Self.newPath(of: blank))
    return paths[id]
  }

  private static func newPath(of record: AnyRecord) -> String {
    record.task.map { StorePath.of($0) } ?? record.project.map { StorePath.of($0) } ?? record.uniquePath
  }

  private static func records(in commit: ObjectID?, of objects: any ObjectStore) throws -> Records {
    let files = try CommitFiles(commit, in: objects)
    let all =
      try files.allTasks().map { (AnyRecord.task($0.record), $0.path) }
      + files.projects().map { (.project($0.record), $0.path) }
      + files.milestones().map { (.milestone($0.record), $0.path) }
      + files.sprints().map { (.sprint($0.record), $0.path) }
    return Dictionary(all.map { ($0.0.id, $0) }) { first, _ in first }
  }
}
