import TransitCore

/// Finds the task that an earlier import made of a record which it read otherwise, so that this one corrects it.
///
/// That import took other columns for the id, the title, the project or the creation date: because it had another
/// mapping, did not know their headers, or got an export without dates.
final class EarlierReadings {
  private static let flagKey = "import.corrected"
  private static let identityKey = "import.identity"

  private let changes: ChangeSet
  private let existing: Set<RecordID>
  private let projects: ImportProjects
  private let options: ImportOptions
  private let fallbackProjects: [RecordID]
  /// The tasks that an earlier import corrected, by the id that their record would have now.
  private var corrected: [RecordID: RecordID] = [:]
  private var taken: Set<RecordID> = []
  /// The tasks that are matched by their parents, and so are no other row's misreading.
  var readRightly: Set<RecordID> = []
  /// The stored tasks that this source may have made, read when first needed: by their ids there, or else by their marks.
  private var imported: (byID: [String: [TaskRecord]], byMark: [String: [TaskRecord]])?

  init(in changes: ChangeSet, existing: Set<RecordID>, projects: ImportProjects, options: ImportOptions) throws {
    self.changes = changes
    self.existing = existing
    self.projects = projects
    self.options = options
    // A store need not have a default project.
    let usual = try? projects.stored.find(changes.defaultProject()).id
    fallbackProjects = [try projects.existing(named: "No project"), usual].compactMap { $0 }
    var indexFilter = IndexFilter.all
    indexFilter.metadata = [Self.flagKey: ["true"]]
    for task in try changes.files.summaries(indexFilter) {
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
    let usual = [corrected[identity], existing.contains(identity) ? identity : nil].compactMap { $0 }
    var found = usual.first { !taken.contains($0) }
    if found == nil { found = try idReadOtherwise(of: item, from: format, project: project, dates: dates) }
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
    let otherDates: [Timestamp?] =
      isDated ? [nil] : try importedTasks(from: format).byID[name]?.map(\.creationDate) ?? []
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

  /// The task that has one of a row's cells for its id or title, and keeps the row's real ones elsewhere.
  private func idReadOtherwise(of item: SourceItem, from format: ImportFormat, project: RecordID, dates: DateReader)
    throws -> RecordID?
  {
    guard !item.cells.isEmpty else { return nil }
    let imported = try importedTasks(from: format)
    for cell in item.cells.map(\.text) {
      let named = imported.byID[cell] ?? []
      for task in named + (imported.byMark[Self.mark(ofTitle: cell)] ?? []) {
        guard !taken.contains(task.id), !readRightly.contains(task.id), Self.identity(of: task) == task.id,
          Self.keepsNames(of: item, from: format, in: task)
        else { continue }
        let homes = try homes(of: item, in: project, for: task)
        if try isDerived(task, from: cell, of: item, in: homes, dates: dates) { return task.id }
      }
    }
    return nil
  }

  /// Whatever that import failed to take for the id or the title, it kept. Without that, the task only happens to have
  /// one of the cells for a name, and is another row's or another source's.
  private static func keepsNames(of item: SourceItem, from format: ImportFormat, in task: TaskRecord) -> Bool {
    let storedID = task.metadata[ImportKeys.id]
    if let id = item.id, id != storedID { return keeps(id, of: item, in: task) }
    return (item.id != nil && task.metadata[ImportKeys.source] == format.rawValue)
      || keeps(item.title, of: item, in: task)
  }

  /// Whether a task has a cell as metadata under the cell's own header, or was given it as a field's value.
  private static func keeps(_ text: String?, of item: SourceItem, in task: TaskRecord) -> Bool {
    guard let text else { return false }
    let headers = Set(item.cells.filter { $0.text == text }.map(\.header.folded))
    let isMetadata = task.metadata.contains { key, value in
      value == text && key.removingPrefix(ImportKeys.prefix).map { headers.contains($0.folded) } == true
    }
    let marks = SourceMarks.parse(task.unknown[ImportMarks.key]?.string)
    let fields: [TaskField] = [.description, .assignee]
    return isMetadata || marks.contains(mark(ofTitle: text))
      || fields.contains { marks.contains(SourceMarks.mark($0, .text(text))) }
  }

  /// The projects that the earlier import can have put a row in.
  private func homes(of item: SourceItem, in project: RecordID, for task: TaskRecord) throws -> Set<RecordID> {
    guard options.project == nil,
      item.project == nil || item.isProjectInferred || Self.keeps(item.project, of: item, in: task)
    else {
      return [project]
    }
    let named = try item.cells.compactMap { try projects.existing(named: $0.text) }
    return Set([project] + named + fallbackProjects)
  }

  /// Whether a task's id is what a row gives, read with one cell as its id or title.
  private func isDerived(
    _ task: TaskRecord, from cell: String, of item: SourceItem, in homes: Set<RecordID>, dates: DateReader
  ) throws -> Bool {
    guard let format = task.metadata[ImportKeys.source].flatMap({ ImportFormat(rawValue: $0) }) else { return false }
    // The time may have been read in another zone.
    let day: Int64 = 86_400_000
    let hasDate = item.cells.contains {
      (try? dates.read($0.text)).map { abs($0.milliseconds - task.creationDate.milliseconds) < day } ?? false
    }
    for home in homes {
      for created in hasDate ? [task.creationDate, nil] : [nil] {
        let words = Converter.identifyingWords(
          format: format, sourceName: options.sourceName, id: task.metadata[ImportKeys.id], title: cell,
          created: created,
          project: home)
        // Rows that say the same are numbered.
        for ordinal in 1... {
          let id = try RepeatedTitles.id(from: words, ordinal: ordinal)
          if id == task.id { return true }
          if !existing.contains(id) { break }
        }
      }
    }
    return false
  }

  /// A sheet whose tracker was not recognised came in as a plain one.
  private func importedTasks(from format: ImportFormat) throws -> (
    byID: [String: [TaskRecord]], byMark: [String: [TaskRecord]]
  ) {
    if let imported { return imported }
    var indexFilter = IndexFilter.all
    indexFilter.metadata = [ImportKeys.source: [format.rawValue, ImportFormat.csv.rawValue]]
    var found: (byID: [String: [TaskRecord]], byMark: [String: [TaskRecord]]) = ([:], [:])
    for task in try TaskOrder.number.sorted(changes.files.summaries(indexFilter)).compactMap({
      try changes.existingTask($0.id)
    }) {
      if let id = task.metadata[ImportKeys.id] {
        found.byID[id, default: []].append(task)
      } else {
        let title = task.metadata[ImportKeys.title].map { [Self.mark(ofTitle: $0)] } ?? []
        for mark in SourceMarks.parse(task.unknown[ImportMarks.key]?.string).union(title) {
          found.byMark[mark, default: []].append(task)
        }
      }
    }
    imported = found
    return found
  }

  private static func mark(ofTitle title: String) -> String { SourceMarks.mark(.name, .text(title)) }
}
