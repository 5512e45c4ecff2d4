import TransitCore

/// Reads the JSON of one Trello board.
struct TrelloReader {
  private let board: JSON
  private let lists: [String: JSON]
  private let members: [String: JSON]
  private let customFields: [String: JSON]
  private let checklists: [String: JSON]
  private let checklistsByCard: [String?: [JSON]]
  private let comments: [String: [JSON]]

  init(_ board: JSON) {
    func byID(_ key: String) -> [String: JSON] {
      Dictionary(board[key].items.map { ($0["id"].plainText ?? "", $0) }) { first, _ in first }
    }
    self.board = board
    lists = byID("lists")
    members = byID("members")
    customFields = byID("customFields")
    checklists = byID("checklists")
    checklistsByCard = Dictionary(grouping: board["checklists"].items) { $0["idCard"].plainText }
    let said = board["actions"].items.filter { $0["type"] == "commentCard" }
    let onlyCard = board["cards"].items.count == 1 ? board["cards"].items[0]["id"].plainText : nil
    comments = Dictionary(grouping: said) { $0["data"]["card"]["id"].plainText ?? onlyCard ?? "" }
  }

  /// A board with one card that was exported alone. Only its actions name its board and its list.
  static func board(around card: JSON) -> JSON {
    let mentions = card["actions"].items.map { $0["data"] } + [card]
    let lists = mentions.flatMap { [$0["listAfter"], $0["list"]] }.filter { $0["name"] != .null }
    let board = mentions.map { $0["board"] }.first { $0["id"] == card["idBoard"] } ?? .null
    return [
      "name": board["name"], "cards": [card], "lists": .array(lists), "members": card["members"],
      "actions": card["actions"],
    ]
  }

  func read(into content: inout SourceContent) {
    for (index, card) in board["cards"].items.enumerated() {
      guard var fields = content.fields(of: card, at: "card \(index + 1)") else { continue }
      var item = SourceItem(at: "card \(content.items.count + 1)")
      read(&fields, into: &item)
      readStatus(&fields, into: &item)
      fields.dropKeys { $0.hasPrefix("id") || Self.derivedKeys.contains($0) }
      fields.dropValues(equalTo: false)
      fields.keepRest(in: &item)
      content.items.append(item)
    }
    let mostActions = 1000
    if board["actions"].items.count >= mostActions {
      content.notes.append(
        "Trello exports only a board's last \(mostActions) actions, so older comments may be missing.")
    }
  }

  /// They count or repeat what the card has, or say how Trello draws it.
  private static let derivedKeys: Set<String> = [
    "badges", "limits", "cover", "descdata", "shortlink", "shorturl", "nodeid", "checkitemstates", "email", "actions",
    "members", "list", "board",
  ]

  private func read(_ fields: inout LooseFields, into item: inout SourceItem) {
    let id = fields.take("id").plainText
    item.globalID = id
    item.id = fields.take("idshort").plainText
    item.url = fields.take("url").plainText
    item.project = board["name"].plainText
    item.title = fields.take("name").plainText
    item.created = id.flatMap(Self.creationDate(ofID:))
    item.updated = fields.take("datelastactivity").plainText
    item.labels = fields.take("labels").items.compactMap { $0.name ?? $0["color"].plainText }
    let people = fields.take("idmembers").items.compactMap(\.plainText)
    item.assign(people.map { members[$0]?["username"].plainText ?? members[$0]?["fullName"].plainText ?? $0 })
    let listed = fields.take("idchecklists").items.compactMap { checklists[$0.plainText ?? ""] }
    let namingCard = id.flatMap { checklistsByCard[$0] } ?? []
    let own = listed + namingCard.filter { !listed.contains($0) }
    let embedded = fields.take("checklists").items
    let passages =
      [fields.take("desc").plainText] + Self.inOrder(own.isEmpty ? embedded : own).map(Self.text(ofChecklist:))
    item.description = passages.compactMap { $0 }.joined(separator: "\n\n")
    item.comments = (comments[id ?? ""] ?? []).map {
      SourceItem.Comment(
        id: $0["id"].plainText,
        author: $0["memberCreator"]["username"].plainText ?? $0["memberCreator"]["fullName"].plainText,
        date: $0["date"].plainText, text: $0["data"]["text"].plainText ?? "")
    }
    item.plan.add(fields.take("start").plainText, to: .deferDate)
    item.plan.add(fields.take("pos").plainText, to: .rank)
    for value in fields.take("customfielditems").items {
      let field = customFields[value["idCustomField"].plainText ?? ""] ?? .null
      let chosen = field["options"].items.first { $0["id"] == value["idValue"] }?["value"] ?? value["value"]
      item.keep(field["name"].plainText ?? "custom field", chosen.object?.members.first?.value.plainText)
    }
    for attachment in fields.take("attachments").items { item.keep("attachments", attachment["url"].plainText) }
  }

  private func readStatus(_ fields: inout LooseFields, into item: inout SourceItem) {
    let list = lists[fields.take("idlist").plainText ?? ""] ?? .null
    item.status = list["name"].plainText
    let isArchived = fields.take("closed") == true || list["closed"] == true
    if fields.take("duecomplete") == true {
      item.forcedStatus = .first(.done)
      item.ended = fields.take("datecompleted").plainText
    } else if isArchived {
      item.isPutAway = true
    }
  }

  /// An id starts with the second that it was made in.
  private static func creationDate(ofID id: String) -> String? {
    guard id.utf8.count == 24, let seconds = UInt32(id.prefix(8), radix: 16) else { return nil }
    return Timestamp(seconds: Int64(seconds)).description
  }

  private static func text(ofChecklist checklist: JSON) -> String? {
    let lines = inOrder(checklist["checkItems"].items).map {
      "- [\($0["state"] == "complete" ? "x" : " ")] \($0["name"].plainText?.printable ?? "")"
    }
    return (["## \(checklist["name"].plainText?.printable ?? "Checklist")\n"] + lines).joined(separator: "\n")
  }

  private static func inOrder(_ things: [JSON]) -> [JSON] {
    func position(_ thing: JSON) -> Double { thing["pos"].plainText.flatMap { Double($0) } ?? 0 }
    return things.sorted { position($0) < position($1) }
  }
}
