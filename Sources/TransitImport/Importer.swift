import TransitCore
import TransitEditing

extension Source {
  package var count: Int { content.items.count + content.archive.count { $0.record.task != nil } }

  /// Brings the source's tasks into a change set.
  package func apply(to changes: ChangeSet, options: ImportOptions) throws -> ImportSummary {
    var converter = Converter(self, options: options, now: changes.now)
    converter.summary.passedOver = content.passedOver
    func reject(_ place: String, _ bad: Converter.BadRecord) throws {
      guard options.skipsInvalid, !bad.isAmbiguous else {
        let advice: Message = bad.isAmbiguous ? "" : " Mend it, or \(step: .skipInvalid)"
        throw TransitError.invalid("Nothing was imported, because of \(place): \(bad.cause).\(advice)")
      }
      converter.summary.invalid.append("\(place): \(bad.cause.plainText)")
    }
    for (place, cause) in content.invalid {
      try reject(place, Converter.BadRecord(cause: Message(cause.removingSuffix(".") ?? cause)))
    }
    guard format != .transit else {
      var records = content.archive
      if let project = try options.project.map({ try changes.importProject(named: $0, from: format.title) }) {
        records = records.compactMap { $0.moved(to: project) }
      }
      try changes.importArchive(records, countingIn: &converter.summary)
      return converter.summary
    }

    let existing = try changes.existingIDs()
    var projects: [String?: RecordID] = [:]
    var tasks: [ImportedTask] = []
    var items: [SourceItem] = []
    for item in content.items {
      let name = options.project ?? item.project?.printable.trimmed.shortened(to: Limits.nameLength).nonEmpty
      let project = try projects[name] ?? self.project(named: name, in: changes)
      projects[name] = project
      let known = try item.ownID.flatMap { existing.contains($0) ? try changes.existingTask($0) : nil }
      do {
        tasks.append(try converter.convert(item, project: project, known: known))
        items.append(item)
      } catch let bad as Converter.BadRecord {
        try reject(item.place, bad)
      }
    }
    let earlier = try earlierTasks(beside: tasks, from: items, in: changes, converter: converter)
    converter.summary.looseLinks = Links.resolve(items, in: &tasks, earlier: earlier, existing: existing)
    let known = existing.union(tasks.map(\.record.id))
    converter.summary.looseParents = tasks.compactMap(\.record.parentID).count { !known.contains($0) }

    var rules = promotionRules(for: tasks.map(\.record), from: items, dates: converter.dates)
    rules.outside = earlier
    rules.earlier = { existing.contains($0) ? try? changes.existingTask($0) : nil }
    let promotion = try changes.promoting(tasks.map(\.record), by: rules)
    converter.summary.looseParents += promotion.parentsLeft
    for (index, task) in promotion.tasks.enumerated() {
      let old = tasks[index].record
      for (key, _) in old.importedValues(named: Promotion.parentNames) where task.metadata[key] == nil {
        tasks[index].parentMetadata[key] = old.metadata[key]
      }
      tasks[index].record = task
      tasks[index].record.cutLinksToItself()
    }
    try changes.importTasks(tasks, among: existing, countingIn: &converter.summary)
    return converter.summary
  }

  /// The stored tasks of this source that the export leaves out, if it names any parent or blocker.
  private func earlierTasks(
    beside tasks: [ImportedTask], from items: [SourceItem], in changes: ChangeSet, converter: Converter
  ) throws -> [TaskRecord] {
    let records = tasks.map(\.record)
    let namesParents = records.contains { !$0.importedValues(named: Promotion.parentNames).isEmpty }
    guard namesParents || items.contains(where: { !$0.blockers.isEmpty }) else { return [] }
    let earlier = try changes.earlierImports(beside: records)
    if items.contains(where: { $0.ownID != nil }) { return earlier }
    let projects = Set(records.map(\.projectID))
    return try earlier.filter { try converter.isOfThisSource($0, importingInto: projects) }
  }

  private func promotionRules(for tasks: [TaskRecord], from items: [SourceItem], dates: DateReader) -> Promotion.Rules {
    var rules = Promotion.Rules()
    rules.dates = [dates]
    // Transit's own CSV can hold the tasks of many sources, each with its own order of day and month.
    if items.allSatisfy({ $0.ownID == nil }) { rules.dates.append(DateReader(provenByDueDatesOf: tasks)) }
    // With columns for the fields, an empty cell means none. Only its milestone column arrives as metadata.
    if items.contains(where: { !$0.planning.isEmpty }) { rules.admits = { key, _, _ in key == "import.milestone" } }
    return rules
  }

  private func project(named name: String?, in changes: ChangeSet) throws -> RecordID {
    if let name { return try changes.importProject(named: name, from: format.title) }
    // Where the source has projects, the tasks outside them get one of their own.
    if content.items.contains(where: { $0.project != nil }) {
      return try changes.importProject(named: "No project", from: format.title)
    }
    if let place = content.items.first?.url?.pieces(separatedBy: "/"), format == .github, place.count >= 7 {
      return try changes.importProject(named: place[place.count - 3], from: format.title)
    }
    do { return try changes.projects.find(changes.defaultProject()).id } catch let error as TransitError {
      throw TransitError(
        error.code, advising: "This export names no project. \(step: .nameProject); it is created if need be.")
    }
  }
}
