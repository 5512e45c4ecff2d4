import TransitCore

/// The rule that an import closes no cycle, within itself or with the stored tasks.
extension ChangeSet {
  /// The blockers and parents to leave out of some new versions of tasks, by task. None is one that the store has.
  func cycleCuts(in tasks: [TaskRecord]) throws -> [RecordID: [Dependencies.Edge]] {
    guard tasks.contains(where: { $0.parentID != nil || !$0.blockedBy.isEmpty }) else { return [:] }
    let stored = try files.summaries(.all).map {
      TaskRecord(id: $0.id, values: $0.values, creationDate: $0.creationDate)
    }
    let storedByID = Dictionary(stored.map { ($0.id, $0) }) { first, _ in first }
    func isNew(_ edge: Dependencies.Edge) -> Bool {
      storedByID[edge.task]?.values[edge.field].ids.contains(edge.target) != true
    }
    let arriving = Set(tasks.map(\.id))
    var all = tasks + stored.filter { !arriving.contains($0.id) }
    // A blocker goes before a parent, since a subtask that also waits for its parent is common.
    func isNewBlocker(_ edge: Dependencies.Edge) -> Bool { edge.field == .blockedBy && isNew(edge) }
    let found = Dependencies.cycles(among: all, cutting: isNewBlocker).map(\.cut)
    let blockers = Dictionary(grouping: found.filter(isNewBlocker), by: \.task)
    guard !found.allSatisfy(isNewBlocker) else { return blockers }
    for index in all.indices {
      for edge in blockers[all[index].id] ?? [] { all[index].remove(edge) }
    }
    return blockers.merging(
      Dictionary(grouping: Dependencies.cycles(among: all, cutting: isNew).map(\.cut).filter(isNew), by: \.task),
      uniquingKeysWith: +)
  }
}

extension ImportSummary {
  mutating func count(_ cut: Dependencies.Edge) {
    if cut.field == .parent { looseParents += 1 } else { looseLinks += 1 }
  }
}
