import TransitCore

/// Turns a source's items into tasks.
struct Converter {
  struct BadRecord: Error {
    let cause: Message
    /// Whether the whole file is affected, so that skipping the record would be wrong.
    var isAmbiguous = false
  }

  let format: ImportFormat
  let options: ImportOptions
  let dates: DateReader
  let now: Timestamp
  var summary: ImportSummary
  /// Nil if the store has no task that an earlier import could have read otherwise.
  var earlierReadings: EarlierReadings?
  /// The statuses that the user named, by the `looseKey` of the source's word.
  private let statuses: [String: TaskStatus]
  private var seen: [RecordID: Int] = [:]
  /// For the row at each place, which of the tasks with its title it is, where its position may not say.
  private var ordinals: [String: Int] = [:]
  private var unknownPriorities: Set<String> = []

  init(_ source: Source, options: ImportOptions, now: Timestamp) {
    format = source.format
    self.options = options
    self.now = now
    statuses = Dictionary(options.statuses.sorted { $0.key < $1.key }.map { ($0.looseKey, $1) }) { first, _ in first }
    summary = ImportSummary(format: source.format)
    summary.passedOver = source.content.passedOver
    summary.columns = source.content.columns
    summary.notes = source.content.notes
    let items = source.content.items
    let samples = items.lazy.flatMap { [$0.created, $0.updated, $0.ended] + $0.comments.map(\.date) }.compactMap { $0 }
    let proven = DateReader(order: options.isDayFirst.map { $0 ? .dmy : .mdy }, samples: samples)
    // In a sheet, a due date can prove the order for the others.
    let isOneSheet = !source.content.columns.isEmpty && items.allSatisfy { $0.ownID == nil }
    let planned = items.lazy.flatMap(\.plan.days)
    dates = proven.knowsOrder || !isOneSheet ? proven : DateReader(order: nil, samples: Array(samples) + planned)
    let zones = Set(samples.compactMap(DateReader.unknownZone(in:))).sorted()
    if !zones.isEmpty {
      summary.notes.append(
        "Times in a zone that Transit does not know were read as UTC: \(SheetHeader.listing(zones)).")
    }
  }

  mutating func noteUnknownPriorities() {
    guard !unknownPriorities.isEmpty else { return }
    let words = SheetHeader.listing(unknownPriorities.sorted())
    summary.notes.append("Priorities that Transit does not know were kept as metadata: \(words).")
  }

  /// Settles which stored task each row without an id is, given the project of each row.
  mutating func matchRepeatedTitles(of items: [SourceItem], in projects: [RecordID], to stored: RepeatedTitles) throws {
    guard items.contains(where: { $0.isKnownByTitle && $0.listedUnder != nil }) else { return }
    var groups: [[String]: [SourceItem]] = [:]
    for (item, project) in zip(items, projects) where item.isKnownByTitle {
      guard let title = item.title?.trimmed.nonEmpty else { continue }
      // A row whose date cannot be read is rejected when it is converted.
      guard case .success(let created) = Result(catching: { try date(item.created) }) else { continue }
      groups[identifyingWords(id: nil, title: title, created: created, project: project), default: []].append(item)
    }
    for (words, rows) in groups {
      let found = try stored.ordinals(for: words, under: rows.map(\.listedUnder))
      for (row, ordinal) in zip(rows, found) { ordinals[row.place] = ordinal }
      earlierReadings?.readRightly.formUnion(try stored.storedTasks(for: words).map(\.id))
    }
  }

  /// - Parameters:
  ///   - item: The source's record.
  ///   - project: The project to put it in.
  ///   - known: The stored task, if the item is a row of Transit's own CSV for one.
  ///   - linkedID: The task that the bridge has linked to the item, if it is a forge's issue.
  mutating func convert(_ item: SourceItem, project: RecordID, known: TaskRecord? = nil, linkedID: RecordID? = nil)
    throws -> ImportedTask
  {
    guard let title = item.title?.trimmed.nonEmpty else { throw BadRecord(cause: "it has no title") }
    let given = try date(item.created)
    let updated = try date(item.updated)
    let ended = try date(item.ended)
    let created = given ?? [updated, ended].compactMap { $0 }.min() ?? now
    let name = title.split(whereSeparator: \.isNewline).joined(separator: " ").shortened(to: Limits.nameLength)
    let words = TranslatedWords(of: item, statuses: statuses, known: known)
    if let word = words.unknownPriority { unknownPriorities.insert(word) }
    var metadata = item.metadata
    takeOwnFields(from: &metadata)
    if name != title { metadata[ImportKeys.title] = title }
    words.keepOriginals(in: &metadata)
    if item.ownID == nil { noteOrigin(of: item, in: &metadata) }

    let identity = try identity(of: item, created: given, project: project)
    let formerID = try earlierReadings?.id(of: item, from: format, identity: identity, project: project, dates: dates)
    let id = linkedID ?? formerID ?? identity
    if id != identity { metadata.merge(EarlierReadings.metadata(for: identity)) { $1 } }

    var task = TaskRecord(
      id: id, name: name, type: words.type ?? Workflow.current.usualType, projectID: project, creationDate: created)
    task.status = words.status(hasEndDate: ended != nil)
    let lastChange = task.status.isTerminal ? ended ?? updated : updated
    task.lastStatusChangeDate = max(created, lastChange ?? created)
    if task.status.isTerminal { task.completionDate = ended ?? task.lastStatusChangeDate }

    var imported = ImportedTask(task, isFromTransit: item.ownID != nil)
    imported.exportMarks = item.exportMarks
    imported.statesCreationDate = given != nil && item.ownID == nil
    imported.impliesCreationDate = (updated != nil || ended != nil) && item.ownID == nil
    imported.statesCompletionDate = ended != nil && item.ownID == nil
    do {
      let edit = Self.edit(from: item, priority: words.priority, metadata: metadata)
      try edit.applyValues(to: &imported.record, at: now, today: now.localDay)
      for value in item.plan.all { _ = try Limits.text(value.written, as: "value of \(value.name.quoted)") }
      for (field, value) in item.planning { imported.record.values[field] = value }
      for (field, word) in words.untouched {
        imported.record.values[field] = field.value(fitting: .string(word)) ?? .empty
      }
      var repeats: [[String]: Int] = [:]
      imported.comments = try item.comments.filter { !$0.text.trimmed.isEmpty }.map {
        try convert($0, on: task, isOwn: item.ownID != nil, countingIn: &repeats)
      }
    } catch let error as TransitError {
      throw BadRecord(cause: Message(error.hint.removingSuffix(".") ?? error.hint))
    }
    words.count(in: &summary, for: task)
    return imported
  }

  /// A column that has the name of one of the workflow's own fields fills that, if it fits.
  private func takeOwnFields(from metadata: inout [String: String]) {
    for field in Workflow.current.fields {
      guard
        let (key, text) = metadata.first(where: {
          $0.key.removingPrefix(ImportKeys.prefix)?.withoutCustomMark.looseKey == field.name.looseKey
        }),
        let value = try? field.value(parsing: text, today: now.localDay)
      else { continue }
      metadata[key] = nil
      metadata[field.name] = value
    }
  }

  private func noteOrigin(of item: SourceItem, in metadata: inout [String: String]) {
    metadata[ImportKeys.source] = format.rawValue
    metadata[ImportKeys.id] = item.id
    metadata[ImportKeys.url] = item.url
    if item.isKnownByTitle { metadata[RepeatedTitles.parentKey] = item.listedUnder }
    if options.project != nil { metadata["import.project"] = item.project }
  }

  /// The values that go through the checks of an edit.
  private static func edit(from item: SourceItem, priority: Priority?, metadata: [String: String]) -> TaskEdit {
    var edit = item.plainValues
    edit.description = item.ownID == nil ? item.description?.withLineFeeds : item.description
    edit.priority = .some(priority)
    edit.assignee = item.assignee?.printable
    edit.addedLabels = item.labels.map(\.printable).filter { !$0.trimmed.isEmpty }
    edit.metadata = metadata
    return edit
  }

  /// Whether this source would give a stored task the id that it has. Another source may use the same names.
  func isOfThisSource(_ task: TaskRecord, importingInto projects: Set<RecordID>) throws -> Bool {
    if [.taskwarrior, .asana].contains(format) { return true }
    if [.github, .gitlab, .trello].contains(format) { return projects.contains(task.projectID) }
    let id = task.metadata[ImportKeys.id]
    let title = task.metadata[ImportKeys.title] ?? task.name
    // It may have moved here from another of the export's projects, which is worth a look only among a few.
    let mostTried = 20
    let own: Set = projects.contains(task.projectID) || [.jira, .linear].contains(format) ? [task.projectID] : []
    let candidates = projects.count <= mostTried ? projects : own
    let identity = EarlierReadings.identity(of: task)
    return try candidates.contains { project in
      try [task.creationDate, nil].contains { created in
        try RecordID(derivedFrom: identifyingWords(id: id, title: title, created: created, project: project))
          == identity
      }
    }
  }

  private func convert(
    _ comment: SourceItem.Comment, on task: TaskRecord, isOwn: Bool, countingIn repeats: inout [[String]: Int]
  ) throws -> TaskComment {
    let text = try Limits.text(isOwn ? comment.text : comment.text.withLineFeeds, as: "comment")
    let written = try date(comment.date)
    let exported = comment.asExported ?? (comment.author, comment.date, text)
    var words =
      try comment.id.map { [$0] } ?? [date(exported.date)?.civil.dateText ?? "", exported.author ?? "", exported.text]
    // Someone can say the same twice in a day.
    repeats[words, default: 0] += 1
    if comment.id == nil, let count = repeats[words], count > 1 { words.append(String(count)) }
    var converted = TaskComment(
      id: try comment.id.flatMap { isOwn ? RecordID($0) : nil }
        ?? RecordID(derivedFrom: ["comment", task.id.description] + words), taskID: task.id,
      author: comment.author?.printable.trimmed.shortened(to: Limits.nameLength).nonEmpty ?? format.rawValue,
      creationDate: written ?? task.creationDate,
      text: text)
    converted.kind = comment.kind
    return converted
  }

  /// The id that this record gets in every import and every clone.
  ///
  /// A source's own ids are unique only within it, so the creation day tells two sources apart, and so does the
  /// project unless the id names one itself, as Jira's and Linear's do.
  private mutating func identity(of item: SourceItem, created: Timestamp?, project: RecordID) throws -> RecordID {
    let words =
      item.globalID.map { [format.rawValue, $0] }
      ?? identifyingWords(id: item.id, title: item.title?.trimmed ?? "", created: created, project: project)
    if let ordinal = ordinals[item.place] { return try RepeatedTitles.id(from: words, ordinal: ordinal) }
    let id = try item.ownID ?? RecordID(derivedFrom: words)
    seen[id, default: 0] += 1
    // Two rows can say the same, and are still two tasks.
    guard let count = seen[id], count > 1 else { return id }
    return try RecordID(derivedFrom: words + [String(count)])
  }

  private func identifyingWords(id: String?, title: String, created: Timestamp?, project: RecordID) -> [String] {
    Self.identifyingWords(
      format: format, sourceName: options.sourceName, id: id, title: title, created: created, project: project)
  }

  static func identifyingWords(
    format: ImportFormat, sourceName: String?, id: String?, title: String, created: Timestamp?, project: RecordID
  ) -> [String] {
    let scope = sourceName ?? ([.jira, .linear].contains(format) && id != nil ? "" : project.description)
    let day = ([.beads, .github].contains(format) ? created?.description : created?.civil.dateText) ?? ""
    return [format.rawValue, scope, id ?? "title " + title, day]
  }

  private func date(_ text: String?) throws -> Timestamp? {
    // Go writes a time that was never set as the year 1, and people write a dash.
    guard let text = text?.trimmed.nonEmpty, !text.hasPrefix("0001-01-01"),
      !["-", "–", "n/a"].contains(text.lowercased())
    else { return nil }
    do { return try dates.read(text) } catch {
      guard error == .ambiguous else {
        throw BadRecord(cause: "\(text.quoted) is not a date that Transit can read; 2026-03-04 is one")
      }
      throw BadRecord(
        cause:
          "\(text.quoted) could have the day or the month first. \(step: .nameDateOrder)",
        isAmbiguous: true)
    }
  }
}
