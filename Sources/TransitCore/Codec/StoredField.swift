/// A part of a stored record that changes and merges on its own: a top-level key, or one metadata key.
package enum StoredField: Hashable, Sendable {
  case key(String)
  case metadata(String)

  package init(_ name: String) { self = name.removingPrefix("metadata.").map(StoredField.metadata) ?? .key(name) }

  /// The name under which `superseded` and reports list it.
  package var name: String {
    switch self {
    case .key(let key): key
    case .metadata(let key): "metadata." + key
    }
  }

  /// Its entry in the table of a task's fields, if it is a whole one.
  package var taskField: TaskField? { if case .key(let key) = self { TaskField(key: key) } else { nil } }

  var isMetadata: Bool { if case .metadata = self { true } else { false } }

  /// Whether it is text that is stored as lines, as a comment's is too.
  package var isProse: Bool { taskField?.entry.merge == .byLine || self == .key("text") }

  /// Whether it is a set, which is stored on one line and merges item by item.
  var isSet: Bool { taskField?.entry.merge == .byItem || self == .key("formerDisplayIds") }

  /// A value as plain text; nil for none.
  package func text(of value: JSON?) -> String? {
    guard let value, value != .null else { return nil }
    if isProse, let lines = value.array { return lines.compactMap(\.string).joined(separator: "\n").nonEmpty }
    return value.string ?? value.compactText
  }

  /// A text's lines; none for no value.
  package func lines(of value: JSON?) -> [String] { text(of: value)?.lines ?? [] }

  /// The fields of some records, each once, in the order that they are stored.
  package static func all(in records: [JSONObject], splittingMetadata: Bool) -> [StoredField] {
    var seen: Set<String> = []
    return records.flatMap(\.members).map(\.key).filter { seen.insert($0).inserted }.flatMap { key in
      guard key == "metadata", splittingMetadata else { return [StoredField.key(key)] }
      return records.flatMap { $0[key]?.object?.members.map(\.key) ?? [] }.sortedSet.map(StoredField.metadata)
    }
  }
}

extension JSONObject {
  package subscript(field: StoredField) -> JSON? {
    get {
      switch field {
      case .key(let key): self[key]
      case .metadata(let key): self["metadata"]?.object?[key]
      }
    }
    set {
      switch field {
      case .key(let key): self[key] = newValue
      case .metadata(let key):
        var pairs = self["metadata"]?.object ?? JSONObject()
        pairs[key] = newValue
        self["metadata"] = .object(pairs)
      }
    }
  }
}
