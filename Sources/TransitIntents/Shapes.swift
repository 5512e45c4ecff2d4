import TransitKit

// The JSON that commands, intents and MCP tools print. These keys are a promise: add to them, never change them.

extension StoreView {
  /// A task as it appears in a list.
  package func json(_ task: TaskSummary) -> JSON { .object(projects.fields(of: task, branch: branches[task.id])) }

  package func json(_ tasks: [TaskSummary]) -> JSON { .array(tasks.map(json)) }

  /// A task as it appears alone.
  package func json(of task: some TaskNaming) throws -> JSON {
    let detail = try detail(of: task.taskReference)
    return projects.json(detail, branch: branches[detail.task.id])
  }

  package func json(_ projects: [Project]) throws -> [JSON] {
    let counts = try activeCounts()
    return projects.map { project in
      [
        "projectId": JSON(project.id), "name": .string(project.name), "description": .string(project.description),
        "color": .string(project.color.description), "gitRepo": JSON(project.gitRepo),
        "archived": .bool(project.isArchived),
        "activeTaskCount": JSON(counts[project.id] ?? 0),
      ]
    }
  }
}

extension ProjectDirectory {
  package func fields(of task: TaskSummary, branch: String?) -> JSONObject {
    var object: JSONObject = [
      "taskId": JSON(task.id), "displayId": JSON(task.number), "name": .string(task.name),
      "status": .string(task.status.rawValue),
      "type": .string(task.type.rawValue), "projectId": JSON(task.projectID),
      "projectName": JSON(self[task.projectID]?.name),
      "completionDate": JSON(task.completionDate), "lastStatusChangeDate": JSON(task.lastStatusChangeDate),
      "creationDate": JSON(task.creationDate), "priority": JSON(task.priority?.rawValue),
      "assignee": JSON(task.assignee),
      "labels": JSON(task.labels),
    ]
    if let branch { object["branch"] = .string(branch) }
    return object
  }

  package func json(_ detail: TaskDetail, branch: String?) -> JSON {
    let task = detail.task
    var object = fields(of: task.summary, branch: branch)
    object["description"] = JSON(task.description)
    object["metadata"] = JSON(task.metadata.mapValues(JSON.string))
    object["blockedBy"] = .array(task.blockedBy.map { JSON($0) })
    object["comments"] = .array(detail.comments.map(\.json))
    object["superseded"] = JSON(task.superseded.mapValues { JSON($0) })
    return .object(object)
  }
}

extension TaskComment {
  package var json: JSON {
    ["commentId": JSON(id), "author": .string(author), "creationDate": JSON(creationDate), "text": .string(text)]
  }
}

extension StoreDiff {
  /// The changes to tasks. Comments that came or went are the field `comments`.
  package var json: JSON {
    .array(
      tasks.map { task in
        var fields = JSONObject()
        for field in task.change?.fields ?? [] {
          let values = [field.from, field.to].map { field.field.isProse ? JSON(field.field.text(of: $0)) : $0 }
          fields[field.field.name] = ["from": values[0], "to": values[1]]
        }
        if !task.comments.isEmpty {
          fields["comments"] = [
            "from": .array(task.comments.compactMap { $0.old?.comment?.json }),
            "to": .array(task.comments.compactMap { $0.new?.comment?.json }),
          ]
        }
        let kind = task.change.map { $0.old == nil ? "added" : $0.new == nil ? "removed" : "changed" } ?? "changed"
        return [
          "taskId": JSON(task.task.id), "displayId": JSON(task.task.number), "name": .string(task.task.name),
          "change": .string(kind),
          "fields": .object(fields),
        ]
      })
  }
}
