import Git
import TransitSystem

extension Operation {
  /// Merges another branch's task changes, and none of its code, as an ordinary commit.
  func mergeTasks(from name: String, transport: Transport?) throws -> Arrival {
    let (repository, objects) = (try repository, try objects)
    guard
      let tip = try objects.resolve("refs/heads/" + name) ?? transport?.fetch(name) ?? repository.commit(named: name)
    else {
      let branches = try repository.refs(under: ["refs/heads"]).compactMap { $0.name.removingPrefix("refs/heads/") }
      throw TransitError.invalid(
        "There is no branch \(name.quoted), here or on the remote.\(Suggestion.sentence(for: name, among: branches))")
    }
    let theirs = try Snapshot(of: tip, in: objects).store
    if let transport { try theirs.map(transport.fetchMissingFiles) }
    if let config = try objects.file(at: "config.json", in: theirs) {
      try StoreFormat.verify(config: config, at: "\(name):\(StorePath.config)")
    }
    return try Writer.run(self, commits: true) { writer in
      guard let head = try objects.resolve("HEAD") else { return Arrival() }
      let merge = try StoreMerge(
        ours: head, theirs: tip, bases: repository.mergeBases(tip, [head] + commitsTaken(by: head, since: tip)),
        in: repository)
      let changes = try objects.storeChanges(from: Snapshot(of: head, in: objects).store, to: merge.result.store).map {
        change in
        let (old, new) = (
          try change.old?.blob.map { try objects.read(.blob, $0) },
          try change.new?.blob.map { try objects.read(.blob, $0) }
        )
        let working = try StoreFile(change.path, under: store.root)?.bytes
        guard working.map(Writer.withLineFeeds) == old.map(Writer.withLineFeeds) else {
          throw TransitError(
            .needsGit, "\(change.path.printable) has uncommitted changes. Commit or restore it, and try again.")
        }
        return FileChange(path: change.path, old: working, new: new)
      }
      var message = CommitMessage("take task changes from \(CommitMessage.inert(name))")
      message.body = ["\(Self.sourceTrailer)\(tip)"]
      try writer.apply(changes, message: message)
      return Arrival(files: changes.count, overrides: merge.overrides)
    }
  }

  /// Names the commit whose tasks were taken. It cannot be a parent, which would make its code count as merged.
  private static var sourceTrailer: String { "Transit-From: " }

  /// The commits whose tasks a branch has already taken, which the next merge must start from.
  private func commitsTaken(by head: ObjectID, since tip: ObjectID) throws -> [ObjectID] {
    let arguments = [
      "rev-list", "-n", "100", "--format=%b", "--grep=^" + Self.sourceTrailer, "\(head)", "^\(tip)", "--",
    ]
    return try repository.git.lines(arguments).compactMap { $0.removingPrefix(Self.sourceTrailer) }
      .compactMap { try ObjectID($0) == nil ? nil : repository.commit(named: $0) }
  }
}
