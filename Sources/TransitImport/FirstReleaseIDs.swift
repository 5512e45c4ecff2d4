import TransitCore
import TransitEditing
import TransitReading

/// The values that an earlier import may have derived a record's id from.
struct FirstReading {
  let format: ImportFormat
  let id: String?
  let title: String
  let created: String?
  let project: String?
}

/// Finds the task that an earlier import made of a record which it read otherwise, so that this one corrects it.
///
/// That import was by release 1.0, or had no mapping of columns, or differed in having creation dates.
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
  /// The tasks that are matched by their parents, and so are no other row's misreading.
  var readRightly: Set<RecordID> = []
  /// The creation dates of the source's stored tasks, by their ids there. They are read when first needed.
  private var creationDates: [String?: [Timestamp]]?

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
  func id(of item: SourceItem, from format: ImportFormat, identity: RecordID, project: RecordID, dates: DateReader)
    throws -> RecordID
  {
    var former: [(id: RecordID, reading: FirstReading)] = []
    for (way, reading) in [item.firstReading, item.unmappedReading].enumerated() {
      guard let reading else { continue }
      former += try formerIDs(of: reading, way: way, project: project, dates: dates).map { ($0, reading) }
    }
    let usual = [corrected[identity], existing.contains(identity) ? identity : nil].compactMap { $0 }
    var found = usual.first { !taken.contains($0) }
    if found == nil { found = try former.first { try isMisreading($0.id, as: $0.reading, of: item) }?.id }
    if found == nil { found = try idDatedOtherwise(of: item, from: format, project: project, dates: dates) }
    var id = found ?? identity
    while !taken.insert(id).inserted { id = try RecordID(derivedFrom: [id.description]) }
    return id
  }

  /// The task with an item's source, project and id, if only one of the two came with a creation date.
  private func idDatedOtherwise(of item: SourceItem, from format: ImportFormat, project: RecordID, dates: DateReader)
    throws -> RecordID?
  {
    guard let name = item.id, item.globalID == nil, item.ownID == nil else { return nil }
    let isDated = item.created.flatMap { try? dates.read($0.trimmed) } != nil
    let otherDates: [Timestamp?] = isDated ? [nil] : try storedCreationDates(of: name, from: format)
    var candidates: Set<RecordID> = []
    for created in otherDates {
      let words = Converter.identifyingWords(
        format: format, sourceName: options.sourceName, id: name, title: "", created: created, project: project)
      let identity = try RecordID(derivedFrom: words)
      let id = corrected[identity] ?? identity
      guard existing.contains(id), !taken.contains(id), let task = try changes.existingTask(id) else { continue }
      if Self.identity(of: task) == identity { candidates.insert(id) }
    }
    return candidates.count == 1 ? candidates.first : nil
  }

  private func storedCreationDates(of name: String, from format: ImportFormat) throws -> [Timestamp] {
    if creationDates == nil {
      var sieve = Sieve.all
      sieve.metadata = [ImportKeys.source: [format.rawValue]]
      let tasks = try changes.files.summaries(sieve).compactMap { try changes.existingTask($0.id) }
      creationDates = Dictionary(grouping: tasks) { $0.metadata[ImportKeys.id] }.mapValues { $0.map(\.creationDate) }
    }
    return creationDates?[name] ?? []
  }

  /// Repeats are counted apart for each way of reading the file.
  private func formerIDs(of reading: FirstReading, way: Int, project: RecordID, dates: DateReader) throws -> [RecordID]
  {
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
      let key = [String(way)] + words
      let count = seen[key, default: 0] + 1
      seen[key] = count
      return try RepeatedTitles.id(from: words, ordinal: count)
    }
  }

  /// Whatever that import failed to take for the id or the title, it kept elsewhere. Without that, the task only
  /// happens to have the same title, and is another source's.
  private func isMisreading(_ id: RecordID, as reading: FirstReading, of item: SourceItem) throws -> Bool {
    guard existing.contains(id), !taken.contains(id), !readRightly.contains(id),
      let task = try changes.existingTask(id), Self.identity(of: task) == id
    else { return false }
    if let own = item.id, own != reading.id { return task.name == own || task.metadata.values.contains(own) }
    guard let title = item.title, reading.id == nil else { return true }
    let fields = [reading.title, task.description, task.assignee].compactMap { $0 }
    return (fields + task.metadata.values).contains { $0.contains(title) }
  }
}
