import TransitCore

/// A record as a transaction found it and as it is now.
package struct Draft<Record: StoredRecord> {
  package let original: Stored<Record>?
  package var current: Record
  /// Whether it is to be stored even if only its stamps change.
  fileprivate(set) var isWritten = false

  init(_ stored: Stored<Record>) {
    original = stored
    current = stored.record
  }

  init(new record: Record) {
    original = nil
    current = record
  }

  var isChanged: Bool { isWritten || original?.record != current }
}

/// The records that a transaction has read or made, in the order that it met them.
package struct Drafts<Record: StoredRecord> {
  private(set) var all: [Draft<Record>] = []
  private var positions: [RecordID: Int] = [:]
  /// The position of each record that has been read or put, once for each time.
  private var touches: [Int] = []
  /// The positions of the records that name a task, or once did, as of the first `namersSeen` touches.
  private var namers: [RecordID: Set<Int>] = [:]
  private var namersSeen = 0

  subscript(id: RecordID) -> Record? { positions[id].map { all[$0].current } }

  package var changed: [Draft<Record>] { all.filter(\.isChanged) }

  var added: [Record] { all.filter { $0.original == nil }.map(\.current) }

  package func draft(_ id: RecordID) -> Draft<Record>? { positions[id].map { all[$0] } }

  /// Remembers a record that was read, unless it is known, and returns its current state.
  @discardableResult
  package mutating func track(_ stored: Stored<Record>) -> Record {
    if let known = self[stored.record.id] { return known }
    positions[stored.record.id] = all.count
    touches.append(all.count)
    all.append(Draft(stored))
    return stored.record
  }

  package mutating func put(_ record: Record, isWritten: Bool = false) {
    touches.append(positions[record.id] ?? all.count)
    guard let position = positions[record.id] else {
      positions[record.id] = all.count
      return all.append(Draft(new: record))
    }
    all[position].current = record
    if isWritten { all[position].isWritten = true }
  }

  /// How many times a record has been read or put.
  var touchCount: Int { touches.count }

  /// The records that have been read or put since there were so many touches.
  func touched(since count: Int) -> [Record] { touches[count...].map { all[$0].current } }

  /// Whether every file that was read is still as it was.
  func areCurrent(under root: String) -> Bool {
    all.allSatisfy { $0.original?.files.allSatisfy { (try? StoreFile($0.path, under: root)) == $0 } ?? true }
  }

  /// The records that name a task, in a time that does not grow with the others.
  private mutating func records(naming id: RecordID, through namedTasks: (Record) -> [RecordID]) -> [Record] {
    for position in touches[namersSeen...] {
      for task in namedTasks(all[position].current) { namers[task, default: []].insert(position) }
    }
    namersSeen = touches.count
    return (namers[id] ?? []).sorted().map { all[$0].current }.filter { namedTasks($0).contains(id) }
  }
}

extension Drafts<TaskRecord> {
  mutating func referrers(to id: RecordID) -> [TaskRecord] { records(naming: id) { Array($0.values.namedTasks) } }
}

extension Drafts<TaskComment> {
  mutating func comments(on id: RecordID) -> [TaskComment] { records(naming: id) { [$0.taskID] } }
}
