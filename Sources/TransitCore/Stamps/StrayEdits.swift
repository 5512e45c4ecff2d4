/// The record that a stamp in a file was made for.
struct StampOwner {
  static let cause = "an edit of another record"

  /// The start of its id.
  let id: String
  let field: StoredField
  let line: Int

  var error: ParseError { ParseError(line: line, "\(Self.cause), \(id.shortened(to: 8).printable)") }
}

/// Edits that have landed in the wrong record's file.
///
/// Where one side lacks a task and has a new one, git takes the new file for a rename. With no driver to compare the ids,
/// it then applies the other side's edit of the old task without a conflict. Only a field's first stamp can land so.
package struct StrayEdits {
  /// The file's record, less the edits that have been taken out.
  package private(set) var record: AnyRecord
  private let written: RecordFields
  private let fields: [String: [StoredField]]

  /// Nil unless stray edits are all that is wrong with a file.
  package init?(in bytes: [UInt8], of kind: StorePath.Kind) {
    guard var reader = try? RecordReader(file: bytes) else { return nil }
    reader.allowsStrays = true
    guard let record = try? AnyRecord(kind, reading: &reader) else { return nil }
    self.record = record
    written = RecordFields(record.record)
    fields = Dictionary(grouping: reader.stampOwners.filter { $0.id != record.id.short }, by: \.id)
      .mapValues { $0.map(\.field) }
    if fields.isEmpty { return nil }
  }

  /// The starts of the ids of the records that they were made to.
  package var owners: [String] { fields.keys.sortedSet }

  /// Takes one record's edits out, and returns that record with them.
  ///
  /// - Parameters:
  ///   - owner: One of `owners`.
  ///   - own: The versions that the file's record has had, newest first.
  ///   - others: Those of the owner, if git can have taken it for a rename. With none of either, the file is a copy.
  package mutating func takeOut(of owner: String, own: [AnyRecord], others: [AnyRecord]) throws -> AnyRecord? {
    let strays = fields[owner] ?? []
    func isUnedited(_ version: AnyRecord) -> Bool { strays.allSatisfy { version.record.stamps.entries[$0] == nil } }
    let edited = others.last { version in
      strays.allSatisfy { version.record.stamps.entries[$0] == written.stamps.entries[$0] }
    }
    let before = others.first(where: isUnedited)
    if let version = own.first(where: isUnedited) {
      record = try record.copying(strays, from: RecordFields(version.record))
    } else if let before {
      // The record arrived in the same commit as the edits. Its text may share only some lines with the other's.
      let undone = try record.copying(strays, from: RecordFields(before.record))
      let done = try edited.map { try record.copying(strays, from: RecordFields($0.record)) } ?? record
      record = try record.taking(changesOf: undone, since: done).replacingStamps(with: undone.record.stamps)
    }
    return try edited ?? before?.copying(strays, from: written)
  }
}

extension AnyRecord {
  fileprivate func copying(_ fields: [StoredField], from source: RecordFields) throws -> AnyRecord {
    var result = RecordFields(record)
    for field in fields { result.copy(field, from: source) }
    return try replacingValues(with: result.stored).replacingStamps(with: result.stamps)
  }
}
