import TransitCore
import TransitSystem

/// The receipts that this clone has not handed in yet, in the git directory, where they outlast a kill.
struct ReceiptJournal {
  let path: String
  let waitsForDisk: Bool

  func read() throws -> [RecordID: Receipt] {
    guard let bytes = try Files.read(path), let json = try? JSON(parsing: bytes) else { return [:] }
    var receipts: [RecordID: Receipt] = [:]
    for member in json.members {
      if let task = RecordID(member.key) { receipts[task] = Receipt(member.value) }
    }
    return receipts
  }

  func write(_ receipts: [RecordID: Receipt]) throws {
    let members = receipts.map { JSONObject.Member($0.key.description, $0.value.json) }
    try Files.replace(path, with: JSON.object(JSONObject(members)).line(), via: path + ".new", durably: waitsForDisk)
  }

  /// Takes over one that has another name, if there is one.
  func adopt(_ other: String) throws {
    guard let bytes = try Files.read(other) else { return }
    if !Files.exists(path) { try Files.replace(path, with: bytes, via: path + ".new", durably: waitsForDisk) }
    try Files.remove(other)
  }

  func remove() throws { try Files.remove(path) }
}
