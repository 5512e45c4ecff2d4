import TransitCore
import TransitGit

/// What the authority holds for one repository's bridges. It has no task text, and no host.
struct BridgeBook {
  /// One clone's leave to write to the forge.
  struct Turn: Equatable {
    let clone: String
    let expires: Timestamp
  }

  var turn: Turn?
  var accounts = Accounts()
  var receipts: [RecordID: Receipt] = [:]

  init() {}

  init(in folder: ObjectID?, objects: any ObjectStore) throws {
    for (name, item) in try objects.tree(folder).items where item.isFile {
      let bytes = try objects.read(.blob, item.id)
      guard let stem = String(bytes: name).removingSuffix(".json"), let json = try? JSON(parsing: bytes) else {
        continue
      }
      if stem == "turn", let clone = json["clone"].string, let expires = json["expires"].timestamp {
        turn = Turn(clone: clone, expires: expires)
      } else if stem == "accounts" {
        accounts.logins = Set(json.strings)
      } else if let task = RecordID(stem) {
        receipts[task] = Receipt(json)
      }
    }
  }

  /// The files that differ from an earlier version's, by name. Null removes one.
  func files(changedSince old: BridgeBook) -> [String: JSON] {
    var files: [String: JSON] = [:]
    if turn != old.turn {
      files["turn.json"] = turn.map { ["clone": JSON($0.clone), "expires": JSON($0.expires)] } ?? JSON.null
    }
    if accounts.logins != old.accounts.logins { files["accounts.json"] = JSON(accounts.logins.sortedSet) }
    for (task, receipt) in receipts where receipt != old.receipts[task] { files["\(task).json"] = receipt.json }
    return files
  }
}
