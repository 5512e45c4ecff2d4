import TransitCore
import TransitGit
import TransitSystem

/// Commits that the remote's board once had and has no more. Someone may have removed them to purge a secret.
struct BoardLoss {
  /// The remote's tip when it last had them all.
  let seen: ObjectID
  /// The remote's tip now; nil if the branch was deleted.
  let tip: ObjectID?
  /// Whether the board had them on this very remote, and not only on one that the clone used before.
  var isCertain = true
  private let commits: [ObjectID]
  /// The commits that have taken their place, newest first, if a redaction has made those.
  private var copies: [Commit] = []
  private let unanswered: RedactedCopies
  private let repository: Repository

  private static let trailer = "Transit-Restores: "
  private static let mostShown = 5

  /// Nil if nothing is lost, or the clone's board at `head` has let go of it too.
  init?(since known: ObjectID?, at tip: ObjectID?, under head: ObjectID, in repository: Repository) throws {
    guard known != tip else { return nil }
    unanswered = try RedactedCopies(of: head, beyond: known, under: tip, in: repository)
    guard let seen = unanswered.lastPublished ?? known else { return nil }
    commits = try repository.commits(in: seen, notIn: tip.map { [$0] } ?? [])
    guard !commits.isEmpty || !unanswered.copies.isEmpty, try repository.isAncestor(seen, of: head) else { return nil }
    if let tip, unanswered.copies.isEmpty, try Self.wasRestored(seen, under: tip, in: repository) { return nil }
    self.seen = seen
    self.tip = tip
    self.repository = repository
    let new = try tip.map { try repository.commits(in: $0, notIn: [seen]).map(repository.objects.commit) } ?? []
    if new.contains(where: { CommitMessage.isOfRedaction($0.message) }) { copies = new }
  }

  var isRedaction: Bool { !copies.isEmpty }

  /// The attachments that reached the remote, and are not there after a redaction.
  func redactedAttachments() throws -> [(path: String, item: Tree.Item)] {
    guard isRedaction else { return [] }
    let objects = try repository.objects
    let theirs = try objects.root(of: tip)
    let added = try unanswered.copies.keys.map(objects.commit).flatMap {
      try objects.changes(from: objects.root(of: $0.parents.first), to: $0.tree)
    }
    return try (objects.changes(from: theirs, to: objects.root(of: seen)) + added).compactMap { change in
      guard StorePath.isAttachment(change.path), let item = change.new,
        try objects.item(at: change.path, in: theirs) == nil
      else { return nil }
      return (change.path, item)
    }
  }

  /// What a redaction took out. Nothing on the remote says so: it is what this clone's commits have where their copies have a mark.
  func secrets() throws -> [Secret] {
    let objects = try repository.objects
    func files(of commit: Commit) throws -> [Substring: JSON] {
      var files: [Substring: JSON] = [:]
      for change in try objects.changes(from: objects.root(of: commit.parents.first), to: commit.tree)
      where change.path.hasSuffix(".json") {
        files[change.path.suffix(13)] = try change.new?.blob.map { try objects.read(.blob, $0) }.flatMap {
          try? JSON(parsing: $0)
        }
      }
      return files
    }
    func attachedTexts(of commit: Commit) throws -> Set<String> {
      let changes = try objects.changes(from: objects.root(of: commit.parents.first), to: commit.tree)
      let blobs = changes.filter { StorePath.isAttachment($0.path) }.compactMap { $0.new?.blob }
      return Set(try blobs.compactMap { MediaType.text(of: try objects.read(.blob, $0)) })
    }
    var twins = Dictionary(grouping: copies, by: \.author)
    var found: Set<Secret> = []
    let originals = commits.reversed() + Set(unanswered.copies.keys).subtracting(commits)
    for original in try originals.map(objects.commit) {
      guard let copy = unanswered.copies[original.id] ?? twins[original.author]?.popLast() else { continue }
      let (before, after) = (try attachedTexts(of: original), try attachedTexts(of: copy))
      for old in before.subtracting(after) {
        for new in after.subtracting(before) {
          if case let secrets = Secret.all(in: old, markedIn: new), Scrubber(secrets).scrubbed(old) == new {
            found.formUnion(secrets)
          }
        }
      }
      let marked = try files(of: copy).filter { $0.value.compactText.contains(Secret.mark) }
      for (name, old) in marked.isEmpty ? [:] : try files(of: original) {
        found.formUnion(marked[name].map { Secret.all(in: old, markedIn: $0) } ?? [])
      }
    }
    return found.sorted { ($1.text.count, $0.text) < ($0.text.count, $1.text) }
  }

  /// Restored commits that had to be replayed have other names, so a note lists their old ones for every other clone.
  ///
  /// It starts with its own parent, and so says nothing once the history below it has been rewritten.
  private static func wasRestored(_ seen: ObjectID, under tip: ObjectID, in repository: Repository) throws -> Bool {
    try repository.commits(in: tip, notIn: [seen]).contains { id in
      let commit = try repository.objects.commit(id)
      let named = commit.message.lines.compactMap { $0.removingPrefix(trailer).flatMap { ObjectID($0) } }
      return named.first == commit.parents.first && named.contains(seen)
    }
  }

  /// The message of that note.
  func restoration(on parent: ObjectID) -> CommitMessage {
    var message = CommitMessage("restore \(commits.count.counted("commit"))")
    message.trailers = ([parent] + commits).map { Self.trailer + $0.description }
    return message
  }

  func news(of branch: RemoteBranch) -> Message {
    guard !isRedaction else { return "\(branch.title) was rewritten to take out a secret" }
    guard isCertain else {
      return
        "\(branch.title) lacks \(commits.count.counted("commit")) that the board had on the remote that this clone used before"
    }
    let fate = tip == nil ? "deleted" : "rewound or rewritten"
    return "\(branch.title) was \(fate), and lacks \(commits.count.counted("commit")) that it had"
  }

  func error(of branch: RemoteBranch) throws -> TransitError {
    guard !isRedaction else {
      return TransitError(
        .needsGit,
        advising:
          "\(news(of: branch)), which this clone still has. Nothing is published until it follows. Your own changes are kept. \(step: .acceptLoss)"
      )
    }
    let shown = try commits.prefix(Self.mostShown).map { id in
      let subject = try repository.objects.commit(id).message.lines[0]
      return "\(id.short) \((subject.removingSuffix(CommitMessage.skipCI) ?? subject).quoted)"
    }
    let list = shown.joined(separator: ", ") + (commits.count > shown.count ? " and others" : "")
    return TransitError(
      .needsGit,
      advising: "\(news(of: branch)): \(list). Nothing is published until you decide. "
        + "If they belong there, \(step: .restoreBoard). "
        + "To follow the remote, keeping only what you have never published, \(step: .acceptLoss)")
  }
}
