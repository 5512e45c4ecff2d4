import TransitCore
import TransitSystem

/// Every record in the working files, read afresh without the cache.
struct Inventory {
  struct Entry: Sendable {
    let file: StoreFile
    let record: AnyRecord
    /// The keys that occur twice in the file.
    let repeats: [FileProblem]
    /// Whether a task's keys show format 1.
    let isInFormat1: Bool
    /// The fields of a file of format 2 whose values cannot be read.
    let misfits: [TaskField]
    /// Whether it has the keys of format 2 where format 1 puts unknown ones, as the old merge driver leaves them.
    let hasMisplacedKeys: Bool

    func problem(at key: String, _ cause: Message) -> FileProblem {
      FileProblem(path: file.path, line: Salvage.line(of: key, in: file.bytes), cause)
    }
  }

  /// A comment that its task does not show, because it is in a folder that is not the task's.
  struct StrayComment {
    let entry: Entry
    let comment: TaskComment
    /// Nil if there is no such task.
    let taskPath: String?
  }

  private(set) var entries: [Entry] = []
  private(set) var damage: [FileProblem] = []

  let format: Int

  init(_ location: StoreLocation) throws {
    let root = location.root
    let format = location.format()
    self.format = format
    var paths: [String] = []
    for folder in StorePath.recordFolders {
      let isLink = Files.status(root + "/" + folder)?.kind == .link
      paths += isLink ? [folder] : try StoreFile.paths(below: folder, under: root)
    }
    let batches = stride(from: 0, to: paths.count, by: 500).map { paths[$0..<min($0 + 500, paths.count)] }
    for result in try batches.decodingInParallel({ $0.map { Self.read($0, under: root, format: format) } }).joined() {
      switch result {
      case .success(let entry?): entries.append(entry)
      case .success(nil): break
      case .failure(let problem): damage.append(problem)
      }
    }
  }

  var tasks: [(entry: Entry, task: TaskRecord)] {
    entries.compactMap { entry in entry.record.task.map { (entry, $0) } }
  }

  var projects: ProjectDirectory {
    ProjectDirectory(
      entries.compactMap(\.record.project), milestones: entries.compactMap(\.record.milestone),
      sprints: entries.compactMap(\.record.sprint))
  }

  /// The tasks that no upgrade has seen. A file with a misfit is one of format 2 that was edited by hand.
  var idsInFormat1: Set<RecordID> {
    Set(tasks.filter { $0.entry.isInFormat1 && $0.entry.misfits.isEmpty }.map(\.task.id))
  }

  /// The groups of files that share an id.
  var twins: [[Entry]] {
    let groups = Dictionary(grouping: entries) {
      "\($0.record.id) \(String(describing: StorePath.kind(of: $0.file.path)))"
    }
    return groups.values.filter { $0.count > 1 }.sorted { $0[0].file.path < $1[0].file.path }
  }

  var strayComments: [StrayComment] {
    let paths = Dictionary(grouping: tasks, by: \.task.id).mapValues { $0.map(\.entry.file.path) }
    return entries.compactMap { entry in
      guard let comment = entry.record.comment else { return nil }
      let taskPaths = paths[comment.taskID] ?? []
      let folder = entry.file.path.parentPath
      let isAtHome = taskPaths.contains { StorePath.folder(folder, holdsCommentsOf: comment.taskID, storedAt: $0) }
      return isAtHome ? nil : StrayComment(entry: entry, comment: comment, taskPath: taskPaths.first)
    }
  }

  private static func read(_ path: String, under root: String, format: Int) -> Result<Entry?, FileProblem> {
    Result { () throws(FileProblem) in
      guard let file = try StoreFile(path, under: root), let kind = StorePath.kind(of: path) else { return nil }
      do throws(ParseError) {
        var reader = try RecordReader(file: file.bytes)
        let record = try AnyRecord(kind, reading: &reader)
        let repeats = reader.repeats.map {
          FileProblem(
            path: path, line: $0.line, "\($0.key.quoted) occurs twice; \(step: .repair) to keep one")
        }
        let misfits = record.task.flatMap { format > 1 && $0.hasAllMarks ? $0.misfits : nil }
        let hasMisplacedKeys = misfits?.isEmpty == true
        return Entry(
          file: file, record: record, repeats: repeats,
          isInFormat1: !hasMisplacedKeys && record.task?.wasReadInFormat1 == true, misfits: misfits ?? [],
          hasMisplacedKeys: hasMisplacedKeys)
      } catch {
        throw FileProblem(path: path, error)
      }
    }
  }
}
