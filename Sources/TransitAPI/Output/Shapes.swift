import TransitKit

// The JSON that commands, intents and MCP tools print. These keys are a promise: add to them, never change them.

extension StoreView {
  /// Tasks as they appear in a list.
  package func json(_ tasks: [TaskSummary]) throws -> JSON {
    let context = try context(of: tasks, countingSubtasks: false)
    return .array(tasks.map { .object(context.fields(of: $0)) })
  }

  /// A task as it appears alone. If it is to be trimmed to `fields`, its comments are read only if those name them.
  package func json(of task: some TaskNaming, for fields: FieldSelection? = nil) throws -> JSON {
    let detail = try detail(of: task.taskReference, withComments: fields?.needsComments ?? true)
    return projects.json(detail, branch: branches[detail.task.id])
  }

  package func json(_ projects: [Project]) throws -> [JSON] {
    let counts = try activeCounts()
    return projects.map { project in
      [
        "projectId": JSON(project.id), "name": .string(project.name), "description": .string(project.description),
        "color": .string(project.color.description), "gitRepo": JSON(project.gitRepo),
        "archived": .bool(project.isArchived),
        "activeTaskCount": JSON(counts[project.id] ?? 0), "superseded": project.losers.json,
      ]
    }
  }
}

extension ListContext {
  /// A task as it appears in a list.
  package func fields(of task: TaskSummary) -> JSONObject {
    projects.fields(
      of: task, isBlocked: waiting[task.id] != nil, verified: verified[task.id], branch: branches[task.id])
  }
}

extension ProjectDirectory {
  private static let leadingFields: [TaskField] = [.name, .status, .type, .project]
  private static let otherListedFields = TaskField.allCases.filter { $0.isInListJSON && !leadingFields.contains($0) }
  private static let unlistedFields = TaskField.all(leading: [.description, .metadata]).filter { !$0.isInListJSON }

  fileprivate func fields(of task: TaskSummary, isBlocked: Bool, verified: Verification.State?, branch: String?)
    -> JSONObject
  {
    var object = JSONObject()
    object.members.reserveCapacity(TaskField.allCases.count + 10)
    func add(_ key: String, _ value: JSON) { object.members.append(JSONObject.Member(key, value)) }

    add("taskId", JSON(task.id))
    add("displayId", JSON(task.number))
    for field in Self.leadingFields { add(field.key, field.json(task.values[field])) }
    add("projectName", JSON(self[task.projectID]?.name))
    add("completionDate", JSON(task.completionDate))
    add("lastStatusChangeDate", JSON(task.lastStatusChangeDate))
    add("creationDate", JSON(task.creationDate))
    for field in Self.otherListedFields { add(field.key, field.json(task.values[field])) }
    add("milestoneName", JSON(milestone(task.milestoneID)?.name))
    add("sprintName", JSON(sprint(task.sprintID)?.name))
    if case let own = task.workflow.fields, !own.isEmpty {
      add("fields", .object(JSONObject(own.map { JSONObject.Member($0.name, $0.json(of: task.ownFields[$0.name])) })))
    }
    add("blocked", .bool(isBlocked))
    add("verified", JSON(verified?.rawValue))
    if case let words = task.values.unknownWords, !words.isEmpty {
      add("unknownWords", .object(JSONObject(words.map { JSONObject.Member($0.field.key, .string($0.word)) })))
    }
    if let branch { add("branch", .string(branch)) }
    return object
  }

  package func json(_ detail: TaskDetail, branch: String?) -> JSON {
    let task = detail.task
    var object = fields(of: task.summary, isBlocked: detail.isBlocked, verified: detail.verified, branch: branch)
    for field in Self.unlistedFields { object[field.key] = field.json(task.values[field]) }
    object["links"] = .array(detail.links.map(\.json))
    object["linkedFrom"] = .array(detail.linkedFrom.map(\.json))
    object["blockers"] = .array(detail.blockers.map(\.briefJSON))
    object["blocks"] = .array(detail.blocks.map(\.briefJSON))
    object["parent"] = detail.parent?.briefJSON ?? .null
    object["subtasks"] = .array(detail.subtasks.map(\.briefJSON))
    object["progress"] = detail.progress.json
    object["totalEstimate"] = JSON(detail.totalEstimate ?? task.values[.estimate].amount)
    object["checklist"] = task.checklist.json
    object["verification"] = task.verification?.json ?? .null
    object["attachments"] = .array(task.attachments.map(\.json))
    object["comments"] = .array(
      detail.comments.map { comment in
        detail.origin(of: comment).map { comment.json.adding(["from": $0.briefJSON]) } ?? comment.json
      })
    object["superseded"] = task.losers.json
    object["issue"] = task.issueName.map(JSON.string)
    return .object(object)
  }
}

/// The keys that a task's JSON can have.
enum TaskKeys {
  static let inList =
    ["taskId", "displayId"] + TaskField.allCases.filter(\.isInListJSON).map(\.key)
    + [
      "projectName", "milestoneName", "sprintName", "creationDate", "lastStatusChangeDate", "completionDate", "blocked",
      "verified",
    ]
  static let alone =
    TaskField.allCases.filter { !$0.isInListJSON }.map(\.key)
    + [
      "linkedFrom", "blockers", "blocks", "parent", "subtasks", "progress", "totalEstimate", "checklist", "comments",
      "superseded",
    ]
  /// Those that only some commands or tasks give.
  static let occasional =
    [
      "fields", "branch", "depth", "unknownWords", "secondsInStatus", "confirmed", "claim", "context", "issue",
    ] + ofCode
  /// Those that only showing a task gives, since they take a look at the code.
  static let ofCode = ["commits", "files", "releases", "pullRequests", "reverted", "todos", "issueUrl"]
}

extension TaskField {
  /// A set of bare ids says little in a list.
  fileprivate var isInListJSON: Bool { entry.isListed && self != .verification && !(kind.isReference && kind.hasItems) }
}

extension StoreDiff {
  /// The changes to tasks. Comments that came or went are the field `comments`.
  package var json: JSON {
    .array(
      mentions.map { $0.json.adding(["verified": JSON(verified[$0.id]?.rawValue)]) }
        + tasks.map { task in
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
            "change": .string(kind), "verified": JSON(verified[task.id]?.rawValue),
            "fields": .object(fields),
          ]
        })
  }
}

extension SyncReport {
  package var json: JSON {
    let numbered = numbered.map { numbering -> JSON in
      [
        "taskId": JSON(numbering.task.id), "displayId": JSON(numbering.task.number),
        "formerDisplayId": JSON(numbering.formerNumber),
      ]
    }
    let overrides = overrides.map { override -> JSON in
      [
        "id": JSON(override.recordID), "field": .string(override.field), "kept": JSON(override.kept),
        "lost": JSON(override.lost),
      ]
    }
    return [
      "remote": JSON(remote), "branch": JSON(branch), "committedFiles": JSON(committedFiles),
      "receivedFiles": JSON(receivedFiles),
      "pushedCommits": JSON(pushedCommits), "numbered": .array(numbered), "overrides": .array(overrides),
      "receivedCommits": JSON(receivedCommits), "receivedCode": .bool(receivedCode),
      "committedOn": JSON(committedOn), "leftUndone": JSON(leftUndone.map(\.message.commandLineText)),
    ]
  }
}

extension HistoryEntry {
  package var json: JSON {
    [
      "commit": .string(commit), "author": .string(author), "actor": JSON(actor), "date": JSON(date),
      "subject": .string(subject), "changes": diff?.json ?? [],
    ]
  }
}

extension SavedView {
  package var json: JSON {
    let losers: Losers = superseded.isEmpty ? [:] : ["query": superseded]
    return ["name": .string(name), "query": .string(query), "superseded": losers.json]
  }
}

extension LabelCount {
  package var json: JSON { ["name": .string(name), "taskCount": JSON(total), "activeTaskCount": JSON(active)] }
}
