import TransitKit

// The JSON of milestones, sprints, links and graphs. As for tasks, its keys are a promise.

extension TaskSummary {
  /// A task as another task's JSON names it.
  package var briefJSON: JSON {
    ["taskId": JSON(id), "displayId": JSON(number), "name": .string(name), "status": .string(status.rawValue)]
  }
}

extension TaskDetail.Link {
  var json: JSON {
    [
      "kind": .string(kind.rawValue), "taskId": JSON(taskID), "displayId": JSON(task?.number), "name": JSON(task?.name),
      "status": JSON(task?.status.rawValue),
    ]
  }
}

extension ProjectDirectory {
  package func fields(of milestone: Milestone, progress: TaskProgress, estimate: Amount?) -> JSONObject {
    [
      "milestoneId": JSON(milestone.id), "name": .string(milestone.name), "status": .string(milestone.status.rawValue),
      "projectId": JSON(milestone.projectID), "projectName": JSON(self[milestone.projectID]?.name),
      "description": JSON(milestone.description), "dueDate": JSON(milestone.dueDate?.description),
      "creationDate": JSON(milestone.creationDate), "progress": progress.json, "estimate": JSON(estimate),
    ]
  }
}

extension StoreView {
  package func json(_ milestones: [Milestone]) throws -> [JSON] {
    let members = try members(of: milestones)
    return milestones.map { milestone in
      let tasks = members[milestone.id] ?? []
      return .object(
        projects.fields(of: milestone, progress: TaskProgress(of: tasks.map(\.status)), estimate: tasks.estimate))
    }
  }

  package func json(_ detail: MilestoneDetail) throws -> JSON {
    var object = projects.fields(of: detail.milestone, progress: detail.progress, estimate: detail.tasks.estimate)
    object["tasks"] = try json(detail.tasks)
    object["burnUp"] = detail.burnUp.json
    object["superseded"] = detail.milestone.losers.json
    return .object(object)
  }

  /// The milestones of some projects, or of every one that is not archived.
  package func milestones(in chosen: [ProjectReference], includingAll: Bool) throws -> [Milestone] {
    let usual = includingAll ? projects.all : projects.current
    let ids = Set(try chosen.isEmpty ? usual.map(\.id) : chosen.map { try projects.find($0).id })
    return projects.milestones.filter { ids.contains($0.projectID) && (includingAll || !$0.hasEnded) }
  }
}

extension Sprint {
  package var fields: JSONObject {
    [
      "sprintId": JSON(id), "name": .string(name), "startDate": .string(startDate.description),
      "endDate": .string(endDate.description),
      "status": isClosed ? "closed" : "open",
    ]
  }
}

extension SprintDetail {
  package var fields: JSONObject {
    let own: JSONObject = [
      "current": .bool(isCurrent), "estimate": JSON(tasks.estimate), "velocity": JSON(sprint.result?.done.amount),
      "superseded": sprint.losers.json,
    ]
    return JSONObject(sprint.fields.members + own.members + figures.json.members)
  }
}

extension TaskGraph {
  package var json: JSON {
    let edges = edges.map { edge -> JSON in
      ["from": JSON(edge.from), "to": JSON(edge.to), "kind": edge.isSubtask ? "subtask" : "blocker"]
    }
    return ["tasks": .array(tasks.map(\.briefJSON)), "edges": .array(edges)]
  }
}

extension [ChecklistItem] {
  var json: JSON { .array(map { ["text": .string($0.text), "done": .bool($0.isDone)] }) }
}

extension StoreDiff.Mention {
  /// It has every key of a change, so that one reader serves both kinds of store.
  var json: JSON {
    [
      "taskId": JSON(task.id), "displayId": JSON(task.number), "name": .string(task.name),
      "change": closes ? "closes" : "mentioned",
      "fields": [:], "status": .string(task.status.rawValue), "checklist": task.checklist.json,
      "commits": JSON(commits.map(\.commit)),
    ]
  }
}
