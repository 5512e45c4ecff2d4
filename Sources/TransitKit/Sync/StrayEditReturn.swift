import TransitCore
import TransitGit
import TransitSystem

/// Gives edits that git has put in the wrong file back to their records, by the versions in the history.
struct StrayEditReturn {
  typealias Version = (path: String, record: AnyRecord)

  private let store: StoreRepository
  private let reader: StoreObjects
  private let monitor: Monitor
  /// The records that the edits were made to, with them.
  private(set) var owners: [Version] = []

  init(in store: StoreRepository, reader: StoreObjects, monitor: Monitor) {
    self.store = store
    self.reader = reader
    self.monitor = monitor
  }

  /// A file's record without the edits of others; nil if it has none.
  mutating func record(in bytes: [UInt8], at path: String) throws -> AnyRecord? {
    guard let kind = StorePath.kind(of: path), var strays = StrayEdits(in: bytes, of: kind) else { return nil }
    let (id, title) = (strays.record.id, strays.record.title)
    let own = try versions(of: id.short, kind, everywhere: false).filter { $0.record.id == id }
    for owner in strays.owners {
      var others = try versions(of: owner, kind, everywhere: true)
      // A new file with the stamps of a record that is still there has been copied by hand.
      if own.isEmpty, others.contains(where: { Files.exists(store.location.absolute($0.path)) }) { others = [] }
      let edited = try strays.takeOut(of: owner, own: own.map(\.record), others: others.map(\.record))
      if let edited, let path = others.first?.path { owners.append((path, edited)) }
      guard edited != nil || !own.isEmpty else { continue }
      monitor.warnOnce(
        "Git had applied an edit of \(edited?.title ?? owner.printable) to \(title). "
          + (edited == nil ? "It is taken out, since this clone lacks that record." : "It is back where it was made."))
    }
    return strays.record
  }

  /// Newest first. The name of a record's file ends in the start of its id.
  func versions(of shortID: String, _ kind: StorePath.Kind, everywhere: Bool) throws -> [Version] {
    guard IDPrefix(shortID) != nil, let head = try store.git.head() else { return [] }
    let folder = kind == .task ? "\(StorePath.tasks)/\(shortID.prefix(2))" : StorePath.root
    var query = LogQuery(from: try [head] + store.git.incomingCommits(), paths: [folder])
    query.includesAllRefs = everywhere
    query.isStrictlyOrdered = true
    return try store.git.log(query).flatMap(\.files).compactMap { file in
      guard file.path.hasSuffix("-\(shortID).json"), StorePath.kind(of: file.path) == kind else { return nil }
      return try reader.record(at: file.path, in: file.new).map { (file.path, $0) }
    }
  }
}
