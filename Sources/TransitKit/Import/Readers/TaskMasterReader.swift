import TransitCore

/// Reads the tasks of one tag of Task Master's `tasks.json`.
///
/// Ids repeat between tags, so outside the main tag an id starts with its tag, which is also a label.
struct TaskMasterReader {
  private static let mainTag = "master"
  private let tag: String

  static func read(_ file: JSONObject, into content: inout SourceContent) {
    // Older files have no tags.
    let tags = file["tasks"]?.array == nil ? file.members.map { ($0.key, $0.value) } : [(mainTag, JSON.object(file))]
    for (tag, group) in tags {
      TaskMasterReader(tag: tag).read(group["tasks"].array ?? [], under: nil, into: &content)
    }
  }

  private func read(_ tasks: [JSON], under parent: String?, into content: inout SourceContent) {
    let siblings = Set(tasks.compactMap { $0["id"].plainText })
    func fullID(_ id: String) -> String {
      guard let parent, siblings.contains(id), !id.contains(".") else { return id }
      return parent + "." + id
    }
    for (index, task) in tasks.enumerated() {
      let position = parent.map { "subtask \(index + 1) of task \($0)" } ?? "task \(index + 1)"
      let place = "\(position) under \(tag.quoted)"
      guard var fields = content.fields(of: task, at: place) else { continue }
      var item = SourceItem(at: place)
      let id = fields.take("id").plainText.map(fullID)
      item.id = id.map(name)
      item.title = fields.take("title").plainText
      item.description = fields.takeText(["description": nil, "details": "Details", "teststrategy": "Test strategy"])
      item.status = fields.take("status").plainText
      item.priority = fields.take("priority").plainText
      item.assignee = fields.take("assignee").plainText
      item.created = fields.take("createdat").plainText
      item.updated = fields.take("updatedat").plainText
      item.labels = fields.take("tags").items.compactMap(\.name) + (tag == Self.mainTag ? [] : [tag])
      item.blockers = fields.take("dependencies").items.compactMap(\.plainText).map { name(fullID($0)) }
      item.plan.add(parent.map(name), to: .parent)
      // Where a subtask stands says more than these do, which are often "undefined".
      _ = fields.take("parentid", "parenttaskid")
      let subtasks = fields.take("subtasks").array ?? []
      fields.keepRest(in: &item)
      content.items.append(item)
      read(subtasks, under: id, into: &content)
    }
  }

  private func name(_ id: String) -> String { tag == Self.mainTag ? id : "\(tag)-\(id)" }
}
