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

/// What has been sent for a task. It tells a clone that lacks the sender's commit not to send the same again.
struct Receipt: Equatable {
  struct Sending: Equatable {
    let revision: Int
    let mark: String
  }

  let number: Int
  let issueID: Int
  /// When the issue had last changed, as the sender left it.
  var issueUpdated: Timestamp?
  /// The last value that was sent for each field.
  var fields: [IssueField: Sending] = [:]
  var comments: Set<RecordID> = []

  init(for issue: ForgeIssue) {
    number = issue.number
    issueID = issue.id
  }

  init?(_ json: JSON) {
    guard let number = json["issue"].integer, let id = json["issueId"].integer else { return nil }
    self.number = number
    issueID = id
    issueUpdated = json["issueUpdated"].timestamp
    comments = Set(json["comments"].strings.compactMap { RecordID($0) })
    for field in IssueField.allCases {
      let entry = json["fields"][field.rawValue]
      guard let revision = entry["revision"].integer, let mark = entry["mark"].string else { continue }
      fields[field] = Sending(revision: revision, mark: mark)
    }
  }

  var revision: Int { fields.values.map(\.revision).max() ?? 0 }

  func isFor(_ issue: ForgeIssue) -> Bool { number == issue.number && issueID == issue.id }

  var json: JSON {
    var entries: [String: JSON] = [:]
    for (field, sending) in fields {
      entries[field.rawValue] = ["revision": JSON(sending.revision), "mark": JSON(sending.mark)]
    }
    return [
      "issue": JSON(number), "issueId": JSON(issueID), "issueUpdated": JSON(issueUpdated), "fields": JSON(entries),
      "comments": JSON(comments.sorted().map(\.description)),
    ]
  }
}
