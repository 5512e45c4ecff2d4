import TransitCore
import TransitSystem

/// Gives tasks the parents, milestones, dates, links and positions that their source's plans name.
///
/// It depends on nothing but the tasks and their plans, so every clone gets the same result.
struct PlanReader {
  /// A value of a plan that has become a field's.
  struct Use {
    let index: Int
    let field: TaskField
    let source: SourcePlan.Value
    let value: FieldValue
    /// Whether the field holds all that the source said.
    let isWhole: Bool
  }

  /// What the caller knows beyond the tasks.
  struct Rules {
    /// Whether a value of a task's plan may become a field's.
    var admits: (SourcePlan.Value, TaskField, TaskRecord) -> Bool = { $2.values[$1].isEmpty }
    /// Whether a task may take a parent from another project.
    var crossesProjects: (TaskRecord) -> Bool = { _ in true }
    /// More tasks that can be parents, where none of those that are read fits.
    var outside: [TaskRecord] = []
    /// The parents that the order of a sheet's rows gives, by task.
    var parents: [RecordID: RecordID] = [:]
    /// When milestones are due, by their names.
    var milestoneDates: [String: String] = [:]
    /// They know the source's order of day and month.
    var dates: [DateReader] = []
    /// Whether it is an import, which may go by the user's time zone and cut blockers. An upgrade may do neither.
    var isImport = false
    /// The stored version of a task that is imported again.
    var earlier: (RecordID) -> TaskRecord? = { _ in nil }
  }

  private(set) var tasks: [TaskRecord]
  private(set) var uses: [Use] = []
  private(set) var newMilestones: [Milestone] = []
  private(set) var parentCount = 0
  private(set) var dueDateCount = 0
  /// How many tasks name a parent, or a due date, that could not be used.
  private(set) var parentsLeft = 0
  private(set) var dueDatesLeft = 0
  private(set) var startDatesLeft = 0
  private let rules: Rules
  private let plans: [SourcePlan]

  /// - Parameters:
  ///   - tasks: What to give the fields to.
  ///   - plans: One for each task.
  ///   - projects: The store's projects and milestones.
  ///   - rules: What else is known.
  init(_ tasks: [TaskRecord], plans: [SourcePlan], projects: ProjectDirectory, rules: Rules) throws {
    self.tasks = tasks
    self.plans = plans
    self.rules = rules
    readParents()
    let readers = Dictionary(grouping: tasks.indices) { Self.origin(of: tasks[$0]) }.mapValues {
      DateReader(order: nil, samples: $0.flatMap { plans[$0].days })
    }
    (dueDateCount, dueDatesLeft) = readDays(of: .dueDate, with: readers)
    startDatesLeft = readDays(of: .deferDate, with: readers).left
    readLinks()
    readRanks()
    try readMilestones(in: projects)
  }

  /// One source's dates prove nothing about another's order of day and month.
  private static func origin(of task: TaskRecord) -> [String?] {
    [task.metadata[ImportKeys.source], task.projectID.description]
  }

  /// The tasks whose plans may give a field its value, by position.
  private func offers(for field: TaskField) -> [(index: Int, values: [SourcePlan.Value])] {
    tasks.enumerated().compactMap { index, task in
      let values = plans[index][field].filter { rules.admits($0, field, task) }
      return values.isEmpty ? nil : (index, values)
    }
  }

  private mutating func readParents() {
    // Taskwarrior's parent is the template of a recurring task.
    let offers = offers(for: .parent).filter {
      tasks[$0.index].metadata[ImportKeys.source] != "taskwarrior"
    }
    guard !offers.isEmpty else { return }
    let inside = SourceNames(tasks)
    let outside = SourceNames(rules.outside)
    var found: [RecordID: (index: Int, source: SourcePlan.Value, parent: RecordID)] = [:]
    for (index, values) in offers {
      let task = tasks[index]
      if let parent = rules.parents[task.id] { found[task.id] = (index, values[0], parent) }
      for source in values where found[task.id] == nil {
        let name = source.text
        let fitting = inside.tasks(named: name, by: task) ?? outside.tasks(named: name, by: task) ?? []
        guard fitting.count == 1, fitting[0].projectID == task.projectID || rules.crossesProjects(task) else {
          continue
        }
        found[task.id] = (index, source, fitting[0].id)
      }
    }
    // A task that is refused keeps any parent that it has, which can close another cycle.
    while !found.isEmpty {
      var trial = tasks
      // A parent counts for more than a blocker, which is cut later if the two cannot both hold.
      for index in trial.indices where rules.isImport { trial[index].values[.blockedBy] = .empty }
      for (index, _, parent) in found.values { trial[index].values[.parent] = .id(parent) }
      func isNew(_ edge: Dependencies.Edge) -> Bool { edge.field == .parent && found[edge.task] != nil }
      let cuts = Dependencies.cycles(among: trial + rules.outside, cutting: isNew).map(\.cut).filter(isNew)
      if cuts.isEmpty { break }
      for cut in cuts { found[cut.task] = nil }
    }
    for (index, source, parent) in found.values { give(.id(parent), to: .parent, at: index, from: source) }
    parentCount = found.count
    parentsLeft = offers.count - found.count
  }

  private mutating func readDays(of field: TaskField, with readers: [[String?]: DateReader]) -> (given: Int, left: Int)
  {
    let offers = offers(for: field)
    var given = 0
    for (index, values) in offers {
      let text = values[0].text
      let known = rules.dates + [readers[Self.origin(of: tasks[index])]].compactMap { $0 }
      let reading = localReading(of: text, at: index) ?? known.lazy.compactMap { $0.clockTime(of: text) }.first
      guard let clock = reading ?? earlierReading(of: text, for: field, at: index) else { continue }
      let hasTimeOfDay = clock.milliseconds % 86_400_000 != 0
      give(.day(CalendarDay(inUTC: clock)), to: field, at: index, from: values[0], keeping: hasTimeOfDay)
      given += 1
    }
    return (given, offers.count - given)
  }

  /// A time in UTC is an instant, and the person saw its local day. But a program that has only a day writes it as midnight.
  private func localReading(of text: String, at index: Int) -> Timestamp? {
    guard rules.isImport, let time = ISO8601(text), time.offset == 0 else { return nil }
    let source = tasks[index].metadata[ImportKeys.source].flatMap(ImportFormat.init(rawValue:))
    guard time.clockTime.milliseconds % 86_400_000 != 0 || [.taskwarrior, .beads, .trello].contains(source) else {
      return nil
    }
    return time.clockTime.adding(seconds: Host.zoneOffset(atSeconds: time.clockTime.seconds))
  }

  /// What an earlier import took an ambiguous date for. A partial export may lack the dates that proved its order.
  private func earlierReading(of text: String, for field: TaskField, at index: Int) -> Timestamp? {
    let marks = SourceMarks.parse(rules.earlier(tasks[index].id)?.unknown[Baseline.trackerKey]?.string)
    let readings = DateOrder.allCases.compactMap { DateReader(order: $0, samples: [String]()).clockTime(of: text) }
    return readings.first { marks.contains(SourceMarks.mark(field, .day(CalendarDay(inUTC: $0)))) }
  }

  /// A value that names any task which is not here is kept whole.
  private mutating func readLinks() {
    let offers = offers(for: .links)
    guard !offers.isEmpty else { return }
    let inside = SourceNames(tasks)
    let outside = SourceNames(rules.outside)
    var related: Set<[RecordID]> = []
    for (index, values) in offers.sorted(by: { tasks[$0.index].id < tasks[$1.index].id }) {
      let task = tasks[index]
      func target(named name: String) -> RecordID? {
        let fitting = inside.tasks(named: name, by: task) ?? outside.tasks(named: name, by: task) ?? []
        return fitting.count == 1 && fitting[0].id != task.id ? fitting[0].id : nil
      }
      for source in values {
        let (kind, text) = (source.linkKind, source.text)
        let names = target(named: text) == nil ? text.commaItems : [text]
        let targets = names.compactMap(target)
        guard !targets.isEmpty else { continue }
        // Trackers list a relation at both of its ends, and here one holds it.
        let held = targets.filter { kind != .relatesTo || related.insert([$0, task.id].sorted()).inserted }
        let links = tasks[index].links + held.map { TaskLink(kind, to: $0) }
        give(FieldValue(links), to: .links, at: index, from: source, keeping: targets.count < names.count)
      }
    }
  }

  private mutating func readRanks() {
    for (index, values) in offers(for: .rank) {
      let text = values[0].text
      let source = tasks[index].metadata[ImportKeys.source].flatMap(ImportFormat.init(rawValue:))
      guard let rank = Rank.imported(text, asText: source == .beans || source == .jira, for: tasks[index].id) else {
        continue
      }
      // In a person's sheet the number may mean more than a position.
      give(.text(rank), to: .rank, at: index, from: values[0], keeping: source == .csv)
    }
  }

  private mutating func readMilestones(in projects: ProjectDirectory) throws {
    let named = offers(for: .milestone).map { (index: $0.index, value: $0.values[0]) }
    let stored = projects.milestones.map { ([$0.projectID.description, $0.name.caseless], $0.id) }
    var ids = Dictionary(stored) { first, _ in first }
    // Where one name is spelled in two ways, the first in this order is taken.
    for (index, value) in named.sorted(by: { $0.value.text.precedes($1.value.text) }) {
      guard let name = try? Limits.line(value.text, as: "name"), let project = projects[tasks[index].projectID]
      else { continue }
      let key = [project.id.description, name.caseless]
      let id = try ids[key] ?? addMilestone(named: name, in: project, among: projects)
      ids[key] = id
      give(.id(id), to: .milestone, at: index, from: value)
    }
  }

  private mutating func addMilestone(named name: String, in project: Project, among known: ProjectDirectory) throws
    -> RecordID
  {
    let id = try Milestone.derivedID(for: name, in: project.id)
    // It may be here under a new name.
    guard known.milestone(id) == nil else { return id }
    var milestone = Milestone(id: id, projectID: project.id, name: name, creationDate: project.creationDate)
    milestone.dueDate = rules.milestoneDates[name].flatMap { rules.dates.first?.clockTime(of: $0) }.map(
      CalendarDay.init(inUTC:))
    newMilestones.append(milestone)
    return id
  }

  private mutating func give(
    _ value: FieldValue, to field: TaskField, at index: Int, from source: SourcePlan.Value, keeping: Bool = false
  ) {
    tasks[index].values[field] = value
    uses.append(Use(index: index, field: field, source: source, value: value, isWhole: !keeping))
  }
}
