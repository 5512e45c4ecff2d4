import TransitKit

@testable import TransitTestSupport

/// What simulated users plan, in a store that starts in an earlier format.
extension Simulation {
  /// Adds the first tasks, and milestones if the format has them.
  static func fill(_ clone: Clone, inFormat format: Int) throws {
    try clone.setting(["HARNESS_SEED": "1"]).store.write { transaction in
      for _ in 0..<3 { try transaction.addTask("one", details: TaskEdit { $0.description = checklist }) }
      for name in ["v1", "v2"] where format > 1 { try transaction.addMilestone(name) }
    }
  }

  mutating func plan(by index: Int, changingBack: Bool, _ random: inout Seeded) throws {
    // For a while everyone favours one field, so that edits collide.
    var focus = random.below(4) == 0 ? Seeded(random.below(1 << 40)) : Seeded(focusSeed + time / 150)
    guard let (id, task) = try pickTask(of: index, &random) else { return }
    let others = try tasks(in: users[index].clone).inOrder.prefix(3).map(\.key).filter { $0 != id.description }
    var choices: [(field: String, values: [String?])] = [
      ("dueDate", ["2030-02-01", "2030-03-01", nil]),
      ("deferDate", ["2030-01-10", "2030-01-20", nil]),
      ("rank", ["top", "bottom", nil]),
      ("description", []),
    ]
    if !milestones.isEmpty { choices.append(("milestoneId", milestones.map(Optional.some) + [nil])) }
    if !others.isEmpty {
      choices.append(("parentId", others.map(Optional.some) + [nil]))
      choices.append(("link \(random.pick(["duplicates", "supersedes"])) \(random.pick(others))", ["yes", nil]))
    }
    let (field, values) = focus.pick(choices)
    guard field != "description" else {
      let item = random.below(4)
      for _ in 0..<(changingBack ? 2 : 1) { try editChecklist(of: id, item: item, by: index) }
      return
    }
    let old = task.values[field]
    guard try write(random.pick(values.filter { $0 != old }), to: field, of: id, by: index) else { return }
    // A rank that has been replaced cannot be asked for again.
    if changingBack, field != "rank" || old == nil { _ = try write(old, to: field, of: id, by: index) }
    try verify(users[index].clone, holds: users[index].writes)
  }

  /// Ticks or unticks one of the first three items, or for 0 adds one.
  private mutating func editChecklist(of id: RecordID, item: Int, by index: Int) throws {
    time += 10
    let before = users[index].writes
    let old = try store(index).task(id)
    let edit = TaskEdit {
      if item == 0 { $0.addedItems = ["at \(time)"] } else { $0.ticks[item] = !old.checklist[item - 1].isDone }
    }
    try store(index).edit(id, edit)
    let lines = try [store(index).task(id), old].map { $0.description?.lines ?? [] }
    note(index, "\(id.short) \(lines[1]) -> \(lines[0])")
    oracle.record(lines: lines[0], over: lines[1], of: id.description, settles: false, on: &users[index].writes)
    count("writes of checklists")
    noteEdit(of: id, over: before, by: index)
    try verify(users[index].clone, holds: users[index].writes)
  }

  /// Counts a merge that is about to be made, if only one of its sides has been upgraded.
  mutating func countIfAcrossUpgrade(_ event: String, of commit: String, in clone: Clone, from source: Clone? = nil)
    throws
  {
    guard scenario.hasChecklists else { return }
    let config = try JSON(parsing: (source ?? clone).sh("git show \(commit):.transit/config.json").bytes)
    if try config["formatVersion"].integer != clone.format { count("\(event) across the upgrade") }
  }

  /// Returns false if there was nothing to write, or Transit refused as it should.
  private mutating func write(_ value: String?, to field: String, of id: RecordID, by index: Int) throws -> Bool {
    let clone = users[index].clone
    let cell = Oracle.Cell(task: id.description, field: field)
    let tasks = try self.tasks(in: clone)
    if field == "rank", let value, tasks.isRanked(cell.task, at: value) { return false }
    time += 10
    let store = try store(index)
    let edit = try Self.edit(setting: field, to: value)
    let error = failure { try store.edit(id, edit) }
    note(index, "\(id.short) \(field) = \(value ?? "empty")\(error == nil ? "" : ", refused")")

    let closesCycle = field == "parentId" && tasks.lineage(of: value).contains(cell.task)
    try require(error?.code == (closesCycle ? .invalidInput : nil), "the edit gave \(error?.hint ?? "no error")")
    if closesCycle {
      try require(try self.tasks(in: clone) == tasks, "a refused edit changed a task")
      count("refused cycles")
      return false
    }

    let before = users[index].writes
    if field == "rank", let value {
      let ranked = try self.tasks(in: clone)
      try require(ranked.isRanked(cell.task, at: value), "\(id.short) is not at the \(value)")
      record(ranked[cell.task]?.values[field], in: cell, by: index)
    } else if field.hasPrefix("link "), value == nil {
      for link in tasks.links(between: cell.task, and: field.pieces(separatedBy: " ")[2]) {
        record(nil, in: link, by: index)
      }
    } else {
      record(value, in: cell, by: index)
    }
    count("writes of \(field.pieces(separatedBy: " ")[0])")
    noteEdit(of: id, over: before, by: index)
    return true
  }

  private static func edit(setting field: String, to value: String?) throws -> TaskEdit {
    let words = field.pieces(separatedBy: " ")
    var edit = TaskEdit()
    switch words[0] {
    case "parentId": edit.parent = .some(try value.map { try TaskReference(parsing: $0) })
    case "milestoneId": edit.milestone = .some(value.flatMap { RecordID($0) }.map { .id($0) })
    case "dueDate": edit.dueDate = .some(value.flatMap { CalendarDay($0) })
    case "deferDate": edit.deferDate = .some(value.flatMap { CalendarDay($0) })
    case "rank": edit.rank = .some(value.map { $0 == "top" ? .top : .bottom })
    case "link" where value == nil: edit.unlink(try TaskReference(parsing: words[2]))
    default: edit.link(words[1] == "duplicates" ? .duplicates : .supersedes, try TaskReference(parsing: words[2]))
    }
    return edit
  }
}

extension [String: TaskFile] {
  /// A task and its ancestors, which a merge may have closed into a cycle.
  fileprivate func lineage(of task: String?) -> Set<String> {
    var lineage: Set<String> = []
    var next = task
    while let id = next, lineage.insert(id).inserted { next = self[id]?.values["parentId"] }
    return lineage
  }

  /// Whether a task is at the top or the bottom of the ranked ones.
  fileprivate func isRanked(_ task: String, at end: String) -> Bool {
    guard let rank = self[task]?.values["rank"] else { return false }
    let others = filter { $0.key != task }.compactMap { $0.value.values["rank"] }
    return others.allSatisfy { end == "top" ? rank < $0 : $0 < rank }
  }

  /// What unlinking two tasks removes: the links of every kind, from either end.
  fileprivate func links(between first: String, and second: String) -> [Oracle.Cell] {
    [(first, second), (second, first)].flatMap { source, target in
      let fields = self[source]?.values.keys.sorted() ?? []
      return fields.filter { $0.hasPrefix("link ") && $0.hasSuffix(target) }.map {
        Oracle.Cell(task: source, field: $0)
      }
    }
  }
}
