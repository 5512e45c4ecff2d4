import TransitCore
import TransitGit
import TransitSystem

/// What a clone has found for one person's inbox, and what they have read. It holds no text that anyone has typed.
struct InboxState: Equatable {
  struct Entry: Equatable {
    let key: String
    let kind: InboxItem.Kind
    let task: RecordID
    let actor: String
    let date: Timestamp
    /// The comment that it is about, or else what to say. With neither, the task as it is now has the text.
    var comment: RecordID?
    var sentence: String?

    /// - Parameter write: What tells it from any other of its kind about the task, in every copy of its commit.
    init(
      _ kind: InboxItem.Kind, on task: RecordID, write: String, by actor: String, at date: Timestamp,
      saying sentence: String? = nil
    ) {
      key = String(Fingerprint.of("\(kind.rawValue) \(task) \(write)".bytes), radix: 36)
      (self.kind, self.task, self.actor, self.date, self.sentence) = (kind, task, actor, date, sentence)
    }
  }

  /// The commits up to which it has looked, the latest last.
  var tips: [ObjectID] = []
  /// The tasks that the person has made, and those that they have commented on.
  var made: Set<RecordID> = []
  var discussed: Set<RecordID> = []
  /// In the order of their arrival.
  private(set) var unread: [Entry] = []
  /// A rebase, a squash or a rewritten history brings the same writes again, in other commits.
  private var knownKeys: Set<String> = []

  init(file: String) {
    guard let json = try? JSON(parsing: Files.read(file) ?? []) else { return }
    func words(_ key: String) -> [String] { json[key].string?.pieces(separatedBy: " ") ?? [] }
    tips = words("tips").compactMap { ObjectID($0) }
    made = Set(words("made").compactMap { RecordID($0) })
    discussed = Set(words("discussed").compactMap { RecordID($0) })
    knownKeys = Set(words("known"))
    unread = (json["unread"].array ?? []).compactMap(Entry.init)
  }

  mutating func add(_ entry: Entry) {
    if knownKeys.insert(entry.key).inserted { unread.append(entry) }
  }

  mutating func markAsRead(_ keys: Set<String>) { unread.removeAll { keys.contains($0.key) } }

  var file: [UInt8] {
    func words(_ items: some Sequence<some CustomStringConvertible>) -> JSON {
      .string(items.map(\.description).joined(separator: " "))
    }
    let json: JSON = [
      "tips": words(tips), "made": words(made), "discussed": words(discussed), "known": words(knownKeys),
      "unread": .array(unread.map(\.json)),
    ]
    return json.line()
  }
}

extension InboxState.Entry {
  fileprivate var json: JSON {
    [
      "key": .string(key), "kind": .string(kind.rawValue), "task": JSON(task), "actor": .string(actor),
      "date": JSON(date),
      "comment": JSON(comment?.description), "sentence": JSON(sentence),
    ]
  }

  fileprivate init?(_ json: JSON) {
    guard let key = json["key"].string, let kind = json["kind"].string,
      let task = json["task"].string.flatMap({ RecordID($0) }),
      let date = json["date"].string.flatMap({ Timestamp($0) })
    else { return nil }
    (self.key, self.kind, self.task, self.date) = (key, InboxItem.Kind(rawValue: kind), task, date)
    (actor, sentence) = (json["actor"].string ?? "", json["sentence"].string)
    comment = json["comment"].string.flatMap { RecordID($0) }
  }
}
