import TransitAPI
import TransitKit

/// What the board reads from a store and does to it. These calls block, so they run off the main thread.
extension TaskStore {
  package func load(_ needs: Needs) throws -> Loaded {
    try read(at: needs.showsBranches ? .allBranches : .workingFiles) { view in
      var loaded = Loaded(try view.board(), for: needs)
      loaded.activeCounts = try view.activeCounts()
      loaded.views = try view.savedViews()
      loaded.completion = QueryCompletion(tasks: loaded.content.tasks, projects: view.projects, views: loaded.views)
      if needs.parents { loaded.parents = try view.tasks(namedBy: .parent, of: loaded.content.tasks) }
      do {
        var query = try TaskQuery(parsing: needs.search)
        query.includesAll = true
        if query.expression != nil { loaded.matches = Set(try view.unordered(query, among: nil).map(\.id)) }
      } catch let error as TransitError {
        loaded.queryProblem = error.commandLineHint
      }
      if needs.archive {
        let ended = try view.tasks(
          matching: TaskQuery {
            $0.statuses = [.done, .abandoned]
            $0.order = .updated
          })
        loaded.archive = ended.filter {
          !BoardColumn.shows(status: $0.status, completionDate: $0.completionDate, at: view.time)
        }
      }
      // The detail view says so if its task has gone.
      loaded.sheet = needs.task.flatMap { try? TaskSheet(.id($0), in: view) }
      return loaded
    }
  }

  /// Makes a change, and returns what to tell the user and the task to select.
  package func apply(_ change: Change) throws -> (message: String, task: RecordID?) {
    switch change {
    case .move(let id, let old, let new):
      return ("Moved \(try move(id, to: new, ifStatus: old).handle) to \(new.rawValue).", nil)
    case .moveAll(let statuses, let new):
      try write { transaction in
        for (id, old) in statuses.sorted(by: { $0.key < $1.key }) { try transaction.move(id, to: new, ifStatus: old) }
      }
      return ("Moved \(statuses.count.counted("task")) to \(new.rawValue).", nil)
    case .editAll(let ids, var edit):
      if edit.assignee == Picker.me { edit.assignee = try actor() }
      try write { transaction in for id in ids { try transaction.edit(id, edit) } }
      return ("Saved \(ids.count == 1 ? try task(ids[0]).handle : ids.count.counted("task")).", nil)
    case .saveView(let name, let query): return ("Saved the view \(try saveView(name, query: query).name).", nil)
    case .restore(let id):
      try write { try $0.restore(id) }
      return ("Restored \(try task(id).handle).", id)
    case .add(let name, let details): return try add(name, details: details)
    case .edit(let id, let edit): return ("Saved \(try self.edit(id, edit).handle).", id)
    case .rank(let ids, let start):
      try write { transaction in
        for (id, position) in zip(ids, [start] + ids.map { .after($0) }) {
          try transaction.edit(id, TaskEdit { $0.rank = position })
        }
      }
      return (ids.count == 1 ? "Saved the order." : "Saved the order, by ranking \(ids.count) tasks.", nil)
    case .comment(let id, let text):
      try comment(on: id, text)
      return ("Added the comment.", nil)
    case .project(let id?, let edit): return ("Saved \(try write { try $0.editProject(.id(id), edit) }.name).", nil)
    case .project(nil, let edit):
      let project = try addProject(
        edit.name ?? "", description: edit.description ?? "", color: edit.color, gitRepo: edit.gitRepo)
      return ("Added \(project.name).", nil)
    case .setSync(let isOn):
      try settings.set(.sync, to: String(isOn))
      return (isOn ? "Sync is on." : "Sync is off. Press s to sync by hand.", nil)
    case .undo:
      let diff = try undo()
      return ("Undone: " + diff.summary, diff.tasks.first?.task.id)
    }
  }

  private func add(_ name: String, details: TaskEdit) throws -> (message: String, task: RecordID?) {
    try write { transaction in
      let newProject = details.project == nil ? try transaction.addFirstProjectIfNeeded() : nil
      return (id: try transaction.addTask(name, details: details), newProject: newProject)
    } then: { added, transaction in
      let place = added.newProject.map { ", in the new project \($0.name.quoted)" } ?? ""
      return ("Added \(try transaction.task(added.id).handle)\(place).", added.id)
    }
  }
}
