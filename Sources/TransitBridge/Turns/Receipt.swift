import TransitCore

/// What has been sent for a task. It tells a clone that lacks the sender's commit not to send the same again.
struct Receipt: Equatable {
  struct Sending: Equatable {
    let revision: Int
    let mark: String
  }

  /// A value that was about to be sent, and whose outcome nobody has seen.
  struct Attempt: Equatable {
    let revision: Int
    let mark: String
    /// When the issue had last changed before that. While this stays so, the value has not arrived.
    let issueUpdated: Timestamp
  }

  let number: Int
  let issueID: Int
  /// When the issue had last changed, as the sender left it.
  var issueUpdated: Timestamp?
  /// The last value that was sent for each field.
  var fields: [IssueField: Sending] = [:]
  var attempts: [IssueField: Attempt] = [:]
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
      fields[field] = Sending(json["fields"][field.rawValue])
      attempts[field] = Attempt(json["attempts"][field.rawValue])
    }
  }

  /// The revision of the last value that is known to have been sent.
  var revision: Int { fields.values.map(\.revision).max() ?? 0 }

  /// A revision that is later than every one here, and than a task's own.
  func revision(after own: Int) -> Int { attempts.values.map(\.revision).reduce(max(revision, own), max) + 1 }

  func isFor(_ issue: ForgeIssue) -> Bool { number == issue.number && issueID == issue.id }

  /// Adds what a killed run had noted. Other clones may have sent more since.
  mutating func add(recovered: Receipt) {
    guard recovered.issueID == issueID else { return }
    issueUpdated = [issueUpdated, recovered.issueUpdated].compactMap { $0 }.max()
    comments.formUnion(recovered.comments)
    fields.merge(recovered.fields) { $1.revision > $0.revision ? $1 : $0 }
    attempts.merge(recovered.attempts) { $1.revision > $0.revision ? $1 : $0 }
    attempts = attempts.filter { field, attempt in attempt.revision > fields[field]?.revision ?? 0 }
  }

  var json: JSON {
    var object: JSONObject = [
      "issue": JSON(number), "issueId": JSON(issueID), "issueUpdated": JSON(issueUpdated),
      "fields": Self.json(fields.mapValues(\.json)), "comments": JSON(comments.sorted().map(\.description)),
    ]
    if !attempts.isEmpty { object["attempts"] = Self.json(attempts.mapValues(\.json)) }
    return .object(object)
  }

  private static func json(_ entries: [IssueField: JSON]) -> JSON {
    JSON(Dictionary(uniqueKeysWithValues: entries.map { ($0.key.rawValue, $0.value) }))
  }
}

extension Receipt.Sending {
  fileprivate init?(_ json: JSON) {
    guard let revision = json["revision"].integer, let mark = json["mark"].string else { return nil }
    self.init(revision: revision, mark: mark)
  }

  fileprivate var json: JSON { ["revision": JSON(revision), "mark": JSON(mark)] }
}

extension Receipt.Attempt {
  fileprivate init?(_ json: JSON) {
    guard let sending = Receipt.Sending(json), let updated = json["issueUpdated"].timestamp else { return nil }
    self.init(revision: sending.revision, mark: sending.mark, issueUpdated: updated)
  }

  fileprivate var json: JSON { ["revision": JSON(revision), "mark": JSON(mark), "issueUpdated": JSON(issueUpdated)] }
}
