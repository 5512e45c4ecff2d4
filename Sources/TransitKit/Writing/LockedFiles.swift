import TransitCore
import TransitGit
import TransitSystem

/// The working files while neither git nor another Transit can change them. It writes, stages and commits them, all or
/// nothing.
///
/// The order is the only one that survives a race with the user's own git: the index lock, the files, the ref lock,
/// the objects, the index, the ref. The commit is built on HEAD's tree, never from the index, so nothing that the
/// user has staged can get into it.
///
/// It waits for the disk three times: for the plan before any file changes, for the files and objects before the index
/// and the ref do, and for those at the end. So a power cut leaves the same states as a kill.
struct LockedFiles {
  /// Thrown, before anything has changed, for a write to a store that must be upgraded first.
  struct OldFormat: Error {}

  let store: StoreRepository
  let monitor: Monitor
  let journal: Journal
  let commits: Bool
  let refusesOldFormats: Bool

  /// Applies changes, and returns the commit if one was made. Call it at most once.
  ///
  /// - Parameters:
  ///   - changes: The files to write.
  ///   - message: What the commit says.
  ///   - merged: A second parent for the commit.
  @discardableResult
  func apply(_ changes: [FileChange], message: CommitMessage, merging merged: ObjectID? = nil) throws
    -> ObjectID?
  {
    guard !changes.isEmpty else { return nil }
    let repository = try store.git
    if commits { _ = try repository.identity() }
    if refusesOldFormats, needsUpgrade(for: changes) { throw OldFormat() }
    try write(changes)
    let commit = commits ? try commit(changes, message: message, merging: merged) : nil
    if try store.isKeptByJujutsu {
      try repository.flush()
    } else if !commits {
      // Git would store them too, but not flush their names.
      _ = try items(for: changes)
      try swapIndex(for: nextIndex(with: changes))
    }
    // The ref has moved, so nothing may fail from here on, unless the disk does.
    monitor.pointOfNoReturn("finished")
    try journal.complete()
    if let commit {
      store.hasFreshCommit = true
      store.hasOnlyClaimed = false
      repository.keepHouse(after: commit, writing: changes.count)
    }
    return commit
  }

  /// Applies changes, and moves a ref to a commit that exists. Returns false, having changed nothing, if the ref has moved.
  func advance(_ ref: String, from head: ObjectID, to target: ObjectID, by changes: [FileChange]) throws -> Bool {
    let committer = try store.git.identity().committer
    return try journal.refs.withLock(on: ref) { tip, lock in
      guard tip == head else { return false }
      try lock.prepare(to: target, by: committer, reason: "transit sync")
      try journal.record(commit: target, on: ref)
      if !changes.isEmpty {
        try write(changes)
        try swapIndex(for: nextIndex(with: changes))
      }
      try lock.commit()
      try journal.complete()
      return true
    }
  }

  /// Changes that say what the store's format is, as a merge of an upgrade does, need none.
  private func needsUpgrade(for changes: [FileChange]) -> Bool {
    store.location.format() < StoreFormat.version && !changes.contains { $0.path == StorePath.config }
      && changes.contains {
        StorePath.kind(of: $0.path) != nil || StorePath.isView($0.path) || $0.path == StorePath.workflow
      }
  }

  private func write(_ changes: [FileChange]) throws {
    let location = store.location
    let unflushed = try store.git.unflushed
    let folders = try verifiedFolders(of: changes)
    try journal.record(changes)
    try monitor.checkpoint("planned")
    for folder in folders { try Files.createFolder(location.absolute(folder)) }
    for (count, change) in zip(1..., changes) where !change.isUntouched {
      let path = location.absolute(change.path)
      if let bytes = change.new {
        try Files.replace(path, with: bytes, via: journal.temporaryFile)
      } else {
        try Files.remove(path)
      }
      monitor.progress(.writing, completed: count, of: changes.count)
      try monitor.checkpoint("file-written")
    }
    for change in changes { unflushed.note(location.absolute(change.path), under: location.root) }
    for change in changes where change.new == nil { Files.removeEmptyFolders(above: change.path, under: location.root) }
  }

  private func commit(_ changes: [FileChange], message: CommitMessage, merging merged: ObjectID?) throws -> ObjectID? {
    let repository = try store.git
    let objects = try store.objects
    monitor.progress(.committing)
    let branch = try objects.currentBranch()
    let ref = branch ?? "HEAD"
    let text = try store.text(of: message)
    let commit = try journal.refs.withLock(on: ref) { tip, lock -> ObjectID? in
      let items = try items(for: changes)
      var made: ObjectID?
      let index = try nextIndex(with: changes) {
        let oldTree = try objects.root(of: tip)
        let tree = try objects.writeTree(from: oldTree, changing: items)
        guard tree != oldTree else { return }
        made = try repository.writeCommit(
          tree: tree, parents: [tip, merged].compactMap { $0 }, message: text, author: message.author)
      }
      guard let commit = made else {
        try swapIndex(for: index)
        return nil
      }
      try monitor.checkpoint("objects-written")
      try lock.prepare(to: commit, by: repository.identity().committer, reason: "transit: " + message.subject)
      try journal.record(commit: commit, on: ref)
      try swapIndex(for: index)
      try lock.commit()
      if merged == nil { OwnCommits(repository.layout).note(commit, on: tip) }
      return commit
    }
    if branch == nil, commit != nil {
      monitor.warn(
        "HEAD is detached, so this change is on no branch. To keep it, \(step: .completeGit, "switch", "-c", "NAME")")
    }
    return commit
  }

  private func items(for changes: [FileChange]) throws -> [String: Tree.Item?] {
    var items: [String: Tree.Item?] = Dictionary(changes.map { ($0.path, nil) }) { $1 }
    let kept = changes.filter { $0.new != nil }
    let blobs = try store.git.writeBlobs(kept.map { FileChange.committed($0.new ?? [], at: $0.path) })
    let tracksModes = try store.git.config.flag("core.fileMode") != false
    for (change, blob) in zip(kept, blobs) {
      var item = Tree.Item.file(blob)
      if change.isUntouched, tracksModes, access(store.location.absolute(change.path), X_OK) == 0 {
        item.mode = 0o100755
      }
      items[change.path] = item
    }
    return items
  }

  /// The folders that the changes write into, none of them reached through a link.
  private func verifiedFolders(of changes: [FileChange]) throws -> Set<String> {
    var seen: Set<String> = []
    for change in changes {
      let names = change.path.pieces(separatedBy: "/")
      guard names.first == StorePath.root,
        !names.contains(where: { ["", ".", "..", ".git"].contains($0.lowercased()) })
      else {
        throw TransitError(
          .damagedFile, "\(change.path.quoted) is not a path inside .transit. Remove it from the branch.")
      }
      var folder = change.path.parentPath
      while !folder.isEmpty, seen.insert(folder).inserted {
        if let kind = Files.status(store.location.absolute(folder))?.kind, kind != .folder {
          throw TransitError(.damagedFile, "\(folder.printable) is a link or a file where a folder belongs. Remove it.")
        }
        folder = folder.parentPath
      }
    }
    return Set(changes.filter { $0.new != nil }.map(\.path.parentPath))
  }
}
