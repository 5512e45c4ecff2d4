import TransitCore
import TransitSystem

extension Source {
  package var count: Int { content.items.count + content.archive.count { $0.record.task != nil } }

  /// Brings the source's tasks into a change set.
  ///
  /// - Parameters:
  ///   - changes: The change set.
  ///   - options: How to import.
  ///   - numbers: Nil unless tasks are to keep their numbers. It is returned knowing which they wanted.
  package func apply(to changes: ChangeSet, options: ImportOptions, keeping numbers: KeptNumbers?) throws -> (
    summary: ImportSummary, numbers: KeptNumbers?
  ) {
    var options = options
    let workflow = try adoptWorkflow(in: changes, options: &options)
    options.statuses = try options.statuses.mapValues(Workflow.current.status(for:))
    var importer = try Importer(self, into: changes, options: options, numbers: numbers)
    try importer.run()
    var summary = importer.converter.summary
    summary.workflow = workflow
    return (summary, importer.numbers)
  }
}

/// The steps of one import.
private struct Importer {
  private let source: Source
  private let changes: ChangeSet
  private let options: ImportOptions
  private let isSourceNamed: Bool
  private let projects: ImportProjects
  private let existing: Set<RecordID>
  private(set) var converter: Converter
  private(set) var numbers: KeptNumbers?
  /// The records that could be converted, and the task of each.
  private var items: [SourceItem] = []
  private var tasks: [ImportedTask] = []

  init(_ source: Source, into changes: ChangeSet, options: ImportOptions, numbers: KeptNumbers?) throws {
    self.source = source
    self.changes = changes
    var options = options
    isSourceNamed = options.sourceName != nil
    options.sourceName = options.sourceName ?? source.content.listName.map { "\($0) in \(options.project ?? "")" }
    self.options = options
    self.numbers = numbers
    projects = try ImportProjects(in: changes, from: source.format)
    existing = try changes.existingIDs()
    converter = Converter(source, options: options, now: changes.now)
  }

  mutating func run() throws {
    for (place, cause) in source.content.invalid {
      try reject(place, Converter.BadRecord(cause: Message(cause.removingSuffix(".") ?? cause)))
    }
    let chosenProject = try options.project.map(projects.project(chosenAs:))
    guard source.format != .transit else {
      let archive = try ArchiveImport(source.content.archive, into: changes, projects: projects, chosen: chosenProject)
      for content in source.content.attachedFiles { try changes.keep(attached: content) }
      return try archive.run(among: existing, countingIn: &converter.summary)
    }
    try convertItems(into: chosenProject)
    try refuseIfAnotherList()
    try refuseNamesOfOtherTasks()
    converter.summary.notes += try ImportSprints(in: changes, dates: converter.dates).place(&tasks, from: items)
    try projects.refuseArchived(among: tasks.filter { !existing.contains($0.record.id) }.map(\.record.projectID))
    let earlier = try earlierTasks()
    converter.summary.looseLinks = Links.resolve(items, in: &tasks, earlier: earlier, existing: existing)
    let linked = try linkedIDs()
    try readPlans(beside: earlier, sparing: linked)
    leaveOut(linked)
    converter.noteUnknownPriorities()
    try numbers?.propose(for: &tasks, from: items, in: changes)
    try changes.importTasks(tasks, among: existing, countingIn: &converter.summary)
  }

  private mutating func reject(_ place: String, _ bad: Converter.BadRecord) throws {
    guard options.skipsInvalid, !bad.isAmbiguous else {
      let advice: Message = bad.isAmbiguous ? "" : " Mend it, or \(step: .skipInvalid)"
      let doubts = source.content.notes.map { " " + $0 }.joined()
      throw TransitError.invalid("Nothing was imported, because of \(place): \(bad.cause).\(doubts)\(advice)")
    }
    converter.summary.invalid.append("\(place): \(bad.cause.plainText)")
  }

  /// Two lists that each count their rows from 1 give the same ids, and the second would overwrite the first's tasks.
  private func refuseIfAnotherList() throws {
    guard !isSourceNamed else { return }
    let matched = try zip(items, tasks).compactMap { item, task -> (stored: TaskRecord, name: String)? in
      guard item.id != nil, item.ownID == nil, item.globalID == nil, ![.jira, .linear].contains(source.format),
        existing.contains(task.record.id)
      else { return nil }
      return try changes.existingTask(task.record.id).map { ($0, task.record.name) }
    }
    let strangers = matched.filter { stored, name in
      let marks = SourceMarks.parse(stored.unknown[Baseline.trackerKey]?.string)
      // An earlier import may have taken another column for the title.
      let texts = [stored.name, stored.description ?? ""] + stored.metadata.values
      return !texts.contains(name) && !marks.contains(SourceMarks.mark(.name, .text(name)))
    }
    guard strangers.count > max(1, matched.count / 2), let (stored, name) = strangers.first else { return }
    throw TransitError.invalid(
      "Nothing was imported, because \(strangers.count) records have the ids of tasks here and other titles: \(stored.handle) "
        + "\(stored.name.quoted) would become \(name.quoted). If this is another list, \(step: .nameSource, "NAME"), each time. "
        + "If those were renamed, \(step: .nameSource, stored.projectID.description)")
  }

  /// With the prefix WEB, a source's WEB-7 must be task 7, or the commits that name it would close another.
  private func refuseNamesOfOtherTasks() throws {
    let workflow = Workflow.current
    guard !options.keepsNumbers,
      let name = tasks.lazy.filter({ !existing.contains($0.record.id) }).flatMap(\.record.oldNames).first(where: {
        workflow.number(in: $0) != nil
      })
    else { return }
    throw TransitError.invalid(
      "Nothing was imported, because \(name.uppercased()) has this store's prefix. So that it means one task, \(step: .keepNumbers)."
    )
  }

  private func linkedIDs() throws -> Set<RecordID> {
    let stored = tasks.map(\.record.id).filter(existing.contains)
    return Set(try stored.filter { try changes.existingTask($0)?.isLinkedToIssue == true })
  }

  private mutating func leaveOut(_ linked: Set<RecordID>) {
    guard !linked.isEmpty else { return }
    items = zip(items, tasks).filter { !linked.contains($1.record.id) }.map(\.0)
    tasks.removeAll { linked.contains($0.record.id) }
    converter.summary.skipLinkedTasks(linked.count)
  }

  private mutating func convertItems(into chosenProject: RecordID?) throws {
    let all = source.content.items
    if !existing.isEmpty, all.contains(where: \.mayHaveHadAnotherID) {
      converter.earlierReadings = try EarlierReadings(
        in: changes, existing: existing, projects: projects, options: options)
    }
    let linkedTasks = try LinkedTasks(among: [.github, .gitlab].contains(source.format) ? existing : [], in: changes)
    let links = all.map(linkedTasks.task(for:))
    let homes = try projectIDs(chosen: chosenProject, links: links)
    if !existing.isEmpty, !source.content.columns.isEmpty || source.format == .markdown {
      try converter.matchRepeatedTitles(of: all, in: homes, to: RepeatedTitles(changes: changes, existing: existing))
    }
    var metLinks: Set<RecordID> = []
    for (index, item) in all.enumerated() {
      try Interruption.check()
      if index % 1000 == 999 {
        changes.context.claimExchange.monitor.progress(.preparing, completed: index + 1, of: all.count)
      }
      let linkedID = links[index]?.id
      if let linkedID, !metLinks.insert(linkedID).inserted { continue }
      let stored = try item.ownID.flatMap { existing.contains($0) ? try changes.existingTask($0) : nil }
      do {
        tasks.append(try converter.convert(item, project: homes[index], known: stored, linkedID: linkedID))
        items.append(item)
      } catch let bad as Converter.BadRecord {
        try reject(item.place, bad)
      }
    }
  }

  /// The project of each of the source's items. A linked task stays in its own.
  private func projectIDs(chosen: RecordID?, links: [TaskRecord?]) throws -> [RecordID] {
    var known: [String?: RecordID] = [:]
    return try zip(source.content.items, links).map { item, link in
      try Interruption.check()
      if let link { return link.projectID }
      let name = item.project?.printable.trimmed.shortened(to: Limits.nameLength).nonEmpty
      let id = try chosen ?? known[name] ?? project(named: name)
      known[name] = id
      return id
    }
  }

  private func project(named name: String?) throws -> RecordID {
    if let name { return try projects.project(named: name) }
    // Where the source has projects, the tasks outside them get one of their own.
    if source.content.items.contains(where: { $0.project != nil }) { return try projects.project(named: "No project") }
    if let place = source.content.items.first?.url?.pieces(separatedBy: "/"), source.format == .github, place.count >= 7
    {
      return try projects.project(named: place[place.count - 3])
    }
    try changes.addFirstProjectIfNeeded(workingIn: nil)
    do { return try changes.projects.find(changes.defaultProject()).id } catch let error as TransitError {
      throw TransitError(
        error.code, advising: "This export names no project. \(step: .nameProject); it is created if need be.")
    }
  }

  /// The stored tasks of this source that the export leaves out, if it names any other task.
  private func earlierTasks() throws -> [TaskRecord] {
    guard !existing.isEmpty else { return [] }
    let records = tasks.map(\.record)
    guard items.contains(where: { $0.plan.namesTasks || !$0.blockers.isEmpty }) else { return [] }
    let earlier = try changes.earlierImports(beside: records)
    if items.contains(where: { $0.ownID != nil }) { return earlier }
    let projects = Set(records.map(\.projectID))
    return try earlier.filter { try converter.isOfThisSource($0, importingInto: projects) }
  }

  private mutating func readPlans(beside earlier: [TaskRecord], sparing linked: Set<RecordID>) throws {
    let known = existing.union(tasks.map(\.record.id))
    let missingParents = tasks.compactMap(\.record.parentID).count { !known.contains($0) }
    var plans = items.map(\.plan)
    // A task that is left alone can still be a blocker or a parent, but must not bring a milestone.
    for index in tasks.indices where linked.contains(tasks[index].record.id) { plans[index].take(.milestone) }
    let reading = try PlanReader(
      tasks.map(\.record), plans: plans, projects: changes.projects, rules: rules(beside: earlier))
    for milestone in reading.newMilestones { changes.put(milestone) }
    converter.summary.looseParents = missingParents + reading.parentsLeft
    converter.summary.looseDates = reading.dueDatesLeft + reading.startDatesLeft
    for use in reading.uses where use.isWhole {
      plans[use.index].take(use.field, named: use.source.name)
      if use.field == .parent { tasks[use.index].namedParent = use.source }
    }
    for (index, task) in reading.tasks.enumerated() {
      tasks[index].record = task
      for value in plans[index].all { tasks[index].record.metadata[value.metadataKey] = value.written }
      tasks[index].record.cutLinksToItself()
    }
  }

  private func rules(beside earlier: [TaskRecord]) -> PlanReader.Rules {
    var rules = PlanReader.Rules()
    rules.isImport = true
    rules.outside = earlier
    rules.earlier = { [existing, changes] in existing.contains($0) ? try? changes.existingTask($0) : nil }
    rules.dates = [converter.dates]
    // Transit's own CSV can hold the tasks of many sources, each with its own order of day and month.
    if items.allSatisfy({ $0.ownID == nil }) {
      rules.dates.append(DateReader(order: nil, samples: items.flatMap(\.plan.days)))
    }
    // With columns for the fields, an empty cell means none. Only its milestone goes by a name.
    if items.contains(where: { !$0.planning.isEmpty }) { rules.admits = { value, _, _ in value.name == "milestone" } }
    let ids = Dictionary(zip(items.map(\.place), tasks.map(\.record.id))) { first, _ in first }
    for (item, task) in zip(items, tasks) {
      rules.parents[task.record.id] = item.parentPlace.flatMap { ids[$0] }
      if let due = item.milestoneDue, let name = item.plan.text(of: .milestone) {
        rules.milestoneDates[name.trimmed] = due
      }
    }
    return rules
  }
}
