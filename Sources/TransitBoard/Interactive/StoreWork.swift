import TransitKit

/// What the board reads from a store and does to it. These calls block, so they run off the main thread.
extension TaskStore {
  package func load(_ needs: Needs) throws -> Loaded {
    try read(at: needs.showsBranches ? .allBranches : .workingFiles) { view in
      var loaded = Loaded(try view.board(), for: needs)
      loaded.activeCounts = try view.activeCounts()
      if !needs.search.isEmpty {
        let named = (try? TaskReference(parsing: needs.search)).map { reference in
          loaded.content.tasks.filter { reference.matches(id: $0.id, number: $0.number) }
        }
        loaded.matches = Set((try view.search(needs.search, within: .all) + (named ?? [])).map(\.id))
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
    case .restore(let id):
      try write { try $0.restore(id) }
      return ("Restored \(try task(id).handle).", id)
    case .add(let name, let details):
      let task = try addTask(name, details: details)
      return ("Added \(task.handle).", task.id)
    case .edit(let id, let edit): return ("Saved \(try self.edit(id, edit).handle).", id)
    case .rank(let ids, let start):
      try write { transaction in
        for (id, position) in zip(ids, [start] + ids.map { .after($0) }) {
          try transaction.edit(id, TaskEdit { $0.rank = position })
        }
      }
      return ("Saved the order.", nil)
    case .comment(let id, let text):
      try comment(on: id, text)
      return ("Added the comment.", nil)
    case .project(let id?, let edit): return ("Saved \(try write { try $0.editProject(.id(id), edit) }.name).", nil)
    case .project(nil, let edit):
      return (
        "Added \(try addProject(edit.name ?? "", description: edit.description ?? "", color: edit.color, gitRepo: edit.gitRepo).name).",
        nil
      )
    case .setSync(let isOn):
      try settings.set(.sync, to: String(isOn))
      return (isOn ? "Sync is on." : "Sync is off. Press s to sync by hand.", nil)
    case .undo:
      let diff = try undo()
      let phrases =
        diff.tasks.map { "\($0.task.handle) " + diff.happenings(to: $0).map(\.phrase).joined(separator: ", ") }
        + (diff.projectChanges + diff.milestoneChanges).flatMap(diff.happenings(in:)).map(\.phrase)
      return ("Undone: \(phrases.joined(separator: "; "))", diff.tasks.first?.task.id)
    }
  }
}
