import TransitCore

/// Reads one record of each JSON format. Each returns the reason if the record is not a task.
enum TrackerRecords {
  static func beads(_ fields: inout LooseFields, into item: inout SourceItem) -> String? {
    // "_type" says what kind of record it is, and is looked up without its underscore.
    let kind = fields.take("type").plainText
    item.status = fields.take("status").plainText
    if kind == "memory" { return "memory" }
    if fields.take("ephemeral") == true { return "ephemeral" }
    if item.status?.looseKey == "tombstone" { return "deleted (tombstone)" }
    item.id = fields.take("id").plainText
    item.title = fields.take("title").plainText
    item.assignee = fields.take("assignee").plainText
    item.type = fields.take("issuetype").plainText ?? (kind == "issue" ? nil : kind)
    item.priority = fields.take("priority").plainText.map { Int($0) == nil ? $0 : "P" + $0 }
    item.description = fields.takeText([
      "description": nil, "design": "Design", "acceptancecriteria": "Acceptance criteria", "notes": "Notes",
    ])
    item.labels = fields.take("labels").items.compactMap(\.name)
    item.created = fields.take("createdat").plainText
    item.updated = fields.take("updatedat").plainText
    item.ended = fields.take("closedat").plainText
    for link in fields.take("dependencies").items {
      guard let target = link["depends_on_id"].plainText ?? link["id"].plainText ?? link.string else { continue }
      let type = (link["type"].string ?? link["dependency_type"].string ?? "blocks").trimmed.lowercased().replacing(
        "_", with: "-")
      let isOwn = link["issue_id"] == .null || link["issue_id"].plainText == item.id
      if isOwn, ["blocks", "waitsfor", "conditionalblocks"].contains(type.folded) {
        item.blockers.append(target)
      } else if isOwn, type.folded == "supersedes" {
        // beads puts this link on the issue that was replaced.
        item.successors.append(target)
      } else {
        item.keep(type, isOwn ? target : link.compactText)
      }
    }
    item.comments = fields.take("comments").items.map {
      SourceItem.Comment(
        id: $0["id"].plainText, author: $0["author"].plainText, date: $0["created_at"].plainText,
        text: $0["text"].plainText ?? "")
    }
    return nil
  }

  static func taskwarrior(_ fields: inout LooseFields, into item: inout SourceItem) -> String? {
    _ = fields.take("id", "urgency")
    item.id = fields.take("uuid").plainText?.lowercased()
    item.globalID = item.id
    item.title = fields.take("description").plainText
    item.status = fields.take("status").plainText
    item.project = fields.take("project").plainText
    item.priority = fields.take("priority").plainText
    item.created = fields.take("entry").plainText
    item.updated = fields.take("modified").plainText
    item.ended = fields.take("end").plainText
    let start = fields.take("start").plainText
    if let start, item.status?.looseKey == "pending" {
      item.status = "started"
      item.updated = start
    } else {
      item.keep("start", start)
    }
    item.labels = fields.take("tags").items.compactMap(\.name)
    item.blockers = fields.take("depends").items.compactMap { $0.string?.lowercased() }
    item.comments = fields.take("annotations").items.map {
      SourceItem.Comment(date: $0["entry"].plainText, text: $0["description"].plainText ?? "")
    }
    return nil
  }

  static func github(_ fields: inout LooseFields, into item: inout SourceItem) -> String? {
    if fields.take("pullrequest") != .null { return "pull request" }
    item.id = fields.take("number").plainText
    item.url = fields.take("htmlurl", "url").plainText
    item.globalID = item.url?.lowercased()
    item.title = fields.take("title").plainText
    item.description = fields.take("body").plainText
    let state = fields.take("state").plainText?.lowercased()
    let reason = fields.take("statereason").plainText?.looseKey
    item.created = fields.take("createdat").plainText
    item.updated = fields.take("updatedat").plainText
    item.ended = fields.take("closedat").plainText
    let isClosed = state == "closed" || (state == nil && (fields.take("closed") == true || item.ended != nil))
    item.status = !isClosed ? state : reason == "notplanned" ? "not planned" : reason == "duplicate" ? reason : "closed"
    item.type = fields.take("issuetype", "type").name
    item.labels = fields.take("labels").items.compactMap(\.name)
    item.assign(fields.take("assignees", "assignee").items.compactMap(\.name))
    let milestone = fields.take("milestone")
    item.plan.add(milestone.name, to: .milestone)
    item.milestoneDue = milestone["dueOn"].plainText ?? milestone["due_on"].plainText
    item.plan.add(issues(in: fields.take("parent", "parentissueurl"), beside: item.url).first, to: .parent)
    item.blockers = issues(in: fields.take("blockedby"), beside: item.url)
    item.blocked = issues(in: fields.take("blocking"), beside: item.url)
    item.keep("author", fields.take("author", "user").name)
    // The REST form gives a count of comments, not the comments.
    let comments = fields.take("comments")
    item.keep("comments", comments.integer.flatMap { $0 > 0 ? "\($0) not in the export" : nil })
    item.comments = (comments.array ?? []).map {
      SourceItem.Comment(
        id: $0["id"].plainText, author: $0["author"].name ?? $0["user"].name,
        date: $0["createdAt"].plainText ?? $0["created_at"].plainText,
        text: $0["body"].plainText ?? "")
    }
    // These name the same issue again, for the API.
    _ = fields.take("id", "nodeid", "repositoryurl", "labelsurl", "commentsurl", "eventsurl", "timelineurl")
    return nil
  }

  /// The numbers of the issues that a field names. One of another repository goes by its address.
  private static func issues(in field: JSON, beside url: String?) -> [String] {
    func repository(_ url: String) -> [String] {
      Array(url.lowercased().pieces(separatedBy: "/").dropLast(2).suffix(2))
    }
    return (field["nodes"].array ?? field.items).compactMap { issue in
      guard let address = issue["url"].string ?? issue.string, address.contains("/") else {
        return issue.object == nil ? issue.plainText : issue["number"].plainText
      }
      let isNear = url.map { repository($0) == repository(address) } ?? true
      return isNear ? address.pieces(separatedBy: "/").last : address
    }
  }
}
