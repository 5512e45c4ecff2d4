import TransitKit

/// What has been read is the clone's own note, so this changes nothing in the store.
package struct ShowInbox: StoreOperation {
  package static let signature = Signature(
    "inbox", "What others did that concerns you.", takes: [Parameter("read", .boolean, "Clear it")], effect: .reads,
    tool: .unlisted(resultKey: "items"))

  private let isRead: (@Sendable (InboxItem) -> Bool)?

  package init(clearing: Bool) { isRead = clearing ? { @Sendable _ in true } : nil }

  /// Clears only what the user has been shown.
  package init(clearing ids: Set<String>) { isRead = { ids.contains($0.id) } }

  package init(_ input: Input) { self.init(clearing: input["read"] == true) }

  package func run(on store: TaskStore) throws -> [InboxItem] { try store.inbox(markingAsRead: isRead) }

  package func json(of items: [InboxItem], on store: TaskStore, for fields: FieldSelection?) -> JSON {
    .array(items.map(\.json))
  }
}

package struct ShowDigest: ReadOperation {
  package static let signature = Signature(
    "show-digest", "What finished, started, is blocked or waiting, and has stood still.",
    takes: [Parameter("since", .string), .query, .fields], effect: .reads, tool: .unlisted())

  private let since: String
  private let query: TaskQuery

  package init(since: String?, matching query: TaskQuery) { (self.since, self.query) = (since ?? "1d", query) }

  package init(_ input: Input) throws {
    self.init(since: input.string("since"), matching: try TaskQuery(parsing: input.string(Parameter.query.name) ?? ""))
  }

  package func answer(from view: StoreView) throws -> Digest {
    try view.digest(since: Timestamp(parsing: since, now: view.time), matching: query)
  }

  package func json(of digest: Digest, in view: StoreView, for fields: FieldSelection?) throws -> JSON {
    let still = zip(try view.json(digest.still.map(\.task), for: fields).array ?? [], digest.still).map {
      $0.adding(["lastChangeDate": JSON($1.since)])
    }
    let lists = [
      ("finished", digest.finished), ("started", digest.started), ("blocked", digest.blocked),
      ("waiting", digest.waiting),
    ]
    let members = try lists.map { JSONObject.Member($0, try view.json($1, for: fields)) }
    return .object(JSONObject([.init("since", JSON(digest.since))] + members + [.init("still", .array(still))]))
  }
}

/// One step of a watch, for a program that would rather ask.
package struct QueryChanges: StoreOperation {
  package static let signature = Signature(
    "query-changes", "The changes after a commit, and the commit to go on from.",
    takes: [Parameter("since", .string), .query], effect: .reads, tool: .unlisted())

  private let since: String?
  private var query: TaskQuery?

  package init(since: String?, matching text: String) throws {
    self.since = since
    query = text.trimmed.isEmpty ? nil : try TaskQuery(parsing: text)
    query?.includesAll = true
  }

  package init(_ input: Input) throws {
    try self.init(since: input.string("since"), matching: input.string(Parameter.query.name) ?? "")
  }

  package func feed(on store: TaskStore) throws -> ChangeFeed { try store.changeFeed(since: since, matching: query) }

  package func run(on store: TaskStore) throws -> (commits: [HistoryEntry], next: String?) {
    var feed = try feed(on: store)
    return (try store.takeChanges(from: &feed), feed.position)
  }

  package func json(
    of output: (commits: [HistoryEntry], next: String?), on store: TaskStore, for fields: FieldSelection?
  ) -> JSON {
    ["commits": .array(output.commits.map(\.changeJSON)), "next": JSON(output.next)]
  }
}

extension InboxItem {
  package var json: JSON {
    var object: JSONObject = [
      "kind": .string(kind.rawValue), "displayId": JSON(task.number), "name": .string(task.name),
      "actor": .string(actor),
      "date": JSON(date), "text": .string(text),
    ]
    if task.number == nil { object["taskId"] = JSON(task.id) }
    return .object(object)
  }
}

extension HistoryEntry {
  /// As a watch prints it.
  package var changeJSON: JSON {
    ["commit": .string(commit), "actor": .string(actor ?? author), "date": JSON(date), "changes": diff?.json ?? []]
  }
}
