import TransitCore
import TransitGit

/// The claims in one commit of the counter branch, with any changes since.
package struct ClaimBook {
  private static let folder = "work"

  package private(set) var records: [RecordID: ClaimRecord] = [:]
  /// The claims of this clone that the authority has not granted.
  package var unconfirmed: Set<RecordID> = []
  private var stored: [RecordID: ClaimRecord] = [:]

  package init() {}

  init(at tip: ObjectID?, in objects: any ObjectStore) throws {
    for (name, item) in try objects.tree(objects.tree(objects.root(of: tip)).folder(Self.folder)).items
    where item.isFile {
      guard let id = String(bytes: name).removingSuffix(".json").flatMap({ RecordID($0) }),
        let json = try? JSON(parsing: objects.read(.blob, item.id))
      else { continue }
      records[id] = ClaimRecord(of: id, json: json)
    }
    stored = records
  }

  package subscript(task: RecordID) -> ClaimRecord? {
    get { records[task] }
    set { records[task] = newValue }
  }

  /// The files that differ from the commit's.
  func edits(in objects: any ObjectStore) throws -> [String: Tree.Item?] {
    var edits: [String: Tree.Item?] = [:]
    for id in Set(records.keys).union(stored.keys) where records[id] != stored[id] {
      let blob = try records[id].map { try objects.write(.blob, $0.json.line(.block(depth: 0))) }
      edits["\(Self.folder)/\(id).json"] = .some(blob.map(Tree.Item.file))
    }
    return edits
  }
}
