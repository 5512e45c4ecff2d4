/// Builds a query's tree. `OR` binds less tightly than terms side by side, and negation most tightly.
struct QueryParser {
  private var tokens: ArraySlice<QueryToken>
  private var previous: QueryToken?
  private var depth = 0

  init(_ tokens: [QueryToken]) { self.tokens = tokens[...] }

  mutating func query() throws(TransitError) -> QueryNode {
    guard !tokens.isEmpty else { return .all([]) }
    let root = try alternatives()
    if let extra = tokens.first {
      throw extra.place.failure("This bracket closes nothing. Remove it, or put it in quotes.")
    }
    return root
  }

  private mutating func take(_ kind: QueryToken.Kind) -> Bool {
    guard tokens.first?.kind == kind else { return false }
    previous = tokens.removeFirst()
    return true
  }

  private mutating func alternatives() throws(TransitError) -> QueryNode {
    var parts = [try conjunction()]
    while take(.or) { parts.append(try conjunction()) }
    return parts.count == 1 ? parts[0] : .any(parts)
  }

  private mutating func conjunction() throws(TransitError) -> QueryNode {
    var parts = [try operand()]
    while let next = tokens.first, next.kind != .or, next.kind != .close {
      _ = take(.and)
      parts.append(try operand())
    }
    return parts.count == 1 ? parts[0] : .all(parts)
  }

  private mutating func operand() throws(TransitError) -> QueryNode {
    guard let token = tokens.popFirst() else {
      throw (previous?.place ?? QueryPlace(column: 1, text: "")).failure(
        "Nothing follows it. Add a term, or remove it.")
    }
    previous = token
    guard depth < QueryExpression.maximumDepth || (token.kind != .open && token.kind != .not) else {
      throw token.place.failure(
        "It nests deeper than the limit of \(QueryExpression.maximumDepth). Leave out some brackets.")
    }
    depth += 1
    defer { depth -= 1 }
    switch token.kind {
    case .term(let key, let values): return try Self.node(key: key, values: values, at: token.place)
    case .not: return try operand().negated
    case .open:
      let inner = try alternatives()
      guard take(.close) else { throw token.place.failure("This bracket is never closed. Add ) after its last term.") }
      return inner
    case .and, .or, .close:
      throw token.place.failure("A term is missing before it. Add one, or put it in quotes to search for it.")
    }
  }

  private static func node(key name: String?, values: [QueryToken.Value], at place: QueryPlace) throws(TransitError)
    -> QueryNode
  {
    let key = try name.map { name throws(TransitError) in try Self.key(named: name, at: place) } ?? .text
    let terms = try values.map { value throws(TransitError) -> QueryNode in
      var term = QueryTerm(key: key, value: value.text, isQuoted: value.isQuoted, place: place)
      term.isNegated = name?.lowercased() == "no"
      do throws(TransitError) { try verify(term, named: name ?? "") } catch { throw place.blaming(error) }
      return .term(term)
    }
    return terms.count == 1 ? terms[0] : .any(terms)
  }

  private static func key(named name: String, at place: QueryPlace) throws(TransitError) -> QueryKey {
    switch QueryKey(named: name) {
    case .field(.metadata): throw place.failure("Metadata is asked for by its key: meta.KEY:VALUE.")
    case .field(let field) where !field.takesQueryValues:
      throw place.failure("It has no value to ask for. Use has:\(name) or no:\(name).")
    case let key?: return key
    case nil where WorkflowField.isName(name): return .ownField(name)
    case nil: throw place.blaming(QueryTerm.refusal(ofKey: name, among: QueryKey.names))
    }
  }

  /// Checks all that can be checked without a store.
  private static func verify(_ term: QueryTerm, named name: String) throws(TransitError) {
    guard !term.value.trimmed.isEmpty else {
      guard term.key != .text else { throw .invalid("There is nothing between the quotes. Remove them.") }
      let advice = QueryKey.presenceNames.contains(name.lowercased()) ? " For tasks without one, use no:\(name)." : ""
      throw .invalid("A value is missing. Put it directly after the colon or comma.\(advice)")
    }
    switch term.key {
    case .state: if term.state == nil { throw term.refusal(named: name, among: QueryState.allCases.map(\.rawValue)) }
    case .verified:
      let names = Verification.State.allCases.map(\.rawValue)
      if !names.contains(term.value.lowercased()) { throw term.refusal(named: name, among: names) }
    case .category: _ = try StatusCategory(parsing: term.value)
    case .field(.priority): _ = try Priority(parsing: term.value)
    case .field(let field) where field.kind.target == .task && term.value != QueryTerm.currentTask:
      _ = try TaskReference(parsing: term.value)
    case .field, .metadata, .ownField, .presence, .date, .view, .repository, .file, .released, .text: break
    }
  }
}

extension QueryTerm {
  /// Checks all that a workflow decides.
  package func verify(in workflow: Workflow) throws(TransitError) {
    let own = workflow.fields.map(\.name)
    do throws(TransitError) {
      switch key {
      case .field(let field): _ = try workflow.words(of: field)?.word(parsing: value)
      case .ownField(let name) where workflow.field(named: name) == nil:
        throw Self.refusal(ofKey: name, among: QueryKey.names + own)
      case .presence where QueryPresence(named: value, in: workflow) == nil:
        throw refusal(
          named: place.text.cut(at: ":")?.before ?? "has", among: QueryKey.presenceNames + own + ["meta.KEY"])
      default: break
      }
    } catch { throw place.blaming(error) }
  }

  fileprivate static func refusal(ofKey name: String, among names: [String]) -> TransitError {
    let suggestion = Suggestion.sentence(for: name, among: names)
    let keys = " The keys are: \(names.joined(separator: ", ")) and meta.KEY."
    return .invalid(
      "There is no key \(name.quoted).\(suggestion.nonEmpty ?? keys) To search for such text, put it in quotes.")
  }

  fileprivate func refusal(named name: String, among words: [String]) -> TransitError {
    let suggestion = Suggestion.sentence(for: value, among: words)
    return .invalid(
      "\(name): does not take \(value.quoted).\(suggestion) Expected one of: \(words.joined(separator: ", ")).")
  }
}

/// What `has:` and `no:` ask about.
package enum QueryPresence: Hashable {
  case field(TaskField)
  case metadata(String)
  case checklist

  package init?(named name: String, in workflow: Workflow) {
    switch QueryKey(named: name) {
    case .field(let field): self = .field(field)
    case .metadata(let key): self = .metadata(key)
    case nil where name.lowercased() == "checklist": self = .checklist
    case nil:
      guard let field = workflow.field(named: name) else { return nil }
      self = .metadata(field.name)
    default: return nil
    }
  }
}
