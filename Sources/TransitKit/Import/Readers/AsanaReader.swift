import TransitCore

/// Reads the tasks of Asana's JSON, with the subtasks that are nested in them.
enum AsanaReader {
  /// They count or repeat what the task has.
  private static let derivedKeys: Set = [
    "resourcetype", "hearted", "hearts", "liked", "likes", "numhearts", "numlikes", "numsubtasks", "followers",
    "workspace", "htmlnotes",
    "assigneestatus", "assigneesection", "completedby",
  ]

  static func read(_ tasks: [JSON], under parent: SourceItem? = nil, into content: inout SourceContent) {
    for task in tasks {
      let place = "task \(content.items.count + content.invalid.count + 1)"
      guard var fields = content.fields(of: task, at: place) else { continue }
      var item = SourceItem(at: place)
      read(&fields, into: &item)
      item.infer(project: parent?.project)
      item.plan.add(fields.take("parent")["gid"].plainText ?? parent?.id, to: .parent)
      let subtasks = fields.take("subtasks").array ?? []
      fields.dropKeys(where: derivedKeys.contains)
      fields.dropValues(equalTo: "default_task")
      fields.keepRest(in: &item)
      // Asana leaves one where the return key was pressed once too often.
      guard
        item.title?.trimmed.nonEmpty != nil || item.description?.nonEmpty != nil || !subtasks.isEmpty
          || !item.comments.isEmpty
      else {
        content.passedOver["empty task", default: 0] += 1
        continue
      }
      content.items.append(item)
      read(subtasks, under: item, into: &content)
    }
  }

  /// A subtask that is in the project too is listed twice.
  static func removeRepeats(from items: inout [SourceItem]) {
    var seen: Set<String> = []
    items.removeAll { item in item.id.map { !seen.insert($0).inserted } ?? false }
  }

  private static func read(_ fields: inout LooseFields, into item: inout SourceItem) {
    item.id = fields.take("gid", "id").plainText
    item.globalID = item.id
    item.url = fields.take("permalinkurl").plainText
    item.title = fields.take("name").plainText
    item.description = fields.take("notes").plainText
    item.assignee = fields.take("assignee").name
    item.labels = fields.take("tags").items.compactMap(\.name)
    item.created = fields.take("createdat").plainText
    item.updated = fields.take("modifiedat").plainText
    item.ended = fields.take("completedat").plainText
    let memberships = fields.take("memberships").items
    item.status = memberships.lazy.compactMap { $0["section"].name }.first { $0 != "Untitled section" }
    item.project = (fields.take("projects").items + memberships.map { $0["project"] }).lazy.compactMap(\.name).first
    if fields.take("completed") == true { item.forcedStatus = .first(.done) }
    item.plan.add(fields.take("dueon", "dueat").plainText, to: .dueDate)
    item.plan.add(fields.take("starton", "startat").plainText, to: .deferDate)
    item.blockers = fields.take("dependencies").items.compactMap { $0["gid"].plainText }
    item.blocked = fields.take("dependents").items.compactMap { $0["gid"].plainText }
    item.comments = fields.take("stories").items.filter { $0["type"] == "comment" }.map {
      SourceItem.Comment(
        id: $0["gid"].plainText, author: $0["created_by"].name, date: $0["created_at"].plainText,
        text: $0["text"].plainText ?? "")
    }
    for field in fields.take("customfields").items {
      let value = ["display_value", "text_value", "number_value", "enum_value"].lazy.compactMap { field[$0].name }.first
      switch SheetField.byHeader[field.name?.headerKey ?? ""]?.field {
      case .priority: item.priority = value
      case .type: item.type = value
      default: item.keep(field.name ?? "custom field", value)
      }
    }
  }
}
