/// What each field may hold, worked out from who wrote what after seeing what. It shares no code with Transit's merge.
///
/// A branch is the set of writes that it has seen. A write is *open* there if no other write in the set came after
/// seeing it. A field must hold an open write's value, and must show every other open write's value as superseded.
struct Oracle {
  typealias Writes = Set<Int>

  /// One field of one task.
  struct Cell: Hashable {
    let task: String
    let field: String

    /// A label, a link or a tick is present or absent, so it has no loser to show.
    var showsLosers: Bool { !["label ", "link ", "tick "].contains { field.hasPrefix($0) } }
  }

  struct Write {
    let cell: Cell
    let value: String?
    /// By its author's clock.
    let time: Int
    let seen: Writes
  }

  private var writes: [Write] = []
  /// Writes of one value that met while neither had seen the other. Once one is overwritten, none need be shown.
  private var twins: [Int: Writes] = [:]
  /// Writes that plain git dropped without asking Transit, within the limits that the guarantees state.
  private var unshown: Writes = []
  /// Writes that a squash gave a new date.
  private var redated: Writes = []
  /// Writes that were squashed with nothing left to show which. Transit may take one for new, and then let it win.
  private var doubted: Writes = []
  /// Writes that were pushed to a branch other than main.
  private var proposed: Writes = []
  /// The writes of a status, by task, value and date.
  private var statusChanges: [[String?]: [Int]] = [:]

  mutating func record(_ value: String?, in cell: Cell, at time: Int, on branch: inout Writes) {
    writes.append(Write(cell: cell, value: value, time: time, seen: branch.filter { writes[$0].cell == cell }))
    branch.insert(writes.count - 1)
  }

  /// Notes the date that the last write gave a status. Clocks that are behind can give two writes the same one.
  mutating func dateStatus(_ date: String) {
    guard let write = writes.last else { return }
    let key = [write.cell.task, write.value, date]
    statusChanges[key, default: []].append(writes.count - 1)
    makeTwins(statusChanges[key, default: []])
  }

  /// For merges that nobody watches: the last write may meet any concurrent one of the same value.
  mutating func expectUnwatchedMerges() {
    guard let last = writes.last else { return }
    makeTwins(
      writes.indices.filter {
        writes[$0].cell == last.cell && writes[$0].value == last.value && !last.seen.contains($0)
      })
  }

  /// Notes that two branches have been merged, and returns the result.
  mutating func join(_ first: Writes, _ second: Writes) -> Writes {
    let all = first.union(second)
    for (_, members) in byCell(all) {
      for (_, equal) in Dictionary(grouping: open(among: members), by: { writes[$0].value }) { makeTwins(equal) }
    }
    return all
  }

  /// Excuses a side's writes to some fields from being shown.
  mutating func excuse(_ side: Writes, where isDropped: (Cell) -> Bool) {
    unshown.formUnion(side.filter { isDropped(writes[$0].cell) })
  }

  /// A merge without the driver sees only lines. It drops a field's writes where they end at a value that it had.
  mutating func excuseTextMerge(of first: Writes, and second: Writes) {
    excuseChangesBack(first.subtracting(second), from: first.intersection(second))
    excuseChangesBack(second.subtracting(first), from: first.intersection(second))
  }

  /// A rebase applies one commit at a time, and does not ask the driver if the new base has what that commit's parent
  /// had, or has a commit that looks the same. It also leaves out what merge commits settled.
  mutating func excuseRebase(of ours: Writes, onto theirs: Writes) {
    let upstream = byCell(theirs)
    for mine in ours.subtracting(theirs) {
      let passed = writes[mine].seen.map { writes[$0].value }
      for other in upstream[writes[mine].cell] ?? [] where !writes[mine].seen.contains(other) {
        if passed.contains(writes[other].value) { unshown.insert(other) }
        if writes[other].value == writes[mine].value { makeTwins([mine, other]) }
      }
    }
  }

  /// What a rebase keeps of a branch, given the times of the commits that git skips for looking like upstream's.
  ///
  /// Git skips every such commit, however many there are. So a field's last writes can go while an earlier one is
  /// applied, and that one is then open again.
  func rebased(_ ours: Writes, onto theirs: Writes, skipping times: Set<Int>) -> Writes {
    var kept = ours
    for members in byCell(ours.subtracting(theirs)).values {
      guard let lastApplied = members.last(where: { !times.contains(writes[$0].time) }) else { continue }
      kept.subtract(members.filter { writes[$0].seen.contains(lastApplied) })
    }
    return kept
  }

  private mutating func excuseChangesBack(_ side: Writes, from common: Writes) {
    let current = byCell(common).mapValues { open(among: $0).map { writes[$0].value } }
    unshown.formUnion(side.filter { current[writes[$0].cell]?.contains(writes[$0].value) == true })
  }

  /// A squash keeps only a branch's net change, under a new date.
  mutating func squash(_ branch: Writes, into target: Writes) {
    redated.formUnion(branch.subtracting(target))
    excuseChangesBack(branch.subtracting(target), from: target)
    excuseChangesBack(branch.subtracting(target), from: branch.intersection(target))
  }

  mutating func propose(_ published: Writes) { proposed.formUnion(published) }

  mutating func doubt(_ squashed: Writes) { doubted.formUnion(squashed) }

  /// What is wrong with a branch's tasks.
  func faults(in tasks: [String: TaskFile], on branch: Writes) -> [String] {
    let cells = byCell(branch)
    let expected = Set(cells.keys.map(\.task))
    guard expected == Set(tasks.keys) else { return ["the tasks are \(tasks.keys.sorted()), not \(expected.sorted())"] }
    let unwritten = tasks.flatMap { id, task in
      task.values.keys.filter { cells[Cell(task: id, field: $0)] == nil }.map {
        "nobody wrote \($0) of \(id.prefix(8))"
      }
    }
    guard unwritten.isEmpty else { return unwritten }
    return cells.flatMap { cell, members -> [String] in
      guard let task = tasks[cell.task] else { return [] }
      let place = "\(cell.field) of \(cell.task.prefix(8))"
      let value = task.values[cell.field]
      let losers = task.superseded[cell.field] ?? []
      let open = open(among: members)
      var faults: [String] = []
      let rivals = open.filter { writes[$0].value.map(losers.contains) == true }
        .flatMap { rivalsOfLookAlike(of: $0, among: members) }
      if !(open + rivals + members.filter(doubted.contains)).contains(where: { writes[$0].value == value }) {
        faults.append("\(place) is \(value ?? "empty"), which is not among \(open.map { writes[$0].value ?? "empty" })")
      }
      let seen = seen(by: members)
      for write in open where cell.showsLosers && !unshown.contains(write) {
        guard seen.isDisjoint(with: twins[write] ?? []) else { continue }
        guard let lost = writes[write].value, lost != value, !losers.contains(lost) else { continue }
        faults.append("\(place) is \(value ?? "empty"), and does not show the concurrent \(lost) as superseded")
      }
      for loser in losers where !writes.contains(where: { $0.cell == cell && $0.value == loser }) {
        faults.append("\(place) shows \(loser) as superseded, which nobody wrote")
      }
      return faults
    }
  }

  /// Where a merge of two branches did not let the later of two concurrent writes win.
  func laterWritesThatLost(
    merging first: (writes: Writes, tasks: [String: TaskFile]), _ second: (writes: Writes, tasks: [String: TaskFile]),
    into tasks: [String: TaskFile]
  ) -> [String] {
    byCell(first.writes.union(second.writes)).compactMap { cell, members in
      let open = open(among: members)
      // A status has a date of its own, and takes the assignee with it.
      guard cell.showsLosers, !["status", "assignee"].contains(cell.field), open.count == 2,
        open.allSatisfy({ twins[$0] == nil && !unshown.contains($0) }),
        redated.isDisjoint(with: members),
        let mine = open.first(where: { !second.writes.contains($0) }),
        let theirs = open.first(where: { !first.writes.contains($0) }),
        first.tasks[cell.task]?.values[cell.field] == writes[mine].value,
        second.tasks[cell.task]?.values[cell.field] == writes[theirs].value
      else { return nil }
      guard !looksSquashed(mine, theirs, ours: first.writes, theirs: second.writes) else { return nil }
      let later = writes[mine].time > writes[theirs].time ? writes[mine] : writes[theirs]
      guard tasks[cell.task]?.values[cell.field] != later.value else { return nil }
      return "\(cell.field) of \(cell.task.prefix(8)) is not the later value, \(later.value ?? "empty")"
    }
  }

  /// How many fields have concurrent writes of different values in a merge of two branches.
  func conflictCount(merging first: Writes, _ second: Writes) -> Int {
    byCell(first.union(second)).values.count { members in
      let open = open(among: members)
      let isNew = open.contains { !first.contains($0) } && open.contains { !second.contains($0) }
      return isNew && Set(open.map { writes[$0].value }).count > 1
    }
  }

  /// Whether one of two open writes replaced the other's value, where our write of that value had been proposed. Theirs
  /// can then pass for its squash, and the value is superseded whatever its date.
  private func looksSquashed(_ mine: Int, _ other: Int, ours: Writes, theirs: Writes) -> Bool {
    let ourEarlier = writes[mine].seen.subtracting(theirs).intersection(proposed)
    let theirEarlier = proposed.contains(mine) ? writes[other].seen.subtracting(ours) : []
    return ourEarlier.contains { writes[$0].value == writes[other].value }
      || theirEarlier.contains { writes[$0].value == writes[mine].value }
  }

  /// Someone's squash of the same value can pass for that of a proposed write, which then loses to what that squash
  /// lost to: a write that neither saw the squashed one nor was seen by it.
  private func rivalsOfLookAlike(of write: Int, among members: [Int]) -> [Int] {
    guard proposed.contains(write) else { return [] }
    func areConcurrent(_ first: Int, _ second: Int) -> Bool {
      first != second && !writes[first].seen.contains(second) && !writes[second].seen.contains(first)
    }
    let lookAlikes = members.filter {
      redated.contains($0) && writes[$0].value == writes[write].value && areConcurrent($0, write)
    }
    return members.filter { rival in lookAlikes.contains { areConcurrent($0, rival) } }
  }

  private func byCell(_ branch: Writes) -> [Cell: [Int]] { Dictionary(grouping: branch.sorted()) { writes[$0].cell } }

  private func seen(by members: [Int]) -> Writes { members.reduce(into: Writes()) { $0.formUnion(writes[$1].seen) } }

  private func open(among members: [Int]) -> [Int] {
    let seen = seen(by: members)
    return members.filter { !seen.contains($0) }
  }

  private mutating func makeTwins(_ equal: [Int]) {
    guard equal.count > 1 else { return }
    let group = equal.reduce(into: Writes(equal)) { $0.formUnion(twins[$1] ?? []) }
    for write in group { twins[write] = group }
  }
}
