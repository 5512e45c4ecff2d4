import TransitAPI
import TransitCore
import TransitKit

/// What the page shows beside the cards.
extension TaskStore {
  /// Cards can be shown without git, and so without their claims.
  var claimsByTask: JSON {
    let now = options.now()
    let claims = (try? claims(asking: false)) ?? []
    return JSON(
      claims.reduce(into: [:]) { all, claim in
        var object = claim.json(at: now).object
        // These would make every answer differ from the last, and from another person's.
        for key in ["ageSeconds", "own"] { object?[key] = nil }
        all[claim.id.description] = object.map(JSON.object)
      })
  }

  func page(of task: TaskReference) throws -> JSON {
    try read { view in
      let record = try view.stored(task).record
      var object = try view.pageJSON(of: record)
      object["issueUrl"] = JSON(try? pageOfIssue(of: record))
      object["claim"] = claimsByTask[record.id.description]
      var context = try view.context(of: [record.summary], countingSubtasks: false)
      context.awaitingByClaims = (try? view.awaitingByClaims()) ?? []
      return BoardJSON.card(of: record.summary, in: context, fields: object)
    }
  }

  func history(of task: TaskReference) throws -> JSON {
    .array(
      try log(of: task, limit: 200).map { entry in
        let changes = entry.diff.map { diff in
          diff.tasks.flatMap(diff.happenings(to:)).map(\.phrase).filter {
            options.guest == nil || !$0.hasPrefix("metadata.git.")
          }
        }
        return [
          "commit": .string(entry.commit), "author": .string(entry.actor ?? entry.author), "date": JSON(entry.date),
          "subject": .string(entry.subject), "changes": changes.map { JSON($0) } ?? .null,
        ]
      })
  }

  /// The workflow, projects, milestones and sprints. Counting their tasks takes a look at every task, so it is done only on request.
  func plan(withBurnUps: Bool, burnDowns: Bool) throws -> JSON {
    try read { view in
      let directory = view.projects
      let details = withBurnUps ? try view.details(of: directory.milestones) : []
      let milestones = directory.milestones.enumerated().map { index, milestone -> JSON in
        let detail = details.dropFirst(index).first
        var object = directory.fields(
          of: milestone, progress: detail?.progress ?? TaskProgress(), estimate: detail?.tasks.estimate)
        object["burnUp"] = detail?.burnUp.json
        object["descriptionTree"] = milestone.description.map { MarkdownNode.json(of: $0) }
        return .object(object)
      }
      let sprints = burnDowns ? try view.details(of: directory.sprints) : nil
      return [
        "rules": view.workflow.pageRules,
        "sprints": .array((sprints?.map(\.fields) ?? directory.sprints.map(\.fields)).map(JSON.object)),
        "velocity": sprints?.velocity.map {
          ["tasks": $0.tasks.json, "estimate": $0.estimate.json, "sprints": JSON($0.sprints)]
        } ?? .null,
        "projects": .array(try view.json(directory.all)), "milestones": .array(milestones),
        "today": .string(view.today.description),
        "views": .array(try view.savedViews().map { ["name": .string($0.name), "query": .string($0.query)] }),
      ]
    }
  }

  /// What is left once some items have been marked as read.
  func inbox(clearing ids: Set<String>) throws -> JSON {
    let items = try (ids.isEmpty ? ShowInbox(clearing: false) : ShowInbox(clearing: ids)).run(on: self).filter {
      !ids.contains($0.id)
    }
    let shown = items.prefix(200).map { item -> JSON in
      [
        "id": .string(item.id), "kind": .string(item.kind.rawValue), "task": item.task.briefJSON,
        "actor": .string(item.actor),
        "date": JSON(item.date), "text": .string(item.text.shortened(to: 400)),
      ]
    }
    return ["items": .array(shown), "ids": JSON(items.map(\.id))]
  }

  /// The labels and assignees in use, and the completions of a query.
  func names(completing query: String) throws -> JSON {
    let completion = try read {
      QueryCompletion(
        tasks: try $0.unordered(TaskQuery(), among: nil), projects: $0.projects, views: try $0.savedViews())
    }
    let (stem, endings) = completion.candidates(for: query)
    return [
      "labels": JSON(completion[.labels]), "assignees": JSON(completion[.assignee]), "stem": .string(stem),
      "endings": JSON(Array(endings.prefix(12))),
    ]
  }

  /// Files outside a repository, or a remote that is not settled, still make a board.
  func standing(syncing state: SyncState) -> JSON {
    let status = (try? branchStatus()) ?? StoreStatus()
    let failure: TransitError? = if case .failed(let error) = state { error } else { nil }
    return [
      "branch": JSON(status.branch ?? branchHint), "remote": JSON(status.remote), "unpushed": JSON(status.unpushed),
      "unmerged": JSON(status.unmerged), "published": .bool(status.isPublished),
      "automatic": .bool(status.syncsAutomatically),
      "state": .string(state.name), "failure": JSON(failure?.commandLineHint), "actor": JSON(try? actor()),
    ]
  }
}
