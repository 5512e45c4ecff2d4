/// A query that is kept with the store under a name. `view:NAME` stands for it in another query.
public struct SavedView: Sendable, Hashable, Identifiable {
  /// Its name, in which case does not count.
  public let name: String
  /// The query, in the language of ``QueryExpression``.
  public let query: String
  /// The queries that were saved under its name without seeing this one, and lost to it. Nil is a removal. They are
  /// kept until the view is next saved.
  public let superseded: [String?]

  /// The name in lower case.
  public var id: String { name.lowercased() }
}

/// One saving or removal of a view. Each is a file that never changes, so no two of them can conflict.
package struct ViewEntry: Sendable, Hashable {
  package let id: RecordID
  package let name: String
  /// Nil removes the view.
  package let query: String?
  package let date: Timestamp
  /// The entries that it has seen and that no other had. Nil in format 2, where it is all that are earlier.
  package let replaced: [RecordID]?
  package var names = QueryNames()
  /// For an entry with no name, which notes a label's renaming: the old label, and then what stands for it now.
  package var renaming: [String] = []
  /// The entries of those renamings that its writer had, and that therefore do not apply to its query.
  package var knownRenamings: [RecordID] = []

  package init(id: RecordID, name: String, query: String?, date: Timestamp, replacing replaced: [RecordID]?) {
    self.replaced = replaced
    self.id = id
    self.name = name
    self.query = query
    self.date = date
  }

  package init(file bytes: [UInt8], at path: String) throws(FileProblem) {
    let json = (try? JSON(parsing: TextEncoding.utf8(bytes))) ?? .null
    guard let id = json["id"].string.flatMap({ RecordID($0) }), let name = json["name"].string,
      let date = json["creationDate"].string.flatMap({ Timestamp($0) }),
      json["query"] == .null || json["query"].string != nil
    else { throw FileProblem(path: path, "not a view, which is an object with name, query, creationDate and id") }
    let replaced = json["replaces"].array?.compactMap { $0.string.flatMap { RecordID($0) } }
    self.init(id: id, name: name, query: json["query"].string, date: date, replacing: replaced)
    names = QueryNames(json["names"])
    renaming = json["renamesLabel"].array?.compactMap(\.string) ?? []
    knownRenamings = json["knows"].array?.compactMap { $0.string.flatMap { RecordID($0) } } ?? []
  }

  /// The query, with each project, milestone and label under the name that it has now.
  ///
  /// - Parameters:
  ///   - directory: The projects and milestones.
  ///   - renamings: Those of labels, earliest first.
  package func query(in directory: ProjectDirectory, after renamings: [ViewEntry]) -> String? {
    guard let query else { return nil }
    return renamings.filter { !knownRenamings.contains($0.id) }.reduce(names.current(in: query, of: directory)) {
      query, entry in
      query.replacingQueryValues { field, value in
        field == .labels && value.trimmed.lowercased() == entry.renaming[0].lowercased()
          ? Array(entry.renaming.dropFirst()) : nil
      }
    }
  }

  package var path: String { "\(StorePath.views)/\(StorePath.slug(name, fallback: "view"))-\(id).json" }

  package var file: [UInt8] {
    var object: JSONObject = ["name": .string(name), "query": JSON(query), "creationDate": JSON(date), "id": JSON(id)]
    object["replaces"] = replaced.map { .array($0.map { JSON($0) }) }
    object["names"] = names.json
    if !renaming.isEmpty { object["renamesLabel"] = JSON(renaming) }
    if !knownRenamings.isEmpty { object["knows"] = .array(knownRenamings.map { JSON($0) }) }
    return JSON.object(object).line(.rows(depth: 0))
  }
}

extension [ViewEntry] {
  /// The views by name. For each name, the latest entry counts.
  package func views(in directory: ProjectDirectory) -> [SavedView] {
    let renamings = renamings
    return Dictionary(grouping: self) { $0.name.lowercased() }.values.compactMap { entries in
      let unseen = entries.unseen
      guard let latest = unseen.first, let query = latest.query(in: directory, after: renamings) else { return nil }
      return SavedView(
        name: latest.name, query: query,
        superseded: Set(unseen.map { $0.query(in: directory, after: renamings) }).subtracting([query]).inOrder)
    }
    .sorted { $0.id < $1.id }
  }

  /// The renamings of labels that have not been undone, earliest first.
  package var renamings: [ViewEntry] { named("").unseen.filter { $0.renaming.count > 1 }.reversed() }

  /// The entries for one name, latest first.
  package func named(_ name: String) -> [ViewEntry] { filter { $0.name.lowercased() == name.lowercased() }.latestFirst }

  /// Of the entries for one name, those that no other has seen, latest first.
  package var unseen: [ViewEntry] {
    let seen = Set(flatMap { $0.replaced ?? [] } + latestFirst.filter { $0.replaced == nil }.dropFirst().map(\.id))
    return latestFirst.filter { !seen.contains($0.id) }
  }

  private var latestFirst: [ViewEntry] { sorted { ($0.date, $0.id) > ($1.date, $1.id) } }
}

extension [SavedView] {
  package func find(_ name: String) throws(TransitError) -> SavedView {
    if let view = first(where: { $0.id == name.trimmed.lowercased() }) { return view }
    let suggestion = Suggestion.sentence(for: name, among: map(\.name))
    let choices =
      isEmpty ? "No view has been saved." : "The views are: \(prefix(12).map(\.name.quoted).joined(separator: ", "))."
    throw .invalid("There is no view \(name.quoted).\(suggestion) \(choices)")
  }
}

extension QueryNode {
  /// The same with each view replaced by its query.
  package func expanding(_ views: () throws -> [SavedView]) throws -> QueryNode {
    guard terms.contains(where: { $0.key == .view }) else { return self }
    var budget = QueryExpression.maximumLength
    return try expanding(views(), within: [], budget: &budget)
  }

  /// Views that each name another twice would double at every level, so the terms are counted.
  private func expanding(_ views: [SavedView], within outer: [String], budget: inout Int) throws -> QueryNode {
    switch self {
    case .all(let parts): return .all(try parts.map { try $0.expanding(views, within: outer, budget: &budget) })
    case .any(let parts): return .any(try parts.map { try $0.expanding(views, within: outer, budget: &budget) })
    case .term(let term):
      budget -= 1
      guard budget >= 0 else {
        throw TransitError.invalid(
          "With its views, the query has over \(QueryExpression.maximumLength) terms. Make them simpler.")
      }
      guard term.key == .view else { return self }
      do {
        let view = try views.find(term.value)
        guard !outer.contains(view.id) else {
          throw TransitError.invalid("The view refers to itself. Save it again without that.")
        }
        guard outer.count < QueryExpression.maximumDepth else {
          throw TransitError.invalid(
            "Views nest deeper than the limit of \(QueryExpression.maximumDepth). Make them simpler.")
        }
        let inner = try QueryExpression(parsing: view.query).root.expanding(
          views, within: outer + [view.id], budget: &budget)
        return term.isNegated ? inner.negated : inner
      } catch let error as TransitError {
        throw outer.isEmpty ? term.place.blaming(error) : error
      }
    }
  }
}
