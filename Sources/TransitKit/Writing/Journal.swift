import TransitCore
import TransitGit
import TransitSystem

/// The trail of one write, kept in the git directory, by which a failed or killed one is undone.
///
/// The same code undoes a write that threw and one whose process died, so every failure test exercises recovery.
struct Journal {
  let folder: String
  let refs: RefJournal
  let checkout: Checkout
  private let store: StoreRepository
  private let layout: RepositoryLayout

  /// What our `index.lock` holds. Git's own holds an index, or nothing.
  private static let lockMark = "Transit holds this lock. If it was killed, its next run removes the lock.\n".bytes

  init(_ store: StoreRepository, monitor: Monitor) throws {
    self.store = store
    layout = try store.git.layout
    folder = Self.folder(in: layout)
    refs = RefJournal(folder: folder, of: store, monitor: monitor)
    checkout = Checkout(in: try store.git, journal: folder)
  }

  static func folder(in layout: RepositoryLayout) -> String { layout.privateFolder + "/journal" }

  /// Where a working file is written before it is renamed into place.
  var temporaryFile: String { store.location.absolute(StorePath.root + "/.unfinished") }
  private var indexLock: String { layout.indexFile + ".lock" }
  private var mark: String { folder + "/index-lock" }
  private var plan: String { folder + "/plan" }
  private var oldIndex: String { folder + "/old-index" }
  private var noOldIndex: String { folder + "/no-index" }
  private var commitNote: String { folder + "/commit" }

  /// Takes git's `index.lock`, which keeps the user's git from changing the index or checking out files.
  func lockIndex() throws {
    try Files.createFolder(folder)
    try Files.write(Self.lockMark, to: mark)
    let taken = try Waiting.until(patience: RefJournal.patience) {
      // Linking creates the lock and its content in one step, so no kill can leave an unmarked one.
      if link(mark, indexLock) == 0 { return true }
      guard errno != EEXIST else { return false }
      do throws(SystemError) {
        let file = try Descriptor(opening: indexLock, flags: O_WRONLY | O_CREAT | O_EXCL)
        defer { file.close() }
        do throws(SystemError) { try file.write(Self.lockMark) } catch {
          unlink(indexLock)
          throw error
        }
        return true
      } catch {
        guard error.code == EEXIST else { throw error }
        return false
      }
    }
    guard taken else { throw TransitError.locked("the index", because: "\(indexLock) exists") }
  }

  /// Notes how to put the files back, before any is touched.
  func record(_ changes: [FileChange]) throws {
    var writer = ByteWriter()
    writer.put(list: changes.filter { !$0.isUntouched }) { writer, change in
      writer.put(change.path)
      writer.put(Self.digest(change.new))
      writer.put(list: change.old.map { [$0] } ?? []) { $0.put(block: $1) }
    }
    try Files.replace(plan, with: writer.sealed, via: plan + ".new")
    try store.git.unflushed.note(plan, under: layout.privateFolder)
    try store.git.flush()
  }

  /// A file that holds the user's index, for git to update while the real one is locked. It is missing if that is.
  func copyOfIndex() throws -> String {
    // The name is unique because a git that outlived a killed run may still write to that run's copy.
    let copy = folder + "/index-\(UInt64.random(in: .min ... .max))"
    if Files.exists(layout.indexFile) { try Files.duplicate(layout.indexFile, to: copy) }
    return copy
  }

  /// Puts a new index in place of the user's, keeping the old one. All that it and the commit need reaches the disk first.
  func swapIndex(for newIndex: String) throws {
    if Files.exists(layout.indexFile) {
      try Files.duplicate(layout.indexFile, to: oldIndex + ".new")
      try Files.move(oldIndex + ".new", to: oldIndex)
    } else {
      try Files.write([], to: noOldIndex)
    }
    try store.git.flush()
    try Files.move(newIndex, to: layout.indexFile)
  }

  /// Notes that the write is complete as soon as `ref` holds `commit`.
  func record(commit: ObjectID, on ref: String) throws {
    try Files.replace(commitNote, with: "\(commit) \(ref)".bytes, via: commitNote + ".new")
    try store.git.unflushed.note(commitNote, under: folder)
  }

  /// Marks the write as complete.
  func complete() throws {
    try Files.remove(plan)
    for path in [folder, layout.privateFolder, layout.gitDirectory] { try store.git.unflushed.note(namesIn: path) }
    try checkout.complete()
  }

  /// Clears up behind a run that was killed, or that lost power.
  func recover() throws {
    guard Files.exists(folder) else { return }
    try store.git.removeEmptyObjects()
    try close()
  }

  /// Undoes the write unless it is complete, then releases its locks and removes the trail.
  func close() throws {
    guard Files.exists(folder) else { return }
    try Interruption.clearingUp(undoAndRelease)
  }

  private func undoAndRelease() throws {
    try refs.recover()
    let holdsIndex = try holdsIndex()
    if let recorded = try Files.read(plan), try !wasCommitted() { try undo(recorded, holdsIndex: holdsIndex) }
    if checkout.hasBegun, try !wasCommitted() {
      try checkout.undo()
      if holdsIndex { try restoreIndex() }
    }
    if Files.exists(plan) || checkout.hasBegun {
      try store.git.flush()
      try complete()
    }
    if holdsIndex { try Files.remove(indexLock) }
    // A git that outlived a killed run may still be writing here. What stays is removed by the next run.
    try? Files.removeTree(folder)
  }

  /// A power cut can take the lock's content, and leave it as another name of the mark.
  private func holdsIndex() throws -> Bool {
    guard let lock = Files.status(indexLock) else { return false }
    return try lock.inode == Files.status(mark)?.inode
      || (lock.size == Self.lockMark.count && Files.read(indexLock) == Self.lockMark)
  }

  private func wasCommitted() throws -> Bool {
    guard let (name, ref) = Files.firstLine(of: commitNote)?.cut(at: " "), let commit = ObjectID(name),
      let tip = try store.objects.resolve(ref)
    else { return false }
    return try store.git.isAncestor(commit, of: tip)
  }

  /// One file of a recorded plan.
  private struct PlannedFile {
    let path: String
    /// A digest of what the write put there.
    let digest: UInt64
    let old: [UInt8]?

    init(reading reader: inout ByteReader) {
      path = reader.text()
      digest = reader.number()
      old = reader.list { Array($0.block()) }.first
    }
  }

  private func undo(_ recorded: [UInt8], holdsIndex: Bool) throws {
    guard ByteReader.isIntact(sealed: recorded) else { return }
    let entries = recorded.withUnsafeBytes { bytes in
      var reader = ByteReader(bytes)
      _ = reader.take(8)
      return reader.list { PlannedFile(reading: &$0) }
    }
    let contents = entries.map { try? Files.read(store.location.absolute($0.path)) }
    let isWhole = zip(entries, contents).allSatisfy { Self.digest($1) == $0.digest }
    // A file that someone has edited since is theirs now. One that is empty or zeroed is what a power cut left of ours.
    let written = zip(entries, contents).filter { Self.digest($1) == $0.digest || $1?.allSatisfy { $0 == 0 } == true }
      .map(\.0)
    try Files.remove(temporaryFile)
    // If the user removed our lock and went on working, they may have committed the files. A whole change stays.
    guard holdsIndex || !isWhole else { return }
    for entry in written {
      let path = store.location.absolute(entry.path)
      try store.git.unflushed.note(path, under: store.location.root)
      if let old = entry.old {
        try Files.createFolder(path.parentPath)
        try Files.replace(path, with: old, via: temporaryFile)
      } else {
        try Files.remove(path)
      }
    }
    for entry in entries where entry.old == nil {
      Files.removeEmptyFolders(above: entry.path, under: store.location.root)
    }
    if holdsIndex { try restoreIndex() }
  }

  private func restoreIndex() throws {
    if Files.exists(oldIndex) { try Files.move(oldIndex, to: layout.indexFile) }
    if Files.exists(noOldIndex) { try Files.remove(layout.indexFile) }
  }

  private static func digest(_ bytes: [UInt8]?) -> UInt64 { bytes.map { Fingerprint.of($0) | 1 } ?? 0 }
}
