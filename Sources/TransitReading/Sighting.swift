import TransitCore
import TransitSystem

/// What a store's files were like at one moment: enough to tell later which records have been written since.
package struct Sighting: Sendable {
  private struct TaskFile: Sendable {
    let id: RecordID
    /// 0 if the file is so new that another write could leave its stamp the same.
    let stamp: UInt64
    /// A hash of its bytes, where they were read.
    let content: UInt64?
  }

  private var taskFiles: [String: TaskFile] = [:]
  /// A digest of the files in each comment folder.
  private var commentFolders: [String: UInt64] = [:]
  private var projects: [RecordID: Project] = [:]
  private var projectPaths: [String: RecordID] = [:]

  /// A record whose file is damaged counts as it was last seen.
  ///
  /// - Parameters:
  ///   - files: What to look at.
  ///   - earlier: The sighting that this one will be compared with.
  package init(of files: WorkingFiles, after earlier: Sighting? = nil) throws {
    for (path, id) in earlier?.projectPaths ?? [:] where Files.exists(files.location.absolute(path)) {
      projectPaths[path] = id
    }
    let readable = try files.projects()
    for stored in readable { projectPaths[stored.path] = stored.record.id }
    for id in projectPaths.values { projects[id] = earlier?.projects[id] }
    for stored in readable { projects[stored.record.id] = stored.record }

    for listing in try files.index.listings() {
      try listing.visit { entry in
        let path = listing.path + "/" + entry.name
        if entry.kind == .commentFolder { commentFolders[path] = try Self.digest(of: files.location.absolute(path)) }
        if entry.kind == .damaged { taskFiles[path] = earlier?.taskFiles[path] }
        guard entry.isTask else { return }
        taskFiles[path] = try Self.look(at: entry, path: files.location.absolute(path), known: earlier?.taskFiles[path])
      }
    }
  }

  /// What has changed since an earlier sighting; nil if nothing has.
  package func change(since earlier: Sighting, in files: WorkingFiles) throws -> StoreChange? {
    let written = writtenTasks(since: earlier)
    var change = StoreChange()
    change.tasks = TaskOrder.number.sorted(try files.summaries { id, _ in written.contains(id) })
    change.removedTasks = Set(earlier.taskFiles.values.map(\.id)).subtracting(taskFiles.values.map(\.id))
    change.projects = ProjectDirectory(projects.values.filter { earlier.projects[$0.id] != $0 }).all
    change.removedProjects = Set(earlier.projects.keys).subtracting(projects.keys)
    return change == StoreChange() ? nil : change
  }

  private func writtenTasks(since earlier: Sighting) -> Set<RecordID> {
    let allFolders = Set(commentFolders.keys).union(earlier.commentFolders.keys)
    let changedFolders = allFolders.filter { commentFolders[$0] != earlier.commentFolders[$0] }
    let foldersByParent = Dictionary(grouping: changedFolders, by: \.parentPath)
    let written = taskFiles.filter { path, file in
      guard let old = earlier.taskFiles[path], old.id == file.id else { return true }
      let isSame = (file.stamp != 0 && file.stamp == old.stamp) || (file.content != nil && file.content == old.content)
      let nearby = foldersByParent[path.parentPath] ?? []
      return !isSame || nearby.contains { StorePath.folder($0, holdsCommentsOf: file.id, storedAt: path) }
    }
    return Set(written.values.map(\.id))
  }

  private static func look(at entry: FolderListing.Entry, path: String, known: TaskFile?) throws -> TaskFile {
    if let known, entry.stamp != 0, entry.stamp == known.stamp { return known }
    let mustRead = entry.stamp == 0 || known != nil
    let bytes = mustRead ? try Files.read(path, limit: Limits.fileBytes) : nil
    return TaskFile(id: entry.task.id, stamp: entry.stamp, content: bytes.map { Fingerprint.of($0) })
  }

  private static func digest(of path: String) throws -> UInt64? {
    guard let folder = try Folder(path) else { return nil }
    var fingerprint = Fingerprint()
    for name in try folder.entries().map(\.name).filter(StorePath.isRecordName) {
      fingerprint.add(folder.status(of: name)?.stamp ?? 0)
    }
    return fingerprint.value
  }
}
