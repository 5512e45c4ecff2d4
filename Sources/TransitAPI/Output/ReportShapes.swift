import TransitKit

extension StoreStatus {
  func json(in view: StoreView) throws -> JSON {
    let untaken: JSON = [
      "branch": JSON(untakenSource), "files": JSON(untakenFiles), "tasks": .array(untakenTasks.map(\.briefJSON)),
    ]
    return [
      "branch": JSON(branch), "remote": JSON(remote), "published": .bool(isPublished), "unpushed": JSON(unpushed),
      "unmerged": JSON(unmerged), "uncommitted": JSON(uncommitted), "unnumbered": try view.json(unnumbered),
      "proposed": JSON(proposed), "outbox": JSON(outbox),
      "mode": .string(mode.rawValue), "refreshed": JSON(lastRefresh), "stale": .bool(isStale),
      "failure": refreshFailure?.json ?? .null,
      "untaken": untakenSource == nil ? .null : untaken,
    ]
  }
}

extension ImportSummary {
  var json: JSON {
    let columnList = columns.map { column -> JSON in
      ["header": .string(column.header.abridged()), "field": .string(column.field), "isGuess": .bool(column.isGuess)]
    }
    let renumberedList = renumbered.map { task -> JSON in
      ["oldName": .string(task.oldName), "displayId": JSON(task.number), "taskId": JSON(task.taskID)]
    }
    return [
      "created": JSON(created), "updated": JSON(updated), "unchanged": JSON(unchanged), "skipped": JSON(skipped),
      "columns": .array(columnList), "renumbered": .array(renumberedList), "notes": JSON(notes.map { $0.abridged() }),
      "workflow": workflow?.definition.json ?? .null,
    ]
  }
}

extension ProgressReport {
  /// How many tasks were done in each week, by its Monday. Empty weeks count, from the period's start or a year back.
  package var weeks: [(monday: String, done: Int)] {
    func monday(_ time: Timestamp) -> Timestamp {
      (Timestamp(time.local.dateText) ?? time).adding(seconds: -time.local.weekday * 86400)
    }
    let counts = Dictionary(grouping: tasks.filter { $0.status.category == .done }) { monday($0.endDate) }
    let first = monday(min(max(since, until.adding(seconds: -365 * 86400)), tasks.first?.endDate ?? until))
    let last = monday(until)
    return sequence(first: first) { $0 < last ? $0.adding(seconds: 7 * 86400) : nil }.map {
      ($0.civil.dateText, counts[$0]?.count ?? 0)
    }
  }

  var json: JSON {
    let items = tasks.map { task -> JSON in
      var object = context.fields(of: task)
      object["secondsInStatus"] = JSON(
        Dictionary(uniqueKeysWithValues: (durations[task.id] ?? [:]).map { ($0.rawValue, JSON($1)) }))
      return .object(object)
    }
    return [
      "since": JSON(since), "tasks": .array(items),
      "weeks": .array(weeks.map { ["start": .string($0.monday), "done": JSON($0.done)] }),
      "burnUp": burnUp.json,
      "milestones": .array(
        milestones.map {
          .object(projects.fields(of: $0.milestone, progress: $0.progress, estimate: $0.tasks.estimate))
        }),
    ]
  }
}

extension CheckReport {
  package var problems: [(level: String, problem: FileProblem)] {
    errors.map { ("error", $0) } + warnings.map { ("warning", $0) }
  }

  package var verdict: String {
    let counts =
      "\(taskCount.counted("task")), \(projectCount.counted("project")) and \(commentCount.counted("comment"))"
    return "Checked \(counts): \(errors.isEmpty ? "all valid" : errors.count.counted("problem"))."
  }

  var json: JSON {
    let items = problems.map { level, problem -> JSON in
      [
        "level": .string(level), "path": .string(problem.path), "line": JSON(problem.line),
        "message": .string(problem.message.commandLineText),
      ]
    }
    let failure = errors.first.map { TransitError(.damagedFile, advising: "\(verdict) The first is \($0.placed).") }
    var object: JSONObject = ["ok": .bool(errors.isEmpty), "problems": .array(items)]
    object.members += failure?.json.object?.members ?? []
    return .object(object)
  }
}
