/// The projects and milestones that the names in a saved query stood for, so that it follows them when they are renamed.
package struct QueryNames: Sendable, Hashable {
  /// By the term, in lower case: `milestone:v1`.
  private var ids: [String: [RecordID]] = [:]

  package init() {}

  package init(in query: String, of directory: ProjectDirectory) {
    _ = query.replacingQueryValues { field, name in
      let found =
        field == .project
        ? directory.projects(named: name).map(\.id)
        : field == .milestone
          ? directory.milestones(named: name).map(\.id)
          : field == .sprint ? directory.sprints(fitting: name).map(\.id) : []
      if !found.isEmpty { ids[Self.key(field, name)] = found.sorted() }
      return nil
    }
  }

  init(_ json: JSON) {
    ids = json.object?.dictionary.mapValues { $0.array?.compactMap { $0.string.flatMap { RecordID($0) } } ?? [] } ?? [:]
  }

  var json: JSON? { ids.isEmpty ? nil : JSON(ids.mapValues { JSON.array($0.map { JSON($0) }) }) }

  package subscript(field: TaskField, name: String) -> [RecordID] { ids[Self.key(field, name)] ?? [] }

  /// The query with the names that those records, and the workflow's words, have now.
  func current(in query: String, of directory: ProjectDirectory) -> String {
    query.replacingQueryValues { field, name in
      if let word = Workflow.current.words(of: field)?.word(stored: name), word.stored != word.name {
        return [word.name]
      }
      let meant = self[field, name].compactMap { id in directory.record(id)?.referenceName.map { (id: id, name: $0) } }
      guard meant.contains(where: { Self.key(field, $0.name) != Self.key(field, name) }) else { return nil }
      // A name that another project's milestone has too would take that one in.
      return meant.map { record in
        let isShared =
          field == .milestone
          && directory.milestones(named: record.name).contains { !self[field, name].contains($0.id) }
        return isShared ? record.id.short : record.name
      }.sortedSet
    }
  }

  private static func key(_ field: TaskField, _ name: String) -> String {
    field.queryName + ":" + name.trimmed.lowercased()
  }
}

extension String {
  /// A query with other values in the terms of some fields, and the rest as it was written. Nil keeps a value.
  package func replacingQueryValues(_ replacement: (TaskField, _ value: String) -> [String]?) -> String {
    var scalars = Array(unicodeScalars)
    for token in ((try? QueryToken.all(in: self)) ?? []).reversed() {
      guard case .term(let key?, let values) = token.kind, case .field(let field)? = QueryKey(named: key),
        case let replaced = values.map({ replacement(field, $0.text) }), replaced.contains(where: { $0 != nil })
      else { continue }
      var seen: Set<String> = []
      let texts = zip(values, replaced).flatMap { $1 ?? [$0.text] }.filter { seen.insert($0.lowercased()).inserted }
      let start = token.place.column - 1
      let term = key + ":" + texts.map(\.queryValue).joined(separator: ",")
      scalars.replaceSubrange(start..<start + token.place.text.unicodeScalars.count, with: term.unicodeScalars)
    }
    return String(String.UnicodeScalarView(scalars))
  }
}
