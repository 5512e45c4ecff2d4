/// A record that people find by its name: a project or a milestone.
protocol NamedRecord: Sendable, Hashable {
  var id: RecordID { get }
  var name: String { get }
  /// What orders it before its name does.
  var precedence: Int32 { get }
}

extension Project: NamedRecord {
  var precedence: Int32 { 0 }
}

extension Milestone: NamedRecord {
  var precedence: Int32 { dueDate?.ordinal ?? .max }
}

/// Records in their order, of which one can be found or put without a look at the others.
struct NamedList<Record: NamedRecord>: Sendable, Hashable {
  private(set) var all: [Record] = []
  private var byID: [RecordID: Record] = [:]
  private var idsByName: [String: Set<RecordID>] = [:]

  init(_ records: [Record]) {
    guard !records.isEmpty else { return }
    let keys = records.map(Self.order)
    all = records.indices.sorted { keys[$0] < keys[$1] }.map { records[$0] }
    for record in all where byID[record.id] == nil { index(record) }
  }

  subscript(id: RecordID) -> Record? { byID[id] }

  /// Those with a name, in any letter case.
  func named(_ name: String) -> [Record] {
    (idsByName[Self.key(name)] ?? []).compactMap { byID[$0] }.sorted { Self.order($0) < Self.order($1) }
  }

  func withID(startingWith text: String) -> [Record] {
    if let record = RecordID(text).flatMap({ byID[$0] }) { return [record] }
    return IDPrefix(text.trimmed).map { prefix in all.filter { prefix.matches($0.id) } } ?? []
  }

  mutating func put(_ record: Record) {
    if let old = byID[record.id] {
      all.remove(at: place(of: old))
      idsByName[Self.key(old.name)]?.remove(old.id)
    }
    all.insert(record, at: place(of: record))
    index(record)
  }

  private mutating func index(_ record: Record) {
    byID[record.id] = record
    idsByName[Self.key(record.name), default: []].insert(record.id)
  }

  /// How many records come before one.
  private func place(of record: Record) -> Int {
    let wanted = Self.order(record)
    return all.prefixLength(where: { Self.order($0) < wanted })
  }

  private static func order(_ record: Record) -> (Int32, String, RecordID) {
    (record.precedence, record.name.lowercased(), record.id)
  }

  private static func key(_ name: String) -> String { name.trimmed.lowercased() }
}

extension Array {
  /// How many items at the start pass a test that none after them passes. It halves, and so tests only a few.
  package func prefixLength(where passes: (Element) -> Bool) -> Int {
    var range = indices
    while !range.isEmpty {
      let middle = range.lowerBound + range.count / 2
      range = passes(self[middle]) ? middle + 1..<range.upperBound : range.lowerBound..<middle
    }
    return range.lowerBound
  }
}
