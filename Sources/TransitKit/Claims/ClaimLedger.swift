import TransitCore
import TransitGit
import TransitSystem

/// What a clone remembers of claims: its own, those that it has lost, and what it has still to tell the authority.
struct ClaimLedger {
  /// A claim that was made here.
  struct Entry {
    var record: ClaimRecord
    var isConfirmed: Bool
    /// The branch of the work, which the authority may not be told.
    var branch: String?
    var loss: Loss?
    /// Its holder's latest change. It is noted before the push, so that it never passes for someone else's.
    var ownChange: OwnChange?
  }

  struct Loss {
    let reason: String
    let date: Timestamp
    /// Otherwise its holder had handed it over or let it go, and is only kept from harming a successor.
    let wasAtWork: Bool
    var isTold = false
  }

  struct OwnChange {
    let date: Timestamp
    /// The branch that the task was written on.
    let branch: String?
  }

  /// One holder's claim of one task. Two can have the same task, if one of them has lost it.
  struct Key: Hashable {
    let task: RecordID
    let holder: String
    let place: Place?

    init(_ record: ClaimRecord) {
      task = record.task
      holder = record.holder
      place = record.place
    }
  }

  var entries: [Key: Entry] = [:]
  var news: [ClaimNews] = []
  var lostClaims: [LostClaim] = []
  /// When a claim last lost a race.
  var lastRace: Timestamp?

  init() {}

  init(of layout: RepositoryLayout) {
    guard let bytes = try? Files.read(layout.ledgerFile), let json = try? JSON(parsing: bytes) else { return }
    for entry in (json["claims"].array ?? []).compactMap(Entry.init) { entries[Key(entry.record)] = entry }
    news = (json["news"].array ?? []).compactMap(ClaimNews.init)
    lostClaims = (json["forfeits"].array ?? []).compactMap(LostClaim.init)
    lastRace = json["lastRace"].string.flatMap { Timestamp($0) }
  }

  /// Changes the file, as the only process that does. The lock is never held over the network.
  @discardableResult
  static func update<Value>(in repository: Repository, _ body: (inout ClaimLedger) throws -> Value) throws -> Value {
    let layout = repository.layout
    guard let lock = try FileLock(layout.sharedFolder + "/claimer", patience: .seconds(180)) else {
      throw TransitError(
        .repositoryBusy, "Another Transit command has been claiming work for three minutes. Let it end, and try again.")
    }
    return try lock.holding {
      var ledger = ClaimLedger(of: layout)
      let old = ledger.json
      let value = try body(&ledger)
      guard case let new = ledger.json, new != old else { return value }
      let file = layout.ledgerFile
      try new == ClaimLedger().json
        ? Files.remove(file)
        : Files.replace(file, with: new.line(), via: file + ".new", durably: repository.config.waitsForDisk)
      return value
    }
  }

  var hasUnsettled: Bool { !news.isEmpty || entries.values.contains { !$0.isConfirmed && $0.loss == nil } }

  var entriesByTask: [RecordID: [Entry]] { Dictionary(grouping: entries.values, by: \.record.task) }

  mutating func noteOwnChanges(in news: [ClaimNews], on branch: String?) {
    let all = entriesByTask
    for item in news {
      guard let date = item.date else { continue }
      for entry in all[item.task] ?? [] where entry.record.holder == item.claimant && entry.record.since == item.seen {
        entries[Key(entry.record)]?.ownChange = OwnChange(date: date, branch: branch)
        // Another process can publish a write, and settle, before its writer gets here.
        if entry.record.lastChange == date { entries[Key(entry.record)]?.loss = nil }
      }
    }
  }

  private var json: JSON {
    let claims = entries.values.sorted {
      ($0.record.since, $0.record.task, $0.record.holder) < ($1.record.since, $1.record.task, $1.record.holder)
    }
    return [
      "claims": .array(claims.map(\.json)), "news": .array(news.map(\.json)),
      "forfeits": .array(lostClaims.map(\.json)), "lastRace": JSON(lastRace),
    ]
  }
}

extension ClaimLedger.Entry {
  fileprivate var json: JSON {
    var object: JSONObject = [
      "task": JSON(record.task), "record": record.json, "confirmed": .bool(isConfirmed), "branch": JSON(branch),
    ]
    object["ownNews"] = ownChange.map { ["date": JSON($0.date), "branch": JSON($0.branch)] }
    if let loss {
      object.members += [
        .init("loss", .string(loss.reason)), .init("lossDate", JSON(loss.date)),
        .init("handedOver", .bool(!loss.wasAtWork)), .init("told", .bool(loss.isTold)),
      ]
    }
    return .object(object)
  }

  fileprivate init?(_ json: JSON) {
    func date(_ value: JSON) -> Timestamp? { value.string.flatMap { Timestamp($0) } }
    guard let id = json["task"].string.flatMap({ RecordID($0) }), let record = ClaimRecord(of: id, json: json["record"])
    else { return nil }
    self.init(record: record, isConfirmed: json["confirmed"] == true, branch: json["branch"].string)
    ownChange = date(json["ownNews"]["date"]).map { .init(date: $0, branch: json["ownNews"]["branch"].string) }
    loss = json["loss"].string.map {
      ClaimLedger.Loss(
        reason: $0, date: date(json["lossDate"]) ?? record.statusDate, wasAtWork: json["handedOver"] != true,
        isTold: json["told"] == true)
    }
  }
}

extension RepositoryLayout {
  fileprivate var ledgerFile: String { sharedFolder + "/claims.json" }
}
