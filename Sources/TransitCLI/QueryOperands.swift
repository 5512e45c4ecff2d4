import TransitKit

extension Invocation {
  /// The query that some words of a command line make.
  ///
  /// A shell takes the quotes off `label:"good first"`. They are put back where the store has such a name.
  func queryText(of words: [String]) throws -> String {
    try words.map { word in
      guard let (start, value) = word.cut(at: ":"), value.contains(" "), !value.contains("\""),
        case let name = start.removingPrefix("-") ?? start,
        let key = QueryKey(named: name) ?? (WorkflowField.isName(name) ? .ownField(name) : nil)
      else { return word }
      let known = try names(for: key).map { $0.lowercased() }
      let values = known.contains(value.lowercased()) ? [value] : value.pieces(separatedBy: ",")
      guard values.allSatisfy({ known.contains($0.lowercased()) }) else { return word }
      return start + ":" + values.map(\.queryValue).joined(separator: ",")
    }.joined(separator: " ")
  }

  private func names(for key: QueryKey) throws -> [String] {
    switch key {
    case .view: return try store.views().map(\.name)
    case .field(.project): return try store.projects().map(\.name)
    case .field(.milestone): return try store.read { $0.projects.milestones.map(\.name) }
    case .field(.labels): return try store.labels().map(\.name)
    case .field(.assignee):
      return try store.read { try $0.unordered(.all, among: nil).lazy.compactMap(\.assignee).sortedSet }
    case .field(.sprint): return try store.read { $0.projects.sprints.map(\.name) }
    case .ownField(let name):
      return try store.read { view in
        try view.workflow.field(named: name).map { field in
          try field.choices + view.unordered(.all, among: nil).compactMap { $0.ownFields[field.name] }
        } ?? []
      }
    case .field(let field):
      return try store.workflow().words(of: field)?.names.map { $0.replacing("-", with: " ") } ?? []
    default: return []
    }
  }
}
