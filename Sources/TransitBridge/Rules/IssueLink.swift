import TransitCore

/// What a task's file says of its issue: which one it is, and the last state that both sides agreed on.
struct IssueLink {
  let forge: String
  var repository: String
  let number: Int
  let issueID: Int
  private let issueCreated: Timestamp
  /// How many of the authority's receipts for the task `agreed` takes account of.
  var revision = 0
  var agreed: IssueValues = [:]
  /// When the issue had last changed, as of the link's own last change. An older reading of it must not be merged.
  private(set) var issueUpdated: Timestamp?
  /// The marks of values that the forge would not take, which are not sent again. A set has one for each such item.
  var declined: [IssueField: String] = [:]
  /// The same for comments, by id.
  var declinedComments: [String: String] = [:]
  /// The forge's ids for the agreed labels, by name.
  var labelIDs: [String: Int] = [:]
  /// The agreed milestone, on the forge and here.
  var milestoneIDs: (theirs: Int, ours: RecordID)?
  var renamedLabels: [String: String] = [:]
  /// The fields from which a secret has been taken out here, and not yet there.
  var redacted: Set<IssueField> = []
  var sentComments: Set<RecordID> = []
  /// The comments that were not written for the issue, and that someone has since asked to send.
  var releasedComments: Set<RecordID> = []
  /// The keys that it was read with, so that a later release's are kept.
  private var stored: [String: JSON] = [:]

  init(to issue: ForgeIssue, in repository: String, on kind: ForgeKind) {
    forge = kind.rawValue
    self.repository = repository
    number = issue.number
    issueID = issue.id
    issueCreated = issue.created
  }

  init?(of task: TaskRecord) {
    guard let json = task.unknown[BridgeKeys.issue], let forge = json["forge"].string,
      let repository = json["repository"].string, let number = json["issue"].integer, let id = json["issueId"].integer,
      let created = json["issueCreated"].timestamp
    else { return nil }
    self.forge = forge
    self.repository = repository
    self.number = number
    issueID = id
    issueCreated = created
    issueUpdated = json["issueUpdated"].timestamp
    revision = json["revision"].integer ?? 0
    sentComments = Set(json["sentComments"].strings.compactMap { RecordID($0) })
    releasedComments = Set(json["releasedComments"].strings.compactMap { RecordID($0) })
    for field in IssueField.allCases {
      agreed[field] = field.value(json[field.rawValue])
      declined[field] = json["declined"][field.rawValue].string
    }
    redacted = Set(json[BridgeKeys.redacted].strings.compactMap(IssueField.init))
    declinedComments = json["declinedComments"].object?.dictionary.compactMapValues(\.string) ?? [:]
    labelIDs = json["labelIds"].object?.dictionary.compactMapValues(\.integer) ?? [:]
    renamedLabels = json[BridgeKeys.renamedLabels].object?.dictionary.compactMapValues(\.string) ?? [:]
    if let (theirs, ours) = json["milestoneIds"].string?.cut(at: " "), let theirs = Int(theirs),
      let ours = RecordID(ours)
    {
      milestoneIDs = (theirs, ours)
    }
    stored = json.object?.dictionary ?? [:]
  }

  /// What tells its issue from every other.
  var issueKey: String { "\(forge) \(issueID) \(issueCreated)" }

  /// Whether it names an issue, under any name of the repository. A number alone could be another host's.
  func names(_ issue: ForgeIssue, on kind: ForgeKind) -> Bool {
    forge == kind.rawValue && number == issue.number && issueID == issue.id && issueCreated == issue.created
  }

  /// - Parameters:
  ///   - task: The task to link.
  ///   - issue: The reading that it was compared with. That it is a later one is no cause to change the file.
  func write(to task: inout TaskRecord, asOf issue: ForgeIssue) {
    var keys = stored
    keys["forge"] = JSON(forge)
    keys["repository"] = JSON(repository)
    keys["issue"] = JSON(number)
    keys["issueId"] = JSON(issueID)
    keys["issueCreated"] = JSON(issueCreated)
    keys["revision"] = revision == 0 ? nil : JSON(revision)
    keys["sentComments"] = Self.json(sentComments)
    keys["releasedComments"] = Self.json(releasedComments.subtracting(sentComments))
    let marks = Dictionary(uniqueKeysWithValues: declined.map { ($0.key.rawValue, JSON($0.value)) })
    keys["declined"] = marks.isEmpty ? nil : JSON(marks)
    keys["declinedComments"] = declinedComments.isEmpty ? nil : JSON(declinedComments.mapValues { JSON($0) })
    keys["labelIds"] = labelIDs.isEmpty ? nil : JSON(labelIDs.mapValues { JSON($0) })
    keys[BridgeKeys.renamedLabels] = renamedLabels.isEmpty ? nil : JSON(renamedLabels.mapValues { JSON($0) })
    keys[BridgeKeys.redacted] = redacted.isEmpty ? nil : JSON(redacted.map(\.rawValue).sorted())
    keys["milestoneIds"] = milestoneIDs.map { .string("\($0.theirs) \($0.ours)") }
    for field in IssueField.allCases {
      let value = agreed[field] ?? []
      keys[field.rawValue] = value.isEmpty ? nil : field.json(value)
    }
    guard keys != stored else { return }
    keys["issueUpdated"] = JSON(issue.updated)
    task.unknown[BridgeKeys.issue] = JSON(keys)
  }

  private static func json(_ ids: Set<RecordID>) -> JSON? {
    guard !ids.isEmpty else { return nil }
    return JSON(ids.sorted().map(\.description))
  }
}
