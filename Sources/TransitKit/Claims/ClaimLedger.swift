import TransitCore
import TransitGit
import TransitSystem

/// What a clone remembers of claims: its own, and what it has still to tell the authority.
struct ClaimLedger {
  /// A claim that was made here.
  struct Entry {
    var record: ClaimRecord
    var isConfirmed: Bool
    /// The branch of the work, which the authority may not be told.
    var branch: String?
    /// How it was lost, until its holder has heard that.
    var loss: String?
    /// Whether its holder freed it, and so needs no telling.
    var isGivenUp = false
    /// The status change that its holder has made since the last contact.
    var ownNews: ClaimNews?
    /// The date of the published status change that ended it. That may yet turn out to be its holder's own.
    var endDate: Timestamp?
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
  private let file: String

  init(of layout: RepositoryLayout) {
    file = layout.sharedFolder + "/claims.json"
    guard let bytes = try? Files.read(file), let json = try? JSON(parsing: bytes) else { return }
    for item in json["claims"].array ?? [] {
      guard let id = item["task"].string.flatMap({ RecordID($0) }),
        let record = ClaimRecord(of: id, json: item["record"])
      else { continue }
      entries[Key(record)] = Entry(
        record: record, isConfirmed: item["confirmed"] == true, branch: item["branch"].string,
        loss: item["loss"].string, isGivenUp: item["givenUp"] == true, ownNews: ClaimNews(item["ownNews"]),
        endDate: item["endDate"].string.flatMap { Timestamp($0) })
    }
    news = (json["news"].array ?? []).compactMap(ClaimNews.init)
    lostClaims = (json["forfeits"].array ?? []).compactMap(LostClaim.init)
  }

  var hasUnconfirmed: Bool { entries.values.contains { !$0.isConfirmed && $0.loss == nil } }
  var hasUnsettled: Bool { !news.isEmpty || hasUnconfirmed }

  func entries(for task: RecordID) -> [Entry] { entries.values.filter { $0.record.task == task } }

  func save() throws {
    guard !entries.isEmpty || !news.isEmpty || !lostClaims.isEmpty else { return try Files.remove(file) }
    let claims = entries.values.sorted { ($0.record.since, $0.record.task) < ($1.record.since, $1.record.task) }.map {
      entry -> JSON in
      [
        "task": JSON(entry.record.task), "record": entry.record.json, "confirmed": .bool(entry.isConfirmed),
        "branch": JSON(entry.branch),
        "loss": JSON(entry.loss), "givenUp": .bool(entry.isGivenUp), "ownNews": entry.ownNews?.json ?? .null,
        "endDate": JSON(entry.endDate),
      ]
    }
    let json: JSON = [
      "claims": .array(claims), "news": .array(news.map(\.json)), "forfeits": .array(lostClaims.map(\.json)),
    ]
    try Files.replace(file, with: json.line(), via: file + ".new")
  }
}
