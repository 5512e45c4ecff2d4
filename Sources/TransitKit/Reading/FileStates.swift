import TransitCore
import TransitSystem

/// What a store's files were like at one moment: enough to tell later which records have been written since.
struct FileStates: Sendable {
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
  private let projects: Records<Project>
  private let milestones: Records<Milestone>

  /// Records that are few enough to keep whole.
  private struct Records<Record: StoredRecord>: Sendable {
    private(set) var byID: [RecordID: Record] = [:]
    private var paths: [String: RecordID] = [:]

    init(_ readable: [Stored<Record>], after earlier: Records?, in location: StoreLocation) {
      paths = earlier?.paths.filter { Files.exists(location.absolute($0.key)) } ?? [:]
      for stored in readable { paths[stored.path] = stored.record.id }
      for id in paths.values { byID[id] = earlier?.byID[id] }
      for stored in readable { byID[stored.record.id] = stored.record }
    }

    func written(since earlier: Records) -> [Record] { byID.values.filter { earlier.byID[$0.id] != $0 } }

    func removed(since earlier: Records) -> Set<RecordID> { Set(earlier.byID.keys).subtracting(byID.keys) }
  }

  /// A record whose file is damaged counts as it was last seen.
  ///
  /// - Parameters:
  ///   - files: What to look at.
  ///   - earlier: The states that these will be compared with.
  init(of files: WorkingFiles, after earlier: FileStates? = nil) throws {
    projects = Records(try files.projects(), after: earlier?.projects, in: files.location)
    milestones = Records(try files.milestones(), after: earlier?.milestones, in: files.location)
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

  /// What has changed since some earlier states; nil if nothing has.
  func change(since earlier: FileStates, in files: WorkingFiles) throws -> StoreChange? {
    let written = writtenTasks(since: earlier)
    var change = StoreChange()
    change.tasks = TaskOrder.number.sorted(try files.summaries { id, _ in written.contains(id) })
    change.removedTasks = Set(earlier.taskFiles.values.map(\.id)).subtracting(taskFiles.values.map(\.id))
    let directory = ProjectDirectory(
      projects.written(since: earlier.projects), milestones: milestones.written(since: earlier.milestones))
    change.projects = directory.all
    change.removedProjects = projects.removed(since: earlier.projects)
    change.milestones = directory.milestones
    change.removedMilestones = milestones.removed(since: earlier.milestones)
    return change == StoreChange() ? nil : change
  }

  private func writtenTasks(since earlier: FileStates) -> Set<RecordID> {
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
