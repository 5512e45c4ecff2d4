/// Completes the last word of a query.
package struct QueryCompletion: Sendable, Equatable {
  private var values: [TaskField: [String]] = [:]
  private let workflow = Workflow.current
  private var views: [String] = []
  private var repositories: [String] = []

  package init() {}

  /// Offers the labels and names that some tasks use.
  package init(tasks: [TaskSummary], projects: ProjectDirectory, views: [SavedView]) {
    self.views = views.map(\.name)
    repositories = projects.current.compactMap(\.repositoryName).sortedSet
    values[.labels] = tasks.lazy.flatMap(\.labels).sortedSet
    values[.assignee] = tasks.lazy.compactMap(\.assignee).sortedSet
    values[.sprint] = [Sprint.current] + projects.sprints.filter { !$0.isClosed }.map(\.name)
    values[.project] = projects.current.map(\.name)
    values[.milestone] = projects.milestones.filter { !$0.hasEnded }.map(\.name).sortedSet
  }

  /// The names that are in use for a field.
  package subscript(field: TaskField) -> [String] { values[field] ?? [] }

  /// What the last word of a query can become, with all that comes before it.
  package func candidates(for query: String) -> (stem: String, endings: [String]) {
    let word = Self.lastWord(of: query)
    let term = word.removingPrefix("-") ?? word
    let options: [String]
    var typed = term
    if let (name, rest) = term.removingPrefix("@").map({ ("assignee", $0) }) ?? term.cut(at: ":") {
      typed = rest.pieces(separatedBy: ",").last ?? ""
      options = values(of: QueryKey(named: name) ?? .ownField(name))
    } else {
      options = (QueryKey.names + workflow.fields.map(\.name)).map { $0 + ":" } + ["meta."]
    }
    let start = (typed.removingPrefix("\"") ?? typed).lowercased()
    let endings = options.filter { ($0.removingPrefix("\"") ?? $0).lowercased().hasPrefix(start) && $0 != typed }
    return (query.removingSuffix(typed) ?? query, endings)
  }

  private func values(of key: QueryKey) -> [String] {
    switch key {
    case .state: return QueryState.allCases.map(\.rawValue)
    case .presence: return QueryKey.presenceNames + workflow.fields.map(\.name)
    case .category: return StatusCategory.words
    case .ownField(let name): return workflow.field(named: name)?.choices.map(\.queryValue) ?? []
    case .view: return views.map(\.queryValue)
    case .repository: return repositories.map(\.queryValue)
    case .date: return ["today", ">=yesterday", ">7d", ">4w"]
    case .field(let field):
      if case .day = field.kind { return ["today", "<today", "<7d", "<4w"] }
      return workflow.words(of: field)?.names ?? (field == .assignee ? ["me"] : []) + self[field].map(\.queryValue)
    case .verified: return Verification.State.allCases.map(\.rawValue)
    case .metadata, .file, .released, .text: return []
    }
  }

  private static func lastWord(of query: String) -> String {
    var word = ""
    var isInQuotes = false
    for character in query {
      if character == "\"" { isInQuotes.toggle() }
      let separates = !isInQuotes && (character.isWhitespace || character == "(" || character == ")")
      word = separates ? "" : word + String(character)
    }
    return word
  }
}
