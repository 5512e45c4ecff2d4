/// What stands before a colon in a query.
package enum QueryKey: Sendable, Hashable {
  case field(TaskField)
  /// `meta.KEY`.
  case metadata(String)
  case date(DateKey)
  /// `is`.
  case state
  /// `has`, and negated, `no`.
  case presence
  case view
  case category
  /// Any other word, which has to be one of the workflow's own fields.
  case ownField(String)
  /// `repo`.
  case repository
  /// What the code says: `verified`, `file` and `released`.
  case verified, file, released
  /// A bare word.
  case text

  /// The dates that every task has.
  package enum DateKey: String, CaseIterable, Sendable {
    case created, updated, completed

    package func date(of task: TaskSummary) -> Timestamp? {
      switch self {
      case .created: task.creationDate
      case .updated: task.lastStatusChangeDate
      case .completed: task.status.isTerminal ? task.endDate : nil
      }
    }
  }

  /// The keys as they are offered. A field also answers to its key in JSON.
  package static let names =
    TaskField.allCases.filter(\.takesQueryValues).map(\.queryName) + DateKey.allCases.map(\.rawValue) + [
      "is", "has", "no", "view", "repo", "category", "verified", "file", "released",
    ]

  /// What `has` and `no` take.
  package static let presenceNames =
    TaskField.allCases.filter { $0.entry.presence == .optional }.map(\.queryName) + ["checklist"]

  package init?(named name: String) {
    if let (start, key) = name.cut(at: "."), TaskField(queryName: start) == .metadata, !key.isEmpty {
      self = .metadata(key)
      return
    }
    let lowered = name.lowercased()
    let fixed: [String: QueryKey] = [
      "is": .state, "has": .presence, "no": .presence, "view": .view, "repo": .repository, "category": .category,
      "verified": .verified, "file": .file, "released": .released,
    ]
    guard
      let key = fixed[lowered] ?? DateKey(rawValue: lowered).map(QueryKey.date)
        ?? TaskField(queryName: name).map(QueryKey.field)
    else { return nil }
    self = key
  }

  /// Whether a word of a command line may be a negated term, and is not an option.
  package static func startsNegatedTerm(_ word: String) -> Bool {
    guard let rest = word.removingPrefix("-"), !rest.hasPrefix("-") else { return false }
    if ["@", "(", "\""].contains(rest.first) { return true }
    guard let name = rest.cut(at: ":")?.before else { return false }
    return QueryKey(named: name) != nil || (name.count > 2 && WorkflowField.isName(name))
  }
}

/// What `is:` takes.
package enum QueryState: String, CaseIterable, Sendable {
  case ready, blocked, waiting, overdue, active, ended

  /// GitHub's words work too.
  package init?(named name: String) {
    let lowered = name.lowercased()
    guard let state = QueryState(rawValue: lowered) ?? ["open": .active, "closed": .ended][lowered] else { return nil }
    self = state
  }
}

extension TaskField {
  package var queryName: String { entry.flag?.name ?? key }

  package init?(queryName name: String) {
    let lowered = name.lowercased()
    guard
      let field = Self.allCases.first(where: {
        $0.queryName == lowered || $0.key.lowercased() == lowered.replacing("-", with: "")
      })
    else {
      return nil
    }
    self = field
  }

  /// Pairs are asked for by `meta.KEY`, and a rank has no value that a person could know.
  var takesQueryValues: Bool {
    switch kind {
    case .pairs, .rank: false
    case .line where self == .verification, .lines where self == .attachments: false
    case .line, .prose, .word, .number, .lines, .day, .project, .milestone, .sprint, .task, .tasks, .links: true
    }
  }
}
