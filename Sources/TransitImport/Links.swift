import TransitCore

/// Turns the source's ids of blockers into task ids.
enum Links {
  /// Returns how many links could not be made.
  static func resolve(_ items: [SourceItem], in tasks: inout [ImportedTask]) -> Int {
    var positions: [String: Int] = [:]
    for (position, item) in items.enumerated().reversed() {
      // Backlog.md's older files say task-12 for BACK-12, and a spreadsheet names a task by its title.
      for name in [item.title, item.id?.cut(at: "-").map { "task-" + $0.after }, item.id].compactMap({ $0 }) {
        positions[name.lowercased()] = position
      }
    }
    var edges = items.map { item in item.blockers.map { (name: $0, target: positions[$0.trimmed.lowercased()]) } }
    breakCycles(&edges)
    for (position, links) in edges.enumerated() where !links.isEmpty {
      let outside =
        items[position].ownID == nil ? [] : links.filter { $0.target == nil }.compactMap { RecordID($0.name) }
      let inside = links.compactMap(\.target).map { tasks[$0].record.id }
      tasks[position].record.values[.blockedBy] = FieldValue(inside + outside)
      let loose = items[position].ownID == nil ? links.filter { $0.target == nil }.map(\.name) : []
      if !loose.isEmpty { tasks[position].record.metadata["import.blockedBy"] = loose.joined(separator: ", ") }
    }
    return edges.joined().count { $0.target == nil }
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
