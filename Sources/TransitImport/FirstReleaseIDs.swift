import TransitCore
import TransitEditing
import TransitReading

/// The values that release 1.0 derived a record's id from.
struct FirstReading {
  let format: ImportFormat
  let id: String?
  let title: String
  let created: String?
  let project: String?
}

/// Finds the task that release 1.0 made of a record which it misread, so that an import corrects it.
final class FirstReleaseIDs {
  private static let flagKey = "import.corrected"
  private static let identityKey = "import.identity"

  private let changes: ChangeSet
  private let existing: Set<RecordID>
  private let projects: ImportProjects
  private let options: ImportOptions
  private let fallbackProjects: [RecordID]
  /// The tasks that an earlier import corrected, by the id that their record would have now.
  private var corrected: [RecordID: RecordID] = [:]
  private var seen: [[String]: Int] = [:]
  private var taken: Set<RecordID> = []

  init(in changes: ChangeSet, existing: Set<RecordID>, projects: ImportProjects, options: ImportOptions) throws {
    self.changes = changes
    self.existing = existing
    self.projects = projects
    self.options = options
    // A store need not have a default project.
    let usual = try? projects.stored.find(changes.defaultProject()).id
    fallbackProjects = [try projects.existing(named: "No project"), usual].compactMap { $0 }
    var sieve = Sieve.all
    sieve.metadata = [Self.flagKey: ["true"]]
    for task in try changes.files.summaries(sieve) {
      guard let record = try changes.existingTask(task.id) else { continue }
      corrected[Self.identity(of: record)] = task.id
    }
  }

  /// The id that a task's record is given when it is read rightly.
  static func identity(of task: TaskRecord) -> RecordID {
    task.metadata[identityKey].flatMap { RecordID($0) } ?? task.id
  }

  /// What lets a later import find the task, even when the cells that were misread have changed.
  static func metadata(for identity: RecordID) -> [String: String] {
    [flagKey: "true", identityKey: identity.description]
  }

  /// The id of the task for an item whose id would be `identity`. Items must come in the order of the file.
  func id(of item: SourceItem, identity: RecordID, project: RecordID, dates: DateReader) throws -> RecordID {
    let former = try formerIDs(of: item, project: project, dates: dates)
    let usual = [corrected[identity], existing.contains(identity) ? identity : nil].compactMap { $0 }
    var id = try usual.first { !taken.contains($0) } ?? former.first { try isMisreading($0, of: item) } ?? identity
    while !taken.insert(id).inserted { id = try RecordID(derivedFrom: [id.description]) }
    return id
  }

  private func formerIDs(of item: SourceItem, project: RecordID, dates: DateReader) throws -> [RecordID] {
    guard let reading = item.firstReading else { return [] }
    let created = reading.created.flatMap { try? dates.read($0.trimmed) }
    var candidates = [project]
    if options.project == nil {
      candidates = try reading.project.map { [try projects.existing(named: $0)].compactMap { $0 } } ?? fallbackProjects
    }
    let spellings = candidates.map {
      Converter.identifyingWords(
        format: reading.format, sourceName: options.sourceName, id: reading.id, title: reading.title, created: created,
        project: $0)
    }
    return try Set(spellings).sorted { $0.lexicographicallyPrecedes($1) }.map { words in
      let count = seen[words, default: 0] + 1
      seen[words] = count
      return try RecordID(derivedFrom: count == 1 ? words : words + [String(count)])
    }
  }

  /// Whatever that release failed to take for the id or the title, it kept as metadata. Without that, the task only
  /// happens to have the same title, and is another source's.
  private func isMisreading(_ id: RecordID, of item: SourceItem) throws -> Bool {
    guard existing.contains(id), !taken.contains(id), let reading = item.firstReading,
      let task = try changes.existingTask(id), Self.identity(of: task) == id
    else { return false }
    if let own = item.id, own != reading.id { return task.metadata.values.contains(own) }
    guard let title = item.title, reading.id == nil else { return true }
    return ([reading.title] + task.metadata.values).contains { $0.contains(title) }
  }
}
