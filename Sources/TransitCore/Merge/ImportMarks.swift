/// What a tracker's export said of a task when it was last imported, as a short hash of each value.
package struct ImportMarks {
  /// Where a task keeps them.
  package static let key = "importMarks"

  private let marks: Set<String>

  package init(_ stored: JSON?) { marks = Set(stored?.string?.pieces(separatedBy: " ") ?? []) }

  /// Whether the import gave a field some value, or a set that item.
  package func include(_ value: JSON?, as field: StoredField) -> Bool { marks.contains(Self.mark(field, value)) }

  package static func mark(_ field: StoredField, _ value: JSON?) -> String {
    var fingerprint = Fingerprint()
    fingerprint.add(field.name)
    fingerprint.add(field.text(of: value) ?? "")
    return String(fingerprint.value >> 32, width: 8, radix: 16)
  }
}
