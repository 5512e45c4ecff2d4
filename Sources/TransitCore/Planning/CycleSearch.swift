/// A depth-first search that keeps its own stack, since a chain of tasks can be of any length.
struct CycleSearch {
  typealias Event = Dependencies.Event
  typealias Edge = Dependencies.Edge

  private struct Step {
    let event: Event
    /// The edge that led here.
    let edge: Edge?
    var untried: ArraySlice<Dependencies.Need>
  }

  private let needs: (Event) -> [Dependencies.Need]
  private var cleared: Set<Event> = []
  private var cuts: Set<Edge> = []

  init(needs: @escaping (Event) -> [Dependencies.Need]) { self.needs = needs }

  mutating func cycles(from root: Event, cutting isWeak: (Edge) -> Bool) -> [Dependencies.Cycle] {
    var cycles: [Dependencies.Cycle] = []
    while let (events, edges) = firstCycle(from: root), let last = edges.last {
      let cut = edges.last(where: isWeak) ?? last
      cuts.insert(cut)
      var tasks = Dependencies.tasks(along: events)
      if tasks.count > 1, tasks.last == tasks.first { tasks.removeLast() }
      cycles.append(Dependencies.Cycle(tasks: tasks, cut: cut))
    }
    return cycles
  }

  private mutating func firstCycle(from root: Event) -> (events: [Event], edges: [Edge])? {
    guard !cleared.contains(root) else { return nil }
    var path = [Step(event: root, edge: nil, untried: needs(root)[...])]
    var depths = [root: 0]
    while !path.isEmpty {
      guard let need = path[path.count - 1].untried.popFirst() else {
        cleared.insert(path.removeLast().event)
        continue
      }
      guard !cleared.contains(need.event), need.edge.map(cuts.contains) != true else { continue }
      if let depth = depths[need.event] {
        let edges = path[(depth + 1)...].map(\.edge) + [need.edge]
        return (path[depth...].map(\.event), edges.compactMap { $0 })
      }
      depths[need.event] = path.count
      path.append(Step(event: need.event, edge: need.edge, untried: needs(need.event)[...]))
    }
    return nil
  }
}
