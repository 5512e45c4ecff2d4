import TransitCore

/// Turns the parents, milestones, dates, links and positions that an import left in metadata into fields.
///
/// An import and an upgrade both go through it, so that either order of the two ends in the same values. It depends on
/// nothing but the tasks, so every clone gets the same result.
struct Promotion {
  /// What the caller knows beyond the tasks.
  struct Rules {
    /// Whether a metadata key of a task may give a field its value.
    var admits: (_ key: String, _ field: TaskField, _ task: TaskRecord) -> Bool = { $2.values[$1].isEmpty }
    /// Whether a task may take a parent from another project.
    var crossesProjects: (TaskRecord) -> Bool = { _ in true }
    /// More tasks that can be parents, where none of those that are promoted fits.
    var outside: [TaskRecord] = []
    /// The parents that the order of a sheet's rows gives, by task.
    var parents: [RecordID: RecordID] = [:]
    /// When milestones are due, by their names.
    var milestoneDates: [String: String] = [:]
    /// They know the source's order of day and month.
    var dates: [DateReader] = []
    /// The stored version of a task that is imported again.
    var earlier: (RecordID) -> TaskRecord? = { _ in nil }
  }

  private(set) var tasks: [TaskRecord]
  /// The positions of the tasks that were given a field.
  private(set) var changed: Set<Int> = []
  private(set) var newMilestones: [Milestone] = []
  private(set) var parentCount = 0
  private(set) var dueDateCount = 0
  /// How many tasks name a parent, or a due date, that stays in metadata.
  private(set) var parentsLeft = 0
  private(set) var dueDatesLeft = 0
  private(set) var startDatesLeft = 0
  private let rules: Rules
  /// What the dates of each source and project prove, from before any of them left the metadata.
  private var dateReaders: [[String?]: DateReader]?

  /// What trackers call each field, best first, with letters and digits only.
  static let parentNames = [
    "parentchild", "parenttaskid", "parentkey", "parentissue", "parentid", "parent", "parenttask",
    "customfieldepiclink",
  ]
  private static let milestoneNames = ["milestone", "projectmilestone"]
  private static let dueNames = ["due", "duedate", "dueat", "dueon", "deadline"]
  private static let startNames = ["startdate", "deferuntil", "deferdate", "wait", "scheduled"]
  private static let orderNames = ["order", "ordinal", "customfieldrank"]
  private static let linkKinds: [String: TaskLink.Kind] = [
    "related": .relatesTo, "relatesto": .relatesTo, "outwardissuelinkrelates": .relatesTo,
    "inwardissuelinkrelates": .relatesTo, "duplicates": .duplicates, "outwardissuelinkduplicate": .duplicates,
    "supersedes": .supersedes, "discoveredfrom": .discoveredFrom,
  ]
  static let dayNames = dueNames + startNames
  static let linkNames = linkKinds.keys.sorted()
  static let names: [TaskField: [String]] = [
    .parent: parentNames, .milestone: milestoneNames, .dueDate: dueNames, .deferDate: startNames, .links: linkNames,
    .rank: orderNames,
  ]

  /// The field that imported metadata of some name becomes.
  static func field(named name: String) -> TaskField? {
    let plain = name.folded
    return names.first { $0.value.contains(plain) }?.key
  }

  init(_ tasks: [TaskRecord], projects: ProjectDirectory, rules: Rules) throws {
    self.tasks = tasks
    self.rules = rules
    promoteParents()
    (dueDateCount, dueDatesLeft) = promoteDays(to: .dueDate)
    startDatesLeft = promoteDays(to: .deferDate).left
    promoteLinks()
    promoteRanks()
    try promoteMilestones(in: projects)
  }

  /// The tasks whose metadata may give a field its value, by position, each with those keys.
  private func offers(for field: TaskField, named names: [String]) -> [(
    index: Int, values: [(key: String, text: String)]
  )] {
    tasks.enumerated().compactMap { index, task in
      let values = task.importedValues(named: names).filter { rules.admits($0.key, field, task) }
      return values.isEmpty ? nil : (index, values)
    }
  }

  private mutating func promoteParents() {
    // Taskwarrior's parent is the template of a recurring task.
    let offers = offers(for: .parent, named: Self.parentNames).filter {
      tasks[$0.index].metadata[ImportKeys.source] != "taskwarrior"
    }
    guard !offers.isEmpty else { return }
    let inside = SourceNames(tasks)
    let outside = SourceNames(rules.outside)
    var found: [RecordID: (index: Int, key: String, parent: RecordID)] = [:]
    for (index, values) in offers {
      let task = tasks[index]
      if let parent = rules.parents[task.id] { found[task.id] = (index, values[0].key, parent) }
      for (key, name) in values where found[task.id] == nil {
        let fitting = inside.tasks(named: name, by: task) ?? outside.tasks(named: name, by: task) ?? []
        guard fitting.count == 1, fitting[0].projectID == task.projectID || rules.crossesProjects(task) else {
          continue
        }
        found[task.id] = (index, key, fitting[0].id)
      }
    }
    // A task that is refused keeps any parent that it has, which can close another cycle.
    while !found.isEmpty {
      var trial = tasks
      for (index, _, parent) in found.values { trial[index].values[.parent] = .id(parent) }
      func isNew(_ edge: Dependencies.Edge) -> Bool { edge.field == .parent && found[edge.task] != nil }
      let cuts = Dependencies.cycles(among: trial + rules.outside, cutting: isNew).map(\.cut).filter(isNew)
      if cuts.isEmpty { break }
      for cut in cuts { found[cut.task] = nil }
    }
    for (index, key, parent) in found.values { give(.id(parent), to: .parent, at: index, from: key) }
    parentCount = found.count
    parentsLeft = offers.count - found.count
  }

  private mutating func promoteDays(to field: TaskField) -> (given: Int, left: Int) {
    let offers = offers(for: field, named: Self.names[field] ?? [])
    guard !offers.isEmpty else { return (0, 0) }
    // One source's dates prove nothing about another's.
    func origin(of task: TaskRecord) -> [String?] { [task.metadata[ImportKeys.source], task.projectID.description] }
    let readers = dateReaders ?? Dictionary(grouping: tasks, by: origin).mapValues(DateReader.init(provenByDaysOf:))
    dateReaders = readers
    var given = 0
    for (index, values) in offers {
      let (key, text) = values[0]
      let known = rules.dates + [readers[origin(of: tasks[index])]].compactMap { $0 }
      let reading = known.lazy.compactMap { $0.clockTime(of: text) }.first
      guard let clock = reading ?? earlierReading(of: text, for: field, at: index) else { continue }
      let hasTimeOfDay = clock.milliseconds % 86_400_000 != 0
      give(.day(CalendarDay(inUTC: clock)), to: field, at: index, from: key, keeping: hasTimeOfDay)
      given += 1
    }
    return (given, offers.count - given)
  }

  /// What an earlier import took an ambiguous date for. A partial export may lack the dates that proved its order.
  private func earlierReading(of text: String, for field: TaskField, at index: Int) -> Timestamp? {
    let marks = SourceMarks.parse(rules.earlier(tasks[index].id)?.unknown[Baseline.trackerKey]?.string)
    let readings = DateOrder.allCases.compactMap { DateReader(order: $0, samples: [String]()).clockTime(of: text) }
    return readings.first { marks.contains(SourceMarks.mark(field, .day(CalendarDay(inUTC: $0)))) }
  }

  /// Metadata that names any task which is not here stays whole.
  private mutating func promoteLinks() {
    let offers = offers(for: .links, named: Self.linkNames)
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
      for (key, text) in values {
        let kind = key.removingPrefix("import.").flatMap { Self.linkKinds[$0.folded] } ?? .relatesTo
        let names = target(named: text) == nil ? text.commaItems : [text]
        let targets = names.compactMap(target)
        guard !targets.isEmpty else { continue }
        // Trackers list a relation at both of its ends, and here one holds it.
        let held = targets.filter { kind != .relatesTo || related.insert([$0, task.id].sorted()).inserted }
        let links = tasks[index].links + held.map { TaskLink(kind, to: $0) }
        give(FieldValue(links), to: .links, at: index, from: key, keeping: targets.count < names.count)
      }
    }
  }

  private mutating func promoteRanks() {
    for (index, values) in offers(for: .rank, named: Self.orderNames) {
      let (key, text) = values[0]
      let source = tasks[index].metadata[ImportKeys.source].flatMap(ImportFormat.init(rawValue:))
      guard let rank = Rank.imported(text, asText: source == .beans || source == .jira, for: tasks[index].id) else {
        continue
      }
      // In a person's sheet the number may mean more than a position.
      give(.text(rank), to: .rank, at: index, from: key, keeping: source == .csv)
    }
  }

  private mutating func promoteMilestones(in projects: ProjectDirectory) throws {
    let named = offers(for: .milestone, named: Self.milestoneNames).map { (index: $0.index, value: $0.values[0]) }
    let stored = projects.milestones.map { ([$0.projectID.description, $0.name.caseless], $0.id) }
    var ids = Dictionary(stored) { first, _ in first }
    // Where one name is spelled in two ways, the first in this order is taken.
    for (index, value) in named.sorted(by: { $0.value.text.precedes($1.value.text) }) {
      guard let name = try? Limits.line(value.text, as: "name"), let project = projects[tasks[index].projectID]
      else { continue }
      let key = [project.id.description, name.caseless]
      let id = try ids[key] ?? addMilestone(named: name, in: project, among: projects)
      ids[key] = id
      give(.id(id), to: .milestone, at: index, from: value.key)
    }
  }

  private mutating func addMilestone(named name: String, in project: Project, among known: ProjectDirectory) throws
    -> RecordID
  {
    let id = try RecordID(derivedFrom: ["milestone", project.id.description, name.lowercased()])
    // It may be here under a new name.
    guard known.milestone(id) == nil else { return id }
    var milestone = Milestone(id: id, projectID: project.id, name: name, creationDate: project.creationDate)
    milestone.dueDate = rules.milestoneDates[name].flatMap { rules.dates.first?.clockTime(of: $0) }.map(
      CalendarDay.init(inUTC:))
    newMilestones.append(milestone)
    return id
  }

  private mutating func give(
    _ value: FieldValue, to field: TaskField, at index: Int, from key: String, keeping: Bool = false
  ) {
    let old = tasks[index]
    tasks[index].values[field] = value
    if !keeping { tasks[index].metadata[key] = nil }
    SourceMarks.transfer(key, of: old, to: field, in: &tasks[index])
    changed.insert(index)
  }
}

extension DateReader {
  /// Takes the order of day and month that some tasks' imported due and start dates prove, if they do.
  init(provenByDaysOf tasks: [TaskRecord]) {
    self.init(order: nil, samples: tasks.flatMap { $0.importedValues(named: Promotion.dayNames).map(\.text) })
  }
}

extension ChangeSet {
  /// Arriving tasks with their imported metadata as fields. It adds their milestones.
  func promoting(_ tasks: [TaskRecord], by rules: Promotion.Rules) throws -> Promotion {
    let promotion = try Promotion(tasks, projects: projects, rules: rules)
    for milestone in promotion.newMilestones { put(milestone) }
    return promotion
  }
}
