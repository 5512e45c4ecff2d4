import TransitCore
import TransitGit
import TransitSystem

/// The tasks in a working tree. Reading them starts neither git nor libgit2.
package final class WorkingFiles: TaskSource {
  /// How far the cache stands in for the files.
  package enum Caching {
    case none
    /// It spares reading a file, but not checking it.
    case checked
    /// For a view that only shows: a running program's memory answers.
    case quickest(ListingMemory?)
  }

  package let location: StoreLocation
  let index: TaskIndex
  let skip: (FileProblem) -> Void
  private let lookElsewhere: (TaskReference) throws -> Void
  private let overlay: FileOverlay
  private var knownSuspects: Set<RecordID>?

  /// - Parameters:
  ///   - location: The store.
  ///   - overlay: Files that stand in for those at their paths. Nil is no file.
  ///   - caching: How far to rely on the cache.
  ///   - skip: Receives each damaged file.
  ///   - lookElsewhere: Throws an error that says where a missing task is, if it can.
  package init(
    _ location: StoreLocation, overlay: [String: [UInt8]?] = [:], caching: Caching = .checked,
    skip: @escaping (FileProblem) -> Void = { _ in },
    lookElsewhere: @escaping (TaskReference) throws -> Void = { _ in }
  ) {
    self.location = location
    self.overlay = FileOverlay(overlay)
    self.skip = skip
    self.lookElsewhere = lookElsewhere
    index = TaskIndex(of: location, caching: caching)
  }

  private var root: String { location.root }

  package func explainAbsence(of reference: TaskReference) throws { try lookElsewhere(reference) }

  /// The tasks that the overlay adds, changes or comments on. The caches know nothing of that.
  var overlaidTasks: Set<RecordID> { Set(overlay.tasks.values.map(\.id)).union(overlay.commentPaths.keys) }

  func hasFile(at path: String) -> Bool { overlay.files[path] != nil || Files.exists(location.absolute(path)) }

  func file(at path: String) throws(FileProblem) -> StoreFile? {
    guard let overlaid = overlay.files[path] else { return try StoreFile(path, under: root) }
    return overlaid.map { StoreFile(path: path, bytes: $0) }
  }

  package func attachedFile(at path: String) throws -> [UInt8]? { try file(at: path)?.bytes }

  func paths(below folder: String, depth: Int = StorePath.maximumDepth) throws -> [String] {
    let paths = try StoreFile.paths(below: folder, under: root, depth: depth)
    return overlay.files.isEmpty ? paths : (paths + overlay.files.keys.filter { $0.hasPrefix(folder + "/") }).sortedSet
  }

  /// Checks every file now, which makes many lookups cheaper than checking for each.
  func checkAllFiles() throws { try index.listings() }

  /// The highest number in any task file, damaged ones included, up to a limit; 0 if there is none.
  package func highestNumber(atMost limit: Int) throws -> Int { try index.highestNumber(atMost: limit) }

  /// The tasks whose id and number pass a test, in no order. The others are not decoded.
  package func summaries(where isWanted: (_ id: RecordID, _ number: Int?) -> Bool) throws -> [TaskSummary] {
    var summaries: [TaskSummary] = []
    try visit(.all) { task in
      if isWanted(task.id, task.number) { summaries.append(task.summary) }
    } joined: { task in
      if isWanted(task.id, task.number) { summaries.append(task.summary) }
    }
    return summaries
  }

  package func taskIDs() throws -> Set<RecordID> {
    var ids: Set<RecordID> = []
    try visit(.all, packed: { task in ids.insert(task.id) }, joined: { ids.insert($0.id) })
    return ids
  }

  /// The tasks that have each old name.
  func oldNames() throws -> [String: [RecordID]] {
    var tasks: [String: [RecordID]] = [:]
    func note(_ names: [String], of id: RecordID) {
      for name in names { tasks[name, default: []].append(id) }
    }
    try visit(.all, packed: { task in note(task.oldNames, of: task.id) }, joined: { note($0.oldNames, of: $0.id) })
    return tasks
  }

  package func projects() throws -> [Stored<Project>] {
    try records(at: paths(below: StorePath.projects), skip: skip)
  }

  package func milestones() throws -> [Stored<Milestone>] {
    try records(at: paths(below: StorePath.milestones), skip: skip)
  }

  package func sprints() throws -> [Stored<Sprint>] {
    try records(at: paths(below: StorePath.sprints), skip: skip)
  }

  package func referrers(to id: RecordID) throws -> [TaskRecord] {
    let paths = try index.paths(naming: LookupKey.of(.id(id))) + overlay.paths { $0.values.namedTasks.contains(id) }
    let tasks: [Stored<TaskRecord>] = try records(at: paths.sortedSet, skip: skip)
    return tasks.map(\.record).filter { $0.values.namedTasks.contains(id) }
  }

  package func subtaskProgress() throws -> [RecordID: TaskProgress] {
    var progress: [RecordID: TaskProgress] = [:]
    func count(_ status: TaskStatus, under parent: RecordID?) {
      if let parent { progress[parent, default: TaskProgress()].count(status) }
    }
    try visit(.all) { task in
      count(task.status, under: task.parentID)
    } joined: { task in
      count(task.status, under: task.parentID)
    }
    return progress
  }

  package func subtaskProgress(of parents: [TaskSummary]) throws -> [RecordID: TaskProgress] {
    let mostParents = 100
    return try (parents.count <= mostParents ? keptProgress(of: parents) : nil) ?? subtaskProgress()
  }

  /// Nil unless a running program keeps every listing.
  private func keptProgress(of parents: [TaskSummary]) throws -> [RecordID: TaskProgress]? {
    let listings = try index.listings()
    let parts = listings.compactMap { $0.decoded?.progress }
    guard parts.count == listings.count, overlay.files.isEmpty else { return nil }
    return parents.reduce(into: [:]) { progress, parent in
      let shares = parts.compactMap { $0[parent.id] }
      guard !shares.isEmpty else { return }
      progress[parent.id] = TaskProgress(done: shares.map(\.done).reduce(0, +), total: shares.map(\.total).reduce(0, +))
    }
  }

  package func summaries(_ indexFilter: IndexFilter) throws -> [TaskSummary] {
    let listings = try index.listings()
    guard suspects(in: listings).isEmpty else {
      var summaries: [TaskSummary] = []
      try visit(indexFilter, packed: { summaries.append($0.summary) }, joined: { summaries.append($0.summary) })
      return summaries
    }
    let isLarge = listings.reduce(0) { $0 + $1.bytes.count } > 1_000_000
    let parts = try listings.decodingInParallel(worthwhile: isLarge) {
      $0.decoded?.summaries(indexFilter) ?? $0.summaries(indexFilter)
    }
    return Array(parts.joined())
  }

  package func summaries(withIDs ids: Set<RecordID>) throws -> [TaskSummary] {
    // Once every listing is at hand, one pass over them costs less than indexing them for a lookup.
    let mostLookups = index.isComplete ? 0 : 8
    return try summaries(withIDs: ids, lookingUpAtMost: mostLookups)
  }

  package func counts(_ indexFilter: IndexFilter) throws -> [RecordID: Int] {
    var counts: [RecordID: Int] = [:]
    try visit(indexFilter) { task in
      counts[task.projectID, default: 0] += 1
    } joined: { task in
      counts[task.projectID, default: 0] += 1
    }
    return counts
  }

  /// - Throws: A `FileProblem` if only a damaged file seems to fit.
  package func tasks(fitting reference: TaskReference) throws -> [Stored<TaskRecord>] {
    var damage: [FileProblem] = []
    func load(_ keys: Set<Int64>) throws -> [Stored<TaskRecord>] {
      let paths = try (keys.flatMap(index.paths(holding:)) + overlay.paths(where: reference.matches)).sortedSet
      return try records(at: paths) { damage.append($0) }
    }
    var tasks = try load([LookupKey.of(reference)])
    if case .number = reference.key {
      // A twin of the task may have another number, or none.
      let keys = Set(tasks.map { LookupKey.of(.id($0.record.id)) })
      let paths = try keys.flatMap(index.paths(holding:))
      if paths.sortedSet != tasks.flatMap(\.files).map(\.path).sortedSet {
        tasks = try load(keys.union([LookupKey.of(reference)]))
      }
    }
    tasks.removeAll { !reference.matches($0.record) }
    if tasks.isEmpty, !index.isComplete {
      try index.listings()
      return try self.tasks(fitting: reference)
    }
    if tasks.isEmpty, let problem = damage.first { throw problem }
    damage.forEach(skip)
    // The task may be in a file that is too damaged to tell.
    if tasks.isEmpty { _ = suspects(in: try index.listings()) }
    return tasks
  }

  package func comments(on task: Stored<TaskRecord>) throws -> [TaskComment] {
    try storedComments(on: task).map(\.record)
  }

  package func storedComments(on task: Stored<TaskRecord>) throws -> [Stored<TaskComment>] {
    let id = task.record.id
    let folders = try (task.files.map(\.path.parentPath) + [StorePath.folder(forTask: id)]).sortedSet.flatMap {
      parent in
      try Folder(root + "/" + parent)?.entries(endingIn: StorePath.commentsSuffix).filter { $0.kind == .folder }
        .map { parent + "/" + $0.name } ?? []
    }
    let paths = try folders.filter { folder in
      task.files.contains { StorePath.folder(folder, holdsCommentsOf: id, storedAt: $0.path) }
    }.flatMap { try StoreFile.paths(below: $0, under: root, depth: 0) }
    return try records(at: (paths + (overlay.commentPaths[id] ?? [])).sortedSet, skip: skip).filter {
      $0.record.taskID == id
    }
  }

  /// Calls `packed` for each task that has one file, and `joined` for each that may have more.
  private func visit(
    _ indexFilter: IndexFilter,
    packed: (PackedTask) -> Void, joined: (TaskRecord) -> Void
  ) throws {
    let listings = try index.listings()
    let suspects = suspects(in: listings)
    let passes = indexFilter.packedTest
    var suspectPaths = Array(overlay.tasks.keys)
    for listing in listings {
      listing.visit { entry in
        guard entry.isTask, case let task = entry.task else { return }
        if !suspects.isEmpty, suspects.contains(task.id) { return suspectPaths.append(listing.path + "/" + entry.name) }
        if passes(task) { packed(task) }
      }
    }
    let twins: [Stored<TaskRecord>] = try records(at: suspectPaths.sortedSet, skip: skip)
    twins.map(\.record).filter(indexFilter.passes).forEach(joined)
  }

  /// Names the damaged files, and returns the ids of the tasks that may have a twin, or are overlaid.
  private func suspects(in listings: [FolderListing]) -> Set<RecordID> {
    if let knownSuspects { return knownSuspects }
    var suspects = Set(overlay.tasks.values.map(\.id))
    var problems: [FileProblem] = []
    for listing in listings where listing.decoded == nil {
      listing.visit { entry in
        if entry.kind == .strayTask { suspects.insert(entry.task.id) }
        guard entry.kind == .damaged else { return }
        let damage = entry.damage
        problems.append(FileProblem(path: listing.path + "/" + entry.name, line: damage.line, Message(damage.cause)))
      }
    }
    if listings.isEmpty, Files.status(root + "/" + StorePath.tasks)?.kind == .link {
      problems.append(FileProblem(path: StorePath.tasks, "a symbolic link, which Transit does not follow"))
    }
    problems.sorted { $0.path < $1.path }.forEach(skip)
    knownSuspects = suspects
    return suspects
  }

  private func records<Record>(at paths: [String], skip: (FileProblem) -> Void) throws -> [Stored<Record>] {
    let files = paths.compactMap { path -> StoreFile? in
      do throws(FileProblem) { return try file(at: path) } catch {
        skip(error)
        return nil
      }
    }
    return try Stored.all(in: files, skip: skip)
  }
}
