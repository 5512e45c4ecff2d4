import TransitCore

/// Files that stand in for some of a store's, with what an index would know of them.
struct FileOverlay {
  /// By path. Nil is no file.
  let files: [String: [UInt8]?]
  /// By path.
  private(set) var tasks: [String: TaskRecord] = [:]
  /// By task.
  private(set) var commentPaths: [RecordID: [String]] = [:]

  init(_ files: [String: [UInt8]?]) {
    self.files = files
    for case (let path, let bytes?) in files {
      // Whoever reads a damaged one names it.
      let record = try? StoreFile(path: path, bytes: bytes).record()
      tasks[path] = record?.task
      if let task = record?.comment?.taskID { commentPaths[task, default: []].append(path) }
    }
  }

  func paths(where isWanted: (TaskRecord) -> Bool) -> [String] { tasks.filter { isWanted($0.value) }.map(\.key) }
}
