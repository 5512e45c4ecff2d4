/// A query in the language that lists, boards and agents share: `assignee:me label:ui,api -status:idea due:<7d login`.
///
/// Terms side by side must all hold. A comma means either, a leading `-` negates, and `OR` and brackets group. Bare
/// words search the text. Names of projects, milestones and views are looked up when it is run.
public struct QueryExpression: Sendable, Hashable, CustomStringConvertible {
  /// The most characters that a query can have.
  public static let maximumLength = 2000
  /// How deep brackets, negations and views within views can nest.
  public static let maximumDepth = 32

  /// The query as it was written.
  public let description: String
  package let root: QueryNode

  /// Reads a query. The error says at which column it is broken, and how to mend it.
  public init(parsing text: String) throws(TransitError) {
    guard text.unicodeScalars.count <= Self.maximumLength else {
      throw .invalid(
        "The query is longer than the limit of \(Self.maximumLength) characters. Save parts of it as views.")
    }
    var parser = QueryParser(try QueryToken.all(in: text))
    description = text
    root = try parser.query()
  }

  /// Whether it has no term, and so matches every task.
  public var isEmpty: Bool { root == .all([]) }
}

extension TaskQuery {
  /// The active tasks that match a query in the language of ``QueryExpression``, and the ended ones that it asks for.
  public init(parsing text: String) throws(TransitError) {
    self.init()
    let parsed = try QueryExpression(parsing: text)
    expression = parsed.isEmpty ? nil : parsed
  }
}

/// A part of a query. Negation has been pushed down to the terms.
package indirect enum QueryNode: Sendable, Hashable {
  case all([QueryNode])
  case any([QueryNode])
  case term(QueryTerm)

  package var negated: QueryNode {
    switch self {
    case .all(let parts): return .any(parts.map(\.negated))
    case .any(let parts): return .all(parts.map(\.negated))
    case .term(var term):
      term.isNegated.toggle()
      return .term(term)
    }
  }

  package var terms: [QueryTerm] {
    switch self {
    case .all(let parts), .any(let parts): parts.flatMap(\.terms)
    case .term(let term): [term]
    }
  }
}

/// One key with one value.
package struct QueryTerm: Sendable, Hashable {
  package let key: QueryKey
  package let value: String
  /// Quotes make a value plain text: `"me"` is a name, and `"a b"` a phrase.
  package let isQuoted: Bool
  package let place: QueryPlace
  package var isNegated = false

  /// Stands for the task of the current branch.
  package static let currentTask = "."

  package var state: QueryState? { key == .state ? QueryState(named: value) : nil }
}

/// Where in a query something stands.
package struct QueryPlace: Sendable, Hashable {
  /// From 1.
  let column: Int
  let text: String

  package func failure(_ cause: String) -> TransitError { blaming(.invalid(Message(cause))) }

  package func blaming(_ error: TransitError) -> TransitError {
    TransitError(error.code, advising: "At column \(column) of the query, \(text.quoted): \(error.message)")
  }
}
