/// What each field must hold, worked out from who wrote what after seeing what. It shares no code with Transit's merge,
/// and makes no exceptions.
///
/// A branch is the set of writes that have reached it.
package struct Oracle {
  package typealias Writes = Set<Int>

  /// One field of one task, one item of one of its sets, or one line of its text.
  package struct Cell: Hashable {
    package let task: String
    package let field: String

    package init(task: String, field: String) {
      self.task = task
      self.field = field
    }

    var isLine: Bool { field.hasPrefix("line ") }
    var isItem: Bool { isLine || field.hasPrefix("label ") || field.hasPrefix("link ") }
  }

  private struct Write {
    let cell: Cell
    /// Nil clears a field, or takes out an item or a line.
    let value: String?
    /// In milliseconds.
    let time: Int
    let seen: Writes
    /// An addition that this only tells of.
    var wordOf: Int?
  }

  private var writes: [Write] = []

  package init() {}

  /// - Parameters:
  ///   - value: What is written.
  ///   - cell: Where.
  ///   - seconds: The writer's clock. Nil is the creation of the task.
  ///   - branch: What has reached the writer.
  package mutating func record(_ value: String?, in cell: Cell, at seconds: Int?, on branch: inout Writes) {
    let members = branch.filter { writes[$0].cell == cell }
    let removable = additions(among: members).union(members.compactMap { writes[$0].wordOf })
    let seen = cell.isItem ? (value == nil ? removable : []) : members.union(seen(by: members))
    let earliest = (seen.map { writes[$0].time }.max() ?? Int.min) + 1
    writes.append(Write(cell: cell, value: value, time: max(seconds.map { $0 * 1000 } ?? .min, earliest), seen: seen))
    branch.insert(writes.count - 1)
  }

  /// Records a write to a text of several lines.
  ///
  /// - Parameters:
  ///   - new: Its lines.
  ///   - old: The lines that it replaces.
  ///   - task: Whose text it is.
  ///   - settles: Whether it also drops the superseded texts, as all but a tick or a new item do.
  ///   - branch: What has reached the writer.
  package mutating func record(
    lines new: [String], over old: [String], of task: String, settles: Bool, on branch: inout Writes
  ) {
    let known = branch.map { writes[$0].cell }.filter { $0.task == task && $0.isLine }.map {
      String($0.field.dropFirst(5))
    }
    // Equal lines cannot be told apart, so to take out one of them is to take out that line.
    let fewer = old.filter { line in new.count { $0 == line } < old.count { $0 == line } }
    for line in Set(settles ? known : []).subtracting(new).union(fewer).sorted() {
      record(nil, in: Cell(task: task, field: "line " + line), at: nil, on: &branch)
    }
    for line in Set(new).subtracting(old).sorted() {
      record("yes", in: Cell(task: task, field: "line " + line), at: nil, on: &branch)
    }
  }

  /// What a cherry-pick of one edit brings: its writes.
  ///
  /// An edit of a text is made on all of that text. So it also brings what took lines out before, and word of the
  /// lines that were there: those need not arrive with it, but a later write has seen them.
  package mutating func picked(_ edit: Writes, madeOn branch: Writes) -> Writes {
    let texts = Set(edit.map { writes[$0].cell }.filter(\.isLine).map(\.task))
    let earlier = branch.filter { writes[$0].cell.isLine && texts.contains(writes[$0].cell.task) }
    var brought = edit.union(earlier.filter { writes[$0].value == nil })
    for addition in additions(among: earlier).sorted() {
      writes.append(Write(cell: writes[addition].cell, value: nil, time: 0, seen: [], wordOf: addition))
      brought.insert(writes.count - 1)
    }
    return brought
  }

  /// A branch's writes to one task. A cherry-pick brings them all where the task is missing.
  package func writes(to task: String, on branch: Writes) -> Writes { branch.filter { writes[$0].cell.task == task } }

  /// What is wrong with a branch's tasks.
  ///
  /// - Parameters:
  ///   - tasks: What its files hold.
  ///   - branch: What has reached it.
  ///   - isPastBound: Whether a field may have had more writes than a stamp names. What was replaced or removed can then
  ///     show again, as a rival or an item, and nothing else may differ.
  package func faults(in tasks: [String: TaskFile], on branch: Writes, isPastBound: Bool = false) -> [String] {
    let cells = Dictionary(grouping: branch) { writes[$0].cell }
    let expected = Set(cells.keys.map(\.task))
    guard expected == Set(tasks.keys) else { return ["the tasks are \(tasks.keys.sorted()), not \(expected.sorted())"] }
    let unwritten = tasks.flatMap { id, task in
      (Array(task.values.keys) + task.superseded.keys).filter { cells[Cell(task: id, field: $0)] == nil }.map {
        "nobody wrote \($0) of \(id.prefix(8))"
      }
    }
    return unwritten
      + cells.compactMap { cell, members in
        tasks[cell.task].flatMap { fault(in: cell, of: $0, among: Writes(members), isPastBound: isPastBound) }
          .map { "\(cell.field) of \(cell.task.prefix(8)) \($0)" }
      }
  }

  /// How many fields have concurrent writes of different values in a merge of two branches.
  package func conflictCount(merging first: Writes, _ second: Writes) -> Int {
    Dictionary(grouping: first.union(second)) { writes[$0].cell }.count { cell, members in
      let open = unseen(among: Writes(members))
      let isNew = open.contains { !first.contains($0) } && open.contains { !second.contains($0) }
      return !cell.isItem && isNew && Set(open.map { writes[$0].value }).count > 1
    }
  }

  private func fault(in cell: Cell, of task: TaskFile, among members: Writes, isPastBound: Bool) -> String? {
    let value = task.values[cell.field]
    if cell.isItem {
      let isThere = !additions(among: members).isEmpty
      if cell.isLine { return isThere && !task.keptLines.contains(String(cell.field.dropFirst(5))) ? "is lost" : nil }
      return isThere == (value != nil) || (!isThere && isPastBound) ? nil : isThere ? "is lost" : "has come back"
    }
    // A tie goes to the greater value.
    let open = unseen(among: members).map { writes[$0] }.sorted {
      ($0.time, $0.value ?? "") > ($1.time, $1.value ?? "")
    }
    guard value == open[0].value else { return "is \(value ?? "empty"), not the latest, \(open[0].value ?? "empty")" }
    let lost = Set(open.map(\.value)).subtracting([value])
    let shown = task.superseded[cell.field] ?? []
    let allowed = isPastBound ? Set(members.union(seen(by: members)).map { writes[$0].value }) : lost
    guard !shown.isSuperset(of: lost) || !shown.isSubset(of: allowed) else { return nil }
    return "shows \(shown.map { $0 ?? "empty" }.sorted()) as superseded, not \(lost.map { $0 ?? "empty" }.sorted())"
  }

  private func seen(by members: Writes) -> Writes { members.reduce(into: Writes()) { $0.formUnion(writes[$1].seen) } }

  private func unseen(among members: Writes) -> Writes { members.subtracting(seen(by: members)) }

  /// The additions of an item that no removal has seen.
  private func additions(among members: Writes) -> Writes { unseen(among: members).filter { writes[$0].value != nil } }
}
