import TransitKit

/// Something that happens to the board.
package enum Event: Sendable {
  case input(InputEvent)
  case resized(width: Int, height: Int)
  case loaded(Loaded)
  /// A change that the board asked for has been made. `task` is one to select.
  case finished(String, task: RecordID?)
  case refused(String)
  case noticed(String)
  case informed(String)
  /// The store could not be read, so nothing that waits for a reading should wait longer.
  case unreadable(String)
  case syncChanged(SyncState)
  case inboxChanged([InboxItem])
  /// The external editor has returned with this text.
  case edited(String)
}

/// What the board needs from the store for what it is showing.
package struct Needs: Sendable, Equatable {
  package var showsBranches = false
  package var search = ""
  package var task: RecordID?
  package var archive = false
  /// Whether the parents of the cards are wanted, to name lanes.
  package var parents = false

  package init(showsBranches: Bool = false, search: String = "") {
    self.showsBranches = showsBranches
    self.search = search
  }
}

/// The store's answer to some `Needs`.
package struct Loaded: Sendable {
  package var needs: Needs
  package var content: TaskBoard
  package var status = StoreStatus()
  package var matches: Set<RecordID>?
  /// Why the query has no answer. It may only be half typed.
  var queryProblem: String?
  package var views: [SavedView] = []
  package var completion = QueryCompletion()
  package var parents: [RecordID: TaskSummary] = [:]
  package var sheet: TaskSheet?
  /// Nil until it has been read, which can take a while.
  package var history: [HistoryEntry]?
  package var archive: [TaskSummary] = []
  package var activeCounts: [RecordID: Int] = [:]

  package init(_ content: TaskBoard, for needs: Needs = Needs()) {
    self.content = content
    self.needs = needs
  }
}

/// A change to the store.
package enum Change: Sendable, Equatable {
  /// `from` is the status that the user saw, so that a move never undoes one made meanwhile.
  case move(RecordID, from: TaskStatus, to: TaskStatus)
  /// The same for several tasks, in one commit.
  case moveAll([RecordID: TaskStatus], to: TaskStatus)
  case editAll([RecordID], TaskEdit)
  case saveView(name: String, query: String)
  case restore(RecordID)
  case add(name: String, TaskEdit)
  case edit(RecordID, TaskEdit)
  case comment(RecordID, String)
  /// Gives a comment another text, or with nil deletes it.
  case changeComment(TaskComment, to: String?)
  case markAsRead([String])
  /// Puts a card beside another of its column.
  case place(RecordID, in: TaskStatus, beside: RecordID, isAfter: Bool)
  /// A new project if there is no id.
  case project(RecordID?, ProjectEdit)
  case setSync(Bool)
  case undo
}

/// What the board asks of the world.
package enum Effect: Sendable, Equatable {
  case change(Change)
  case sync
  case openEditor(String)
  case suspend
  case quit
}
