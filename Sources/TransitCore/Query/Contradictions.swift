/// Filters that no task can pass together, whatever the store holds.
extension TaskQuery {
  /// Says why nothing can match; nil if something can.
  package var contradiction: String? {
    var demands: [Demand] = []
    if !statuses.isEmpty {
      demands.append(Demand("the status \(statuses.map(\.rawValue).joined(separator: " or "))", Set(statuses)))
    }
    if keepsToUnclaimed { demands.append(Demand("ready", Demand.active)) }
    if isBlocked == true { demands.append(Demand("blocked", Demand.active)) }
    if isOverdue == true { demands.append(Demand("overdue", Demand.active)) }
    let parts = expression?.root.conjuncts ?? []
    demands += parts.map { Demand($0.wording, $0.possibleStatuses) }
    for (index, first) in demands.enumerated() {
      guard let second = demands[(index + 1)...].first(where: { $0.statuses.isDisjoint(with: first.statuses) }) else {
        continue
      }
      return Self.sentence(first.wording, second.wording)
    }
    let terms = parts.compactMap { if case .term(let term) = $0 { term } else { nil } }
    for (index, first) in terms.enumerated() {
      guard let second = terms[(index + 1)...].first(where: first.excludes) else { continue }
      return Self.sentence(QueryNode.term(first).wording, QueryNode.term(second).wording)
    }
    return nil
  }

  private static func sentence(_ first: String, _ second: String) -> String {
    "These filters contradict each other: \(first), and \(second). Leave one out, or ask for either with OR."
  }

  private struct Demand {
    static var active: Set<TaskStatus> { Set(Workflow.current.statuses.filter { !$0.isTerminal }) }

    let wording: String
    let statuses: Set<TaskStatus>

    init(_ wording: String, _ statuses: Set<TaskStatus>) {
      self.wording = wording
      self.statuses = statuses
    }
  }
}

extension QueryNode {
  fileprivate var conjuncts: [QueryNode] {
    if case .all(let parts) = self { parts.flatMap(\.conjuncts) } else { [self] }
  }

  fileprivate var wording: String {
    let written = terms.map { ($0.isNegated && $0.key != .presence ? "-" : "") + $0.place.text }
    return written.sortedSet.joined(separator: " ").excerpt
  }

  fileprivate var possibleStatuses: Set<TaskStatus> {
    let every = Set(Workflow.current.statuses)
    switch self {
    case .all(let parts): return parts.reduce(every) { $0.intersection($1.possibleStatuses) }
    case .any(let parts): return parts.reduce([]) { $0.union($1.possibleStatuses) }
    case .term(let term):
      if let exact = term.exactStatuses { return exact }
      guard !term.isNegated, let state = term.state else { return every }
      // A task in progress is ready again once its claim has lapsed.
      return every.filter { state == .ready ? [.ready, .working].contains($0.category) : !$0.isTerminal }
    }
  }
}

extension QueryTerm {
  /// The statuses that it accepts, if it asks about nothing else.
  package var exactStatuses: Set<TaskStatus>? {
    let accepts: (TaskStatus) -> Bool
    if key == .field(.status) {
      accepts = { $0.rawValue.looseKey == value.looseKey }
    } else if key == .category {
      accepts = { $0.category == StatusCategory(loosely: value) }
    } else if state == .active || state == .ended {
      accepts = { $0.isTerminal == (state == .ended) }
    } else {
      return nil
    }
    return Set(Workflow.current.statuses.filter { accepts($0) != isNegated })
  }

  fileprivate func excludes(_ other: QueryTerm) -> Bool {
    guard key == other.key else { return false }
    let isSameValue = value.looseKey == other.value.looseKey
    guard isNegated == other.isNegated else {
      return value.lowercased() == other.value.lowercased() && !isCaseSensitive
    }
    guard !isNegated, !isSameValue else { return false }
    if case .field(let field) = key { return field.words != nil }
    return Set([state, other.state]) == [.ready, .blocked]
  }

  private var isCaseSensitive: Bool { if case .metadata = key { true } else { false } }
}
