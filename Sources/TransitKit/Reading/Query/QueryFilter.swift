import TransitCore

/// A query, made ready to test the tasks of one view.
struct QueryFilter {
  private indirect enum Step {
    case all([Step])
    case any([Step])
    /// `asksForEnded` is whether a task that passes it is wanted even though it has ended.
    case test(TermTests.Test, isNegated: Bool, asksForEnded: Bool)
  }

  /// How a task stands to a part of the query.
  private enum Verdict { case fails, passes, isAskedFor }

  private let root: Step
  /// Whether some ended task can match without ``TaskQuery/includesAll``.
  let asksForEnded: Bool
  let namedProjects: Set<RecordID>

  init(_ expression: QueryExpression, in view: StoreView) throws {
    let node = try expression.root.expanding(view.savedViews)
    let tests = TermTests(in: view)
    root = try Self.step(for: node, using: tests)
    asksForEnded = node.terms.contains(where: \.asksForEnded)
    let projectTerms = node.terms.filter { $0.key == .field(.project) && !$0.isNegated }
    namedProjects = Set(try projectTerms.map { try view.projects.find(.named($0.value)).id })
  }

  /// - Parameter mustBeAskedFor: Whether it takes a term about ended tasks to let this one through.
  func accepts(_ task: TaskSummary, mustBeAskedFor: Bool) throws -> Bool {
    let verdict = try Self.verdict(of: root, on: task, wanted: mustBeAskedFor ? .isAskedFor : .passes)
    return mustBeAskedFor ? verdict == .isAskedFor : verdict != .fails
  }

  private static func verdict(of step: Step, on task: TaskSummary, wanted: Verdict) throws -> Verdict {
    switch step {
    case .test(let test, let isNegated, let asksForEnded):
      guard try test(task) != isNegated else { return .fails }
      return asksForEnded ? .isAskedFor : .passes
    case .all(let parts):
      var best = Verdict.passes
      for part in parts {
        let verdict = try verdict(of: part, on: task, wanted: wanted)
        if verdict == .fails { return .fails }
        if verdict == .isAskedFor { best = verdict }
      }
      return best
    case .any(let parts):
      var best = Verdict.fails
      for part in parts {
        let verdict = try verdict(of: part, on: task, wanted: wanted)
        if verdict == .isAskedFor || verdict == wanted { return verdict }
        if verdict == .passes { best = verdict }
      }
      return best
    }
  }

  /// The parts that must read a task's file go last, so that the others spare most of that.
  private static func step(for node: QueryNode, using tests: TermTests) throws -> Step {
    func steps(_ parts: [QueryNode]) throws -> [Step] {
      let readsFiles = { (part: QueryNode) in part.terms.contains(where: \.readsFile) }
      return try (parts.filter { !readsFiles($0) } + parts.filter(readsFiles)).map { try step(for: $0, using: tests) }
    }
    switch node {
    case .all(let parts): return .all(try steps(parts))
    case .any(let parts): return .any(try steps(parts))
    case .term(let term):
      do {
        return .test(try tests.test(for: term), isNegated: term.isNegated, asksForEnded: term.asksForEnded)
      } catch let error as TransitError {
        throw term.place.blaming(error)
      }
    }
  }
}

extension QueryTerm {
  /// `-status:idea` only narrows the active tasks, while `-is:active` can mean nothing but the ended ones.
  fileprivate var asksForEnded: Bool {
    if key == .date(.completed) || key == .released { return !isNegated }
    return exactStatuses?.allSatisfy(\.isTerminal) ?? false
  }

  fileprivate var readsFile: Bool {
    if case .field(let field) = key { return !field.entry.isListed }
    if [.repository, .verified, .released].contains(key) { return true }
    guard key == .presence, let presence = QueryPresence(named: value, in: .current) else { return false }
    if case .field(let field) = presence { return !field.entry.isListed }
    return presence != .checklist
  }
}
