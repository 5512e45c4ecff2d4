/// What history says about the values on the two sides of a merge.
///
/// The files alone cannot tell a value that was left alone from one that was changed and changed back.
package struct MergeHistory {
  package enum Side: Sendable {
    case ours, theirs

    package var other: Side { self == .ours ? .theirs : .ours }
  }

  /// A part of a record that has a history of its own.
  package enum Part: Hashable, Sendable {
    case field(StoredField)
    /// The status with its dates.
    case status
    /// Whether one item, as compact JSON, is in a set.
    case member(of: StoredField, item: String)
    /// Whether one value is among a field's superseded ones.
    case superseded(field: String, value: String)

    /// The part's value in a record; nil if it has none.
    package func value(in record: JSONObject?) -> JSON? {
      guard let record else { return nil }
      switch self {
      case .field(let field):
        let value = record[field]
        return value == .null || value == [] ? nil : value
      case .status:
        return .array(RecordMerge.statusKeys.map { record[$0] ?? .null })
      case .member(let field, let item):
        return RecordMerge.items(of: record[field]).contains(item) ? true : nil
      case .superseded(let field, let value):
        return record["superseded"]?[field].array?.contains(.string(value)) == true ? true : nil
      }
    }
  }

  /// Whether the other side has seen a write.
  package enum Standing: Sendable {
    /// It has not.
    case own
    /// It has, through a common ancestor, a rebased copy or a squash.
    case shared
    /// It has a commit that looks like a squash of this write, and may be a coincidence.
    case presumed
    /// History cannot tell.
    case unknown
  }

  /// The write that gave a part the value that it has on one side.
  package struct Origin: Sendable {
    package var standing: Standing
    package var date: Timestamp?
    /// The values that the part had before this one, back to the last that both sides know, oldest first.
    package var earlierValues: [JSON?] = []

    package init(_ standing: Standing, date: Timestamp? = nil) {
      self.standing = standing
      self.date = date
    }
  }

  package let origin: (Side, Part) throws -> Origin

  package init(origin: @escaping (Side, Part) throws -> Origin) { self.origin = origin }

  /// No history: the values decide.
  package static var none: MergeHistory { MergeHistory { _, _ in Origin(.unknown) } }

  /// A history in which one side wrote last.
  package static func favouring(_ winner: Side) -> MergeHistory {
    MergeHistory { side, _ in Origin(.unknown, date: Timestamp(milliseconds: side == winner ? 1 : 0)) }
  }
}
