import TransitCore
import TransitGit

/// Writes the history of `.transit` as a line of commits with nothing else in them.
///
/// Each keeps its author and date. The commits of merged branches are laid end to end, each with its own change.
struct HistoryCopy {
  private let repository: Repository
  private let prefix: String?
  private let monitor: Monitor
  private var root: ObjectID?
  private(set) var tip: ObjectID?

  init(of head: ObjectID, in store: StoreRepository, monitor: Monitor) throws {
    repository = try store.git
    prefix = try store.settings[.commitPrefix]
    self.monitor = monitor
    root = try repository.objects.startingNoBuild(nil)
    var query = LogQuery(from: [head], paths: [StorePath.root])
    query.isStrictlyOrdered = true
    let entries = try repository.log(query).reversed().filter { !$0.files.isEmpty }
    for (count, entry) in zip(1..., entries) {
      try copy(entry)
      monitor.progress(.committing, completed: count, of: entries.count)
    }
  }

  private mutating func copy(_ entry: LogEntry) throws {
    let objects = try repository.objects
    var edits: [String: Tree.Item?] = [:]
    for file in entry.files {
      edits[file.path] = .some(try blob(after: file, isMerge: entry.parents.count > 1).map(Tree.Item.file))
    }
    let tree = try objects.writeTree(from: root, changing: edits)
    guard tree != root else { return }
    root = tree
    let original = try objects.commit(entry.commit)
    tip = try repository.writeCommit(byAuthorOf: original, tree: tree, parent: tip, message: message(for: original))
  }

  /// Where another branch's commits came between, this one's change is merged with theirs.
  private func blob(after file: LogEntry.File, isMerge: Bool) throws -> ObjectID? {
    let objects = try repository.objects
    let current = try objects.item(at: file.path, in: root)?.blob
    guard !isMerge, current != file.inFirstParent, let held = try objects.record(at: file.path, in: current),
      let written = try objects.record(at: file.path, in: file.new), held.id == written.id
    else { return file.new }
    let base = try objects.record(at: file.path, in: file.inFirstParent)
    let merged = try RecordMerge.merge(base: base?.id == held.id ? base : nil, ours: written, theirs: held)
    return try objects.write(.blob, merged.record.file)
  }

  /// What a commit says about code is not the board's to publish.
  private func message(for original: Commit) throws -> String {
    let isMerge = original.parents.count > 1
    guard !isMerge, try repository.objects.holdsOnlyTasks(original.id) else {
      return CommitMessage((isMerge ? "merge task changes" : "change tasks along with code") + CommitMessage.skipCI)
        .text(prefix: prefix)
    }
    let lines = original.message.trimmed.lines
    return ([lines[0] + CommitMessage.skipCI] + lines.dropFirst()).joined(separator: "\n")
  }
}
