import TransitCore

/// Turns the source's ids of blockers into task ids.
enum Links {
  /// Returns how many links could not be made.
  ///
  /// - Parameters:
  ///   - items: The source's records.
  ///   - tasks: The task of each.
  ///   - earlier: What earlier imports brought from the source, for the blockers that this export leaves out.
  ///   - existing: The ids of the stored tasks.
  static func resolve(
    _ items: [SourceItem], in tasks: inout [ImportedTask], earlier: [TaskRecord], existing: Set<RecordID>
  ) -> Int {
    let positions = positions(of: items)
    let named = items.map { item in item.blockers.map { (name: $0, target: positions[$0.trimmed.lowercased()]) } }
    var edges = named
    // Transit's own CSV may repeat a cycle that the store has, so its cycles are judged against the store.
    if items.allSatisfy({ $0.ownID == nil }) { breakCycles(&edges) }
    let stored = SourceNames(earlier)
    var looseCount = 0
    for (position, links) in edges.enumerated() where !links.isEmpty {
      var task = tasks[position]
      var loose: [String] = []
      for (index, (name, target)) in links.enumerated() {
        let isCut = target == nil && named[position][index].target != nil
        if let target {
          task.blockerNames[tasks[target].record.id] = name
        } else if items[position].ownID != nil, let id = RecordID(name) {
          task.blockerNames[id] = name
          if !existing.contains(id) { looseCount += 1 }
        } else if !isCut, let fitting = stored.tasks(named: name, by: task.record), fitting.count == 1 {
          task.blockerNames[fitting[0].id] = name
        } else {
          loose.append(name)
        }
      }
      task.record.values[.blockedBy] = FieldValue(task.blockerNames.keys)
      if !loose.isEmpty { task.record.metadata["import.blockedBy"] = loose.joined(separator: ", ") }
      looseCount += loose.count
      tasks[position] = task
    }
    return looseCount
  }

  /// The first item with each name, in lower case. An id goes before another item's title.
  static func positions(of items: [SourceItem]) -> [String: Int] {
    // A spreadsheet names a task by its title.
    let namings: [(SourceItem) -> String?] = [\.title, \.id]
    var positions: [String: Int] = [:]
    for naming in namings {
      for (position, item) in items.enumerated().reversed() {
        if let name = naming(item) { positions[name.lowercased()] = position }
      }
    }
    return positions
  }

  /// Cuts each link that leads back into the path that reached it.
  private static func breakCycles(_ edges: inout [[(name: String, target: Int?)]]) {
    var isVisited = edges.map { _ in false }
    var isOnPath = edges.map { _ in false }
    for start in edges.indices where !isVisited[start] {
      var path = [(node: start, next: 0)]
      while let (node, next) = path.popLast() {
        isVisited[node] = true
        isOnPath[node] = next < edges[node].count
        guard isOnPath[node] else { continue }
        path.append((node, next + 1))
        guard let target = edges[node][next].target else { continue }
        if isOnPath[target] { edges[node][next].target = nil } else if !isVisited[target] { path.append((target, 0)) }
      }
    }
  }
}
