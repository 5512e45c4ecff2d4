import TransitKit

extension Parameter {
  package static let projectID = Parameter("projectId", .string)
  static let projectName = Parameter("project", .string, "Project name")
}

/// The keys by which JSON changes a field, or filters by it.
extension TaskField {
  var editParameters: [Parameter] {
    let isClearable = entry.presence == .optional
    switch kind {
    case .project: return [.projectID, .projectName]
    case .pairs: return [Parameter(key, .pairs(nullable: true))]
    case .line, .prose, .word: return [Parameter(key, itemKind, clearable: isClearable)]
    case .lines, .tasks:
      let itemKeys = entry.editKeys.map { [$0.add, $0.remove] } ?? []
      return [Parameter(key, .list(itemKind), "Replaces all", clearable: true)]
        + itemKeys.map { Parameter($0, .list(itemKind)) }
    }
  }

  package var filterParameters: [Parameter] {
    switch kind {
    case .project: return [.projectID, Parameter("project", .string)]
    case .pairs: return [Parameter(key, .pairs(nullable: false))]
    default: return [Parameter(filterKey, .oneOrMore(itemKind))]
    }
  }

  /// A filter on a set names one item, as its flag does.
  fileprivate var filterKey: String { kind.hasItems ? entry.flag.name : key }

  private var itemKind: Parameter.Kind {
    if let words = kind.words { return .word(words) }
    return kind.target == .task ? .taskOrID : .string
  }
}

extension Input {
  /// The changes that the keys of some fields ask for.
  package func edit(of fields: [TaskField]) throws -> TaskEdit {
    var edit = TaskEdit()
    for field in fields {
      switch field.kind {
      case .project: edit[field].added = project.map { [.project($0)] } ?? []
      case .pairs: edit[field] = pairChange(field.key)
      case .line, .prose, .word: if let text = string(field.key) { try edit.give(text, to: field, strictly: true) }
      case .lines, .tasks:
        edit[field].clears = self[field.key] != nil
        edit[field].added = try inputs(field.key, for: field)
        guard let keys = field.entry.editKeys else { continue }
        edit[field].added += try inputs(keys.add, for: field)
        edit[field].removed = try inputs(keys.remove, for: field)
      }
    }
    return edit
  }

  /// Adds the filters that the keys of the fields ask for.
  package func filter(_ query: inout TaskQuery) throws {
    for field in TaskField.filters {
      switch field.kind {
      case .project: query[field] = project.map { [.project($0)] } ?? []
      case .pairs: for case .pair(let key, let value) in pairChange(field.key).added { query.metadata[key] = [value] }
      default: if self[field.filterKey] != nil { query[field] = try inputs(field.filterKey, for: field) }
      }
    }
  }

  private func inputs(_ key: String, for field: TaskField) throws -> [FieldInput] {
    if field.kind.target == .task { return try tasks(key).map(FieldInput.task) }
    return try strings(key).map { try field.input(parsing: $0, strictly: true) }
  }

  /// A null removes its key.
  private func pairChange(_ key: String) -> FieldChange {
    var change = FieldChange()
    for (name, value) in (self[key]?.object?.dictionary ?? [:]).sorted(by: { $0.key < $1.key }) {
      if let text = value.string {
        change.added.append(.pair(key: name, value: text))
      } else {
        change.removed.append(.text(name))
      }
    }
    return change
  }
}
