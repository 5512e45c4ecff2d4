import TransitCore
import TransitGit
import TransitSystem

/// Moves the working files from one commit to another, in a way that can be undone without any free disk space.
///
/// Git replaces a file by removing it and writing a new one. So a hard link made beforehand keeps the old content, and
/// renaming that link puts it back.
struct Checkout {
  private let repository: Repository
  private let folder: String

  /// - Parameters:
  ///   - repository: The working tree to move.
  ///   - journal: The folder of the journal, which is removed when the move is complete or undone.
  init(in repository: Repository, journal: String) {
    self.repository = repository
    folder = journal + "/checkout"
  }

  private var plan: String { folder + "/plan" }
  private func backup(_ index: Int) -> String { "\(folder)/\(index)" }
  /// Marks a file that existed and could not be linked.
  private func unsavedMark(_ index: Int) -> String { "\(folder)/\(index).unsaved" }
  private func absolute(_ path: String) -> String { repository.layout.workTree + "/" + path }

  /// Updates the files and a copy of the index. Throws a `.dirty` error, having touched nothing, if work is in the way.
  func move(from old: ObjectID, to new: ObjectID, index: String, holding lock: FileLock) throws {
    let changes = try changes(from: old, to: new)
    try refuseToOverwriteUntrackedFiles(changes)
    try Files.createFolder(folder)
    for (index, change) in changes.enumerated() where change.old != nil {
      let path = absolute(change.path)
      guard let status = Files.status(path), status.kind != .folder else { continue }
      if (try? Files.hardLink(path, to: backup(index))) == nil { try Files.write([], to: unsavedMark(index)) }
    }
    try Files.replace(plan, with: "\(old) \(new)".bytes, via: plan + ".new")
    repository.unflushed.note(plan, under: repository.layout.gitDirectory)
    try repository.flush()
    try repository.checkOut(new, over: old, in: index, holding: lock.descriptor)
    noteAsUnflushed(changes)
  }

  private func noteAsUnflushed(_ changes: [TreeChange]) {
    for change in changes { repository.unflushed.note(absolute(change.path), under: repository.layout.workTree) }
  }

  var hasBegun: Bool { Files.exists(plan) }

  /// Puts back the files that git wrote, whole or in part. One that someone has edited since is theirs, and stays.
  func undo() throws {
    guard let names = Files.firstLine(of: plan)?.cut(at: " "), let old = ObjectID(names.before),
      let new = ObjectID(names.after), try repository.objects.resolve("HEAD") == old
    else { return }
    let written = try changes(from: old, to: new).enumerated().filter { try wasWritten($1, index: $0) }
    // Removing first frees space, and clears the way where a folder took the place of a file.
    for (_, change) in written where Files.status(absolute(change.path))?.kind != .folder {
      try Files.remove(absolute(change.path))
      Files.removeEmptyFolders(above: change.path, under: repository.layout.workTree)
    }
    for (index, change) in written where Files.exists(backup(index)) {
      try Files.createFolder(absolute(change.path).parentPath)
      try Files.move(backup(index), to: absolute(change.path))
    }
    let unsaved = written.filter { Files.exists(unsavedMark($0.offset)) }.map(\.element.path)
    if !unsaved.isEmpty { try repository.restore(unsaved, from: old, using: folder + "/index") }
    noteAsUnflushed(written.map(\.element))
  }

  func complete() throws { try Files.remove(plan) }

  private func changes(from old: ObjectID, to new: ObjectID) throws -> [TreeChange] {
    let objects = try repository.objects
    return try objects.changes(from: objects.root(of: old), to: objects.root(of: new))
  }

  /// Git refuses for an untracked file, but not for one that is ignored as well.
  private func refuseToOverwriteUntrackedFiles(_ changes: [TreeChange]) throws {
    let removed = Set(changes.filter { $0.new == nil }.map(\.path))
    var seen: Set<String> = []
    var obstacles: [String] = []
    for change in changes where change.old == nil {
      let status = Files.status(absolute(change.path))
      if status?.kind == .folder, change.new?.isSubmodule != true {
        obstacles += try files(below: change.path)
      } else if let status, status.kind != .folder {
        obstacles.append(change.path)
      }
      var parent = change.path.parentPath
      while !parent.isEmpty, seen.insert(parent).inserted {
        if let kind = Files.status(absolute(parent))?.kind, kind != .folder { obstacles.append(parent) }
        parent = parent.parentPath
      }
    }
    // Where the file system ignores case, a file that is renamed to another case is found under its new name.
    let leaving = Set(removed.map { $0.lowercased() })
    let candidates = obstacles.filter { !leaving.contains($0.lowercased()) }
    guard let first = try repository.untracked(among: candidates).first else { return }
    throw GitError("update the working tree", "The untracked file \(first) would be overwritten.", kind: .dirty)
  }

  private func files(below path: String) throws -> [String] {
    try Folder.entries(at: absolute(path)).flatMap { entry in
      entry.kind == .folder ? try files(below: path + "/" + entry.name) : [path + "/" + entry.name]
    }
  }

  /// Whether git removed the file at a path, or wrote all or the start of the new one.
  private func wasWritten(_ change: TreeChange, index: Int) throws -> Bool {
    let path = absolute(change.path)
    guard let status = Files.status(path), status.kind != .folder else { return true }
    guard status.inode != Files.status(backup(index))?.inode, let new = change.new, !new.isSubmodule else {
      return false
    }
    // A file that has not changed since the checkout began is not git's work.
    guard status.changed >= Files.status(plan)?.modified ?? 0 else { return false }
    let content = try Files.linkTarget(path) ?? Files.read(path) ?? []
    if try repository.objects.read(.blob, new.id).starts(with: content) { return true }
    return try new.isFile && repository.workingContent(of: new.id, at: change.path).starts(with: content)
  }
}
