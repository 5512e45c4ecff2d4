import TransitAPI
import TransitKit

/// What the board reads from a store and does to it. These calls block, so they run off the main thread.
extension TaskStore {
  package func load(_ needs: Needs) throws -> Loaded {
    try ShowBoard(from: needs.showsBranches ? .allBranches : .workingFiles).run(on: self) { board, view in
      var loaded = Loaded(board, for: needs)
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
            $0.statuses = [.first(.done), .first(.abandoned)]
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
      let tasks = try perform(MoveTasks(TaskSelection([id]), to: new) { _ in old })
      return ("Moved \(tasks[0].handle) to \(new.rawValue).", nil)
    case .moveAll(let statuses, let new):
      try perform(MoveTasks(TaskSelection(statuses.keys.sorted()), to: new) { statuses[$0] })
      return ("Moved \(statuses.count.counted("task")) to \(new.rawValue).", nil)
    case .editAll(let ids, var edit):
      if edit.assignee == Picker.me { edit.assignee = try actor() }
      return (try save(edit, in: ids), nil)
    case .edit(let id, let edit): return (try save(edit, in: [id]), id)
    case .saveView(let name, let query):
      return ("Saved the view \(try perform(SaveView(name, query: query)).name).", nil)
    case .restore(let id): return ("Restored \(try perform(RestoreTasks(TaskSelection([id])))[0].handle).", id)
    case .add(let name, let details):
      return try perform(CreateTask(name, details: details, workingIn: nil)) { id, transaction in
        let place = try transaction.firstProject().map { ", in the new project \($0.name.quoted)" } ?? ""
        return ("Added \(try transaction.task(id).handle)\(place).", id)
      }
    case .place(let id, let status, let neighbour, let isAfter):
      let count = try perform(PlaceTasks(id, in: status, beside: neighbour, isAfter: isAfter)).count
      return (count < 2 ? "Saved the order." : "Saved the order, by ranking \(count) tasks.", nil)
    case .comment(let id, let text):
      try perform(AddComment(Note(text), on: .id(id)))
      return ("Added the comment.", nil)
    case .changeComment(let comment, let text?):
      try perform(EditComment(comment.id.description, on: .id(comment.taskID), to: text, ifText: comment.text))
      return ("Saved the comment.", nil)
    case .changeComment(let comment, nil):
      try perform(DeleteComment(comment.id.description, on: .id(comment.taskID)))
      return ("Deleted the comment. On the board, u brings it back.", nil)
    case .markAsRead(let ids):
      _ = try ShowInbox(clearing: Set(ids)).run(on: self)
      return ("Marked \(ids.count.counted("item")) as read.", nil)
    case .project(let id?, let edit): return ("Saved \(try perform(EditProject(.id(id), edit)).name).", nil)
    case .project(nil, let edit): return ("Added \(try perform(CreateProject(edit)).name).", nil)
    case .setSync(let isOn):
      try settings.set(.sync, to: String(isOn))
      return (isOn ? "Sync is on." : "Sync is off. Press s to sync by hand.", nil)
    case .undo:
      let diff = try UndoChange().run(on: self)
      return ("Undone: " + diff.summary, diff.tasks.first?.task.id)
    }
  }

  private func save(_ edit: TaskEdit, in ids: [RecordID]) throws -> String {
    try perform(EditTasks(TaskSelection(ids), edit)) { ids, transaction in
      "Saved \(ids.count == 1 ? try transaction.task(ids[0]).handle : ids.count.counted("task"))."
    }
  }
}
