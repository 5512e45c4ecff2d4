import TransitCore
import TransitStorage

/// A record as a transaction found it and as it is now.
package struct Draft<Record: StoredRecord> {
  package let original: Stored<Record>?
  package var current: Record

  init(_ stored: Stored<Record>) {
    original = stored
    current = stored.record
  }

  init(new record: Record) {
    original = nil
    current = record
  }

  var isChanged: Bool { original?.record != current }
}

/// The records that a transaction has read or made, in the order that it met them.
package struct Drafts<Record: StoredRecord> {
  private(set) var all: [Draft<Record>] = []
  private var positions: [RecordID: Int] = [:]

  subscript(id: RecordID) -> Record? { positions[id].map { all[$0].current } }

  package var changed: [Draft<Record>] { all.filter(\.isChanged) }

  var added: [Record] { all.filter { $0.original == nil }.map(\.current) }

  package func draft(_ id: RecordID) -> Draft<Record>? { positions[id].map { all[$0] } }

  /// Remembers a record that was read, unless it is known, and returns its current state.
  @discardableResult
  package mutating func track(_ stored: Stored<Record>) -> Record {
    if let known = self[stored.record.id] { return known }
    positions[stored.record.id] = all.count
    all.append(Draft(stored))
    return stored.record
  }

  package mutating func put(_ record: Record) {
    guard let position = positions[record.id] else {
      positions[record.id] = all.count
      return all.append(Draft(new: record))
    }
    all[position].current = record
  }

  /// Whether every file that was read is still as it was.
  func areCurrent(under root: String) -> Bool {
    all.allSatisfy { $0.original?.files.allSatisfy { (try? StoreFile($0.path, under: root)) == $0 } ?? true }
  }
}
