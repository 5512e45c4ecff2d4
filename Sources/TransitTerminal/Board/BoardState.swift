import TransitKit

/// All that the interactive board knows. It changes only by `handle`, and draws by `frame`; neither does any I/O.
package struct BoardState: Sendable {
  /// A view that lies over the board.
  enum Panel: Sendable {
    case menu(Menu)
    case detail(RecordID, scroll: Int)
    case form(Form)
    case picker(Picker)
    /// The edit form, until its task has been read.
    case opening(RecordID)
  }

  let palette: Palette
  let version: String
  var width: Int
  var height: Int
  var loaded = Loaded(TaskBoard())
  var sync = SyncState.idle
  var inbox: [InboxItem] = []
  var message: (text: String, isError: Bool)?
  var panels: [Panel] = []
  /// Keys that were typed while a form was opening or saving.
  var typedAhead: [InputEvent] = []

  var filter: Set<RecordID>
  var showsBranches: Bool
  var search = TextField()
  var isTypingSearch = false
  /// The query before Tab was first pressed, and which of its completions stands in the box.
  var completing: (typed: String, index: Int)?
  /// The cards that Space has picked, for one change to them all.
  var marked: Set<RecordID> = []
  var isCompact = false
  /// The field that has a lane for each of its values.
  var laneField: Lane.Field?
  private(set) var lanes: [Lane] = []
  /// The first row of the lanes that is on screen.
  var laneTop = 0
  /// The row of the last card that was selected there, which an empty column does not forget.
  var laneCursor = 0
  /// The checklist item that Tab has reached in the detail view, from 1.
  var selectedItem: Int?

  /// The tasks of each column that pass the filter and the search.
  private(set) var columns: [[TaskSummary]] = [[]]
  var column = 0
  /// Each column's selected card, and its first visible one.
  var rows = [0]
  var tops = [0]
  var firstColumn = 0
  var drag: Drag?
  /// How many changes are on their way to the store. Until they arrive, what it says is out of date.
  var pendingChanges = 0
  /// A task to select as soon as it is on the board.
  var awaited: RecordID?

  package init(_ loaded: Loaded, width: Int, height: Int, palette: Palette, version: String, filter: Set<RecordID> = [])
  {
    self.loaded = loaded
    self.width = width
    self.height = height
    self.palette = palette
    self.version = version
    self.filter = filter
    showsBranches = loaded.needs.showsBranches
    regroup()
    openWhereTheWorkIs()
  }

  package var content: TaskBoard { loaded.content }
  package var selected: TaskSummary? {
    columns[column].indices.contains(rows[column]) ? columns[column][rows[column]] : nil
  }

  /// What to read from the store. When this changes, the runtime reads it.
  package var needs: Needs {
    var needs = Needs(showsBranches: showsBranches, search: search.text.trimmed)
    needs.parents = laneField == .common(.parent)
    for panel in panels {
      switch panel {
      case .detail(let id, _), .opening(let id): needs.task = id
      case .menu(let menu) where menu.kind == .archive: needs.archive = true
      default: break
      }
    }
    return needs
  }

  package mutating func handle(_ event: Event) -> [Effect] {
    var effects: [Effect] = []
    switch event {
    case .input(let input): effects = receive(input)
    case .resized(let newWidth, let newHeight):
      width = newWidth
      height = newHeight
    case .loaded(let new): if pendingChanges == 0 { take(new) }
    case .finished(let text, let task):
      pendingChanges -= 1
      message = message?.isError == true ? message : (text, false)
      awaited = task
      finishForm(failure: nil)
    case .refused(let hint):
      pendingChanges -= 1
      if !finishForm(failure: hint) { message = (hint, true) }
    case .noticed(let text): message = (text, true)
    case .informed(let text): if message?.isError != true { message = (text, false) }
    case .unreadable(let hint):
      message = (hint, true)
      awaited = nil
      if case .opening = panels.last { panels.removeLast() }
    case .syncChanged(let state): sync = state
    case .inboxChanged(let items): inbox = items
    case .edited(let text): updateForm { $0.replaceText(text) }
    }
    while !isWaiting, !typedAhead.isEmpty { effects += receive(typedAhead.removeFirst()) }
    revealSelection()
    return effects
  }

  /// Whether a key would go to a view that is about to be replaced.
  private var isWaiting: Bool {
    switch panels.last {
    case .opening: true
    case .form(let form): form.isSaving
    default: awaited != nil
    }
  }

  private mutating func receive(_ input: InputEvent) -> [Effect] {
    if input == .key(.control("c")) { return [.quit] }
    if input == .key(.control("z")) { return [.suspend] }
    guard !isWaiting else {
      typedAhead.append(input)
      return []
    }
    let effects: [Effect]
    switch input {
    case .key(let key):
      message = nil
      effects = press(key)
    case .mouse(let mouse): effects = point(mouse)
    case .paste(let text):
      paste(text)
      effects = []
    }
    pendingChanges += effects.count { if case .change = $0 { true } else { false } }
    return effects
  }

  private mutating func paste(_ text: String) {
    if case .picker(var picker) = panels.last {
      picker.text.insert(text)
      panels[panels.count - 1] = .picker(picker)
    } else if isTypingSearch {
      search.insert(text)
    } else {
      updateForm { $0.paste(text) }
    }
  }

  private mutating func take(_ new: Loaded) {
    let previous = loaded
    loaded = new
    if new.history == nil, new.needs.task == previous.needs.task { loaded.history = previous.history }
    if new.content.workflow != previous.content.workflow {
      drag = nil
      if let field = laneField, !Lane.fields(in: new.content.workflow).contains(field) { laneField = nil }
    }
    if new.queryProblem != nil { loaded.matches = previous.matches }
    regroup(selecting: awaited)
    awaited = nil
    guard case .opening(let id) = panels.last, new.needs.task == id else { return }
    panels.removeLast()
    if let sheet = new.sheet { panels.append(.form(Form(editing: sheet))) }
  }

  /// Whether a task is in the chosen projects and matches the query.
  func passesFilters(_ task: TaskSummary) -> Bool {
    (filter.isEmpty || filter.contains(task.projectID)) && loaded.matches?.contains(task.id) != false
  }

  /// Sorts the tasks into columns again. The selection stays on its task, wherever that has gone.
  mutating func regroup(selecting wanted: RecordID? = nil) {
    let kept = columns.indices.map { index in columns[index].dropFirst(rows[index]).first?.id }
    let target = wanted ?? kept[column]
    let shown = content.tasks.filter(passesFilters)
    lanes = laneField.map { Lane.all(of: shown, by: $0, in: loaded) } ?? []
    columns = layout.map { _ in [] }
    // The workflow can change while the board is open.
    rows = columns.indices.map { rows.dropFirst($0).first ?? 0 }
    tops = columns.indices.map { tops.dropFirst($0).first ?? 0 }
    column = min(column, columns.count - 1)
    for task in laneField == nil ? shown : lanes.flatMap(\.tasks) {
      columns[task.status.word.column].append(task)
    }
    // A change must never reach a card that is out of sight.
    if !marked.isEmpty { marked.formIntersection(shown.map(\.id)) }
    for index in columns.indices {
      let found = columns[index].firstIndex { $0.id == target }
      if found != nil { column = index }
      rows[index] =
        found ?? columns[index].firstIndex { $0.id == kept.dropFirst(index).first }
        ?? min(rows[index], max(0, columns[index].count - 1))
      tops[index] = min(tops[index], max(0, columns[index].count - 1))
    }
    if columns[column].isEmpty, loaded.matches != nil { column = columns.firstIndex { !$0.isEmpty } ?? column }
  }

  /// Moves tasks, and shows them in their new place at once.
  mutating func move(_ all: [TaskSummary], to status: TaskStatus) -> [Effect] {
    let tasks = all.filter { $0.status != status }
    guard let first = tasks.first else { return [] }
    let ids = Set(tasks.map(\.id))
    let latest = content.tasks.reduce(first.lastStatusChangeDate) { max($0, $1.lastStatusChangeDate) }
    let moved = content.tasks.filter { ids.contains($0.id) }.map { $0.moved(to: status, at: latest.adding(seconds: 1)) }
    let followed = selected.map(\.id).flatMap { ids.contains($0) ? $0 : nil } ?? first.id
    loaded.content.tasks.removeAll { ids.contains($0.id) }
    for task in moved {
      let place = content.tasks.firstIndex { TaskOrder.board.precedes(task, $0) } ?? content.tasks.endIndex
      loaded.content.tasks.insert(task, at: place)
    }
    if !moved.isEmpty { regroup(selecting: followed) }
    guard tasks.count > 1 else { return [.change(.move(first.id, from: first.status, to: status))] }
    return [.change(.moveAll(Dictionary(tasks.map { ($0.id, $0.status) }) { first, _ in first }, to: status))]
  }

  /// The cards that a key acts on: the marked ones, or else the selected one.
  var targets: [TaskSummary] {
    marked.isEmpty ? selected.map { [$0] } ?? [] : columns.joined().filter { marked.contains($0.id) }
  }
}
