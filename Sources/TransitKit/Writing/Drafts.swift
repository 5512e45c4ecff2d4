import TransitSystem

/// A record as a transaction found it and as it is now.
struct Draft<Record: StoredRecord> {
  let original: Stored<Record>?
  var current: Record
  /// Whether to write it canonically, in one file, even if no value has changed.
  var isRewritten = false

  init(_ stored: Stored<Record>) {
    original = stored
    current = stored.record
  }

  init(new record: Record) {
    original = nil
    current = record
  }

  var isChanged: Bool { isRewritten || original?.record != current }
}

/// The records that a transaction has read or made, in the order that it met them.
struct Drafts<Record: StoredRecord> {
  private(set) var all: [Draft<Record>] = []
  private var positions: [RecordID: Int] = [:]

  subscript(id: RecordID) -> Record? { positions[id].map { all[$0].current } }

  var changed: [Draft<Record>] { all.filter(\.isChanged) }

  func draft(_ id: RecordID) -> Draft<Record>? { positions[id].map { all[$0] } }

  /// Remembers a record that was read, unless it is known, and returns its current state.
  @discardableResult
  mutating func track(_ stored: Stored<Record>) -> Record {
    if let known = self[stored.record.id] { return known }
    positions[stored.record.id] = all.count
    all.append(Draft(stored))
    return stored.record
  }

  mutating func put(_ record: Record, rewriting: Bool = false) {
    guard let position = positions[record.id] else {
      positions[record.id] = all.count
      return all.append(Draft(new: record))
    }
    all[position].current = record
    if rewriting { all[position].isRewritten = true }
  }

  /// Whether every file that was read is still as it was.
  func areCurrent(under root: String) -> Bool {
    all.allSatisfy { $0.original?.files.allSatisfy { (try? StoreFile($0.path, under: root)) == $0 } ?? true }
  }
}
