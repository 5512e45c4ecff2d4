import TransitCore
import TransitEditing
import TransitStorage

/// Turns the parents, milestones and due dates that an import left in metadata into fields.
///
/// An import and an upgrade both go through it, so that either order of the two ends in the same values. It depends on
/// nothing but the tasks, so every clone gets the same result.
package struct Promotion {
  package private(set) var tasks: [TaskRecord]
  package private(set) var parentCount = 0
  package private(set) var dueDateCount = 0
  package private(set) var newMilestoneCount = 0

  /// What trackers call each field, best first, with letters and digits only.
  private static let parentNames = [
    "parentchild", "parenttaskid", "parentkey", "parentissue", "parentid", "parent", "parenttask",
    "customfieldepiclink",
  ]
  private static let milestoneNames = ["milestone", "projectmilestone"]
  private static let dueNames = ["due", "duedate", "dueat", "dueon", "deadline"]

  fileprivate init(_ tasks: [TaskRecord]) { self.tasks = tasks }

  fileprivate mutating func promoteParents(among others: [TaskRecord]) {
    let directory = SourceNames(tasks + others)
    var found: [RecordID: (key: String, parent: RecordID)] = [:]
    var trial = tasks
    // Taskwarrior's parent is the template of a recurring task.
    for (index, task) in tasks.enumerated()
    where task.parentID == nil && task.metadata["import.source"] != "taskwarrior" {
      for (key, name) in Self.values(of: task, named: Self.parentNames) {
        guard found[task.id] == nil, let parent = directory.task(named: name, by: task) else { continue }
        found[task.id] = (key, parent)
        trial[index].values[.parent] = .id(parent)
      }
    }
    guard !found.isEmpty else { return }
    let cycles = Dependencies.cycles(among: trial + others) { $0.field == .parent && found[$0.task] != nil }
    for cycle in cycles where cycle.cut.field == .parent { found[cycle.cut.task] = nil }
    for index in tasks.indices {
      guard let (key, parent) = found[tasks[index].id] else { continue }
      give(.id(parent), to: .parent, at: index, from: key)
    }
    parentCount = found.count
  }

  fileprivate mutating func promoteDueDates(reading given: DateReader?) {
    let samples = tasks.flatMap { Self.values(of: $0, named: Self.dueNames).map(\.text) }
    let readers = [given, DateReader(order: nil, samples: samples)].compactMap { $0 }
    for (index, task) in tasks.enumerated() where task.dueDate == nil {
      guard let (key, text) = Self.values(of: task, named: Self.dueNames).first,
        let clock = ISO8601(text)?.clockTime ?? readers.lazy.compactMap({ try? $0.read(text) }).first
      else { continue }
      let hasTimeOfDay = clock.milliseconds % 86_400_000 != 0
      give(.day(CalendarDay(inUTC: clock)), to: .dueDate, at: index, from: key, keeping: hasTimeOfDay)
      dueDateCount += 1
    }
  }

  fileprivate mutating func promoteMilestones(in changes: ChangeSet) throws {
    let named = tasks.enumerated().compactMap { index, task in
      task.milestoneID == nil
        ? Self.values(of: task, named: Self.milestoneNames).first.map { (index, $0.key, $0.text) } : nil
    }
    // Where one name is spelled in two ways, the first in this order is taken.
    for (index, key, text) in named.sorted(by: { $0.2.precedes($1.2) }) {
      guard let name = try? Limits.line(text, as: "name"), let project = try changes.projects[tasks[index].projectID]
      else { continue }
      give(.id(try milestone(named: name, in: project, changes: changes)), to: .milestone, at: index, from: key)
    }
  }

  private mutating func milestone(named name: String, in project: Project, changes: ChangeSet) throws -> RecordID {
    let directory = try changes.projects
    if let known = directory.milestones.first(where: { $0.projectID == project.id && $0.isNamed(name) }) {
      return known.id
    }
    let id = try RecordID(derivedFrom: ["milestone", project.id.description, name.lowercased()])
    // It may be here under a new name.
    guard directory.milestone(id) == nil else { return id }
    try changes.put(Milestone(id: id, projectID: project.id, name: name, creationDate: project.creationDate))
    newMilestoneCount += 1
    return id
  }

  private mutating func give(
    _ value: FieldValue, to field: TaskField, at index: Int, from key: String, keeping: Bool = false
  ) {
    let old = tasks[index]
    tasks[index].values[field] = value
    if !keeping { tasks[index].metadata[key] = nil }
    SourceMarks.transfer(key, of: old, to: field, in: &tasks[index])
  }

  /// A task's imported metadata under some names, in their order.
  fileprivate static func values(of task: TaskRecord, named names: [String]) -> [(key: String, text: String)] {
    let ranked = task.metadata.compactMap { key, text -> (rank: Int, key: String, text: String)? in
      guard let name = key.removingPrefix("import.") else { return nil }
      let plain = String(bytes: name.lowercased().utf8.filter(\.isASCIIAlphanumeric))
      return names.firstIndex(of: plain).map { ($0, key, text.trimmed) }
    }
    return ranked.sorted { ($0.rank, $0.key) < ($1.rank, $1.key) }.map { ($0.key, $0.text) }
  }
}

/// Finds imported tasks by what their source called them.
private struct SourceNames {
  private struct Name: Hashable {
    let source: String?
    let text: String
  }

  private var byID: [Name: [TaskRecord]] = [:]
  private var byTitle: [Name: [TaskRecord]] = [:]

  init(_ tasks: [TaskRecord]) {
    for task in tasks {
      guard let source = task.metadata["import.source"] else { continue }
      let id = task.metadata["import.id"]
      // Backlog.md's older files say task-12 for BACK-12, and Jira names a parent by a number of its own.
      let older = source == ImportFormat.backlog.rawValue ? id?.cut(at: "-").map { "task-" + $0.after } : nil
      let numbers = Promotion.values(of: task, named: ["issueid"]).map(\.text)
      for text in Set(([id, older].compactMap { $0 } + numbers).map { $0.lowercased() }) {
        byID[Name(source: source, text: text), default: []].append(task)
      }
      byTitle[Name(source: source, text: task.name.lowercased()), default: []].append(task)
    }
  }

  /// Nil unless exactly one fits, in the asking task's project or else in any.
  func task(named text: String, by asking: TaskRecord) -> RecordID? {
    let name = Name(source: asking.metadata["import.source"], text: text.lowercased())
    let all = byID[name] ?? byTitle[name] ?? []
    let near = all.filter { $0.projectID == asking.projectID }
    let fitting = near.isEmpty ? all : near
    return fitting.count == 1 ? fitting[0].id : nil
  }
}

extension ChangeSet {
  /// Some tasks with their imported metadata as fields, where the store's format has them. It adds their milestones.
  ///
  /// - Parameters:
  ///   - tasks: The tasks to change.
  ///   - others: More tasks that can be their parents.
  ///   - dates: Knows the source's order of day and month.
  package func promoting(_ tasks: [TaskRecord], among others: [TaskRecord] = [], dates: DateReader? = nil) throws
    -> Promotion
  {
    guard format > 1 else { return Promotion(tasks) }
    var promotion = Promotion(tasks.map { $0.conformed(to: format) })
    promotion.promoteParents(among: others)
    promotion.promoteDueDates(reading: dates)
    try promotion.promoteMilestones(in: self)
    return promotion
  }
}
