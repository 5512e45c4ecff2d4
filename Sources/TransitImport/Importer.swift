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

    var projects: [String?: RecordID] = [:]
    var tasks: [ImportedTask] = []
    var items: [SourceItem] = []
    for item in content.items {
      let name = options.project ?? item.project?.printable.trimmed.shortened(to: Limits.nameLength).nonEmpty
      let project = try projects[name] ?? self.project(named: name, in: changes)
      projects[name] = project
      do {
        tasks.append(try converter.convert(item, project: project))
        items.append(item)
      } catch let bad as Converter.BadRecord {
        try reject(item.place, bad)
      }
    }
    converter.summary.looseLinks = Links.resolve(items, in: &tasks)
    let promoted = try changes.promoting(tasks.map(\.record), dates: converter.dates)
    for (index, task) in promoted.tasks.enumerated() { tasks[index].record = task }
    try changes.importTasks(tasks, countingIn: &converter.summary)
    return converter.summary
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
