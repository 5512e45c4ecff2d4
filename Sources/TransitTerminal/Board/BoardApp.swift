import TransitAPI
import TransitKit
import TransitSystem

/// Connects the board's state to a terminal and a store.
package enum BoardApp {
  /// Runs the board until the user quits, and ends the process.
  package static func run(
    _ store: TaskStore, projects: [ProjectReference], showsBranches: Bool, palette: Palette, version: String
  ) throws {
    let worker = BoardWorker(store)
    let loaded = try worker.loadNow(Needs(showsBranches: showsBranches))
    let filter = Set(try projects.map { try loaded.content.projects.find($0).id })
    let drawing = palette == .none ? .monochrome : palette
    let screen = try Screen(palette: drawing)
    do {
      defer { screen.giveBack() }
      let state = BoardState(
        loaded, width: screen.size.columns, height: screen.size.rows, palette: drawing, version: version, filter: filter
      )
      try loop(state, screen: screen, worker: worker, store: store)
    }
    if let failure = worker.finish().first { throw TransitError(.gitFailed, "A change was not saved. \(failure)") }
    Interruption.exitWhenSafe()
  }

  private static func loop(_ initial: BoardState, screen: Screen, worker: BoardWorker, store: TaskStore) throws {
    var state = initial
    var needs = state.needs
    var schedule = BoardSchedule(fetchingIn: store.refreshInterval)
    worker.load(needs)
    worker.syncUnasked(publishing: true)
    while true {
      let frame = state.frame()
      try screen.draw(frame.lines, cursor: frame.cursor)
      // While a reload is due, further changes need not wake the loop: a burst of them becomes one reload.
      let wakening = try screen.wait(
        for: schedule.isStale ? -1 : worker.watcher.descriptor, atMost: schedule.idleTime(isWatching: worker.isWatching)
      )
      if wakening.hasEnded { return }
      if wakening.isAskedToStop { try screen.suspend() }
      if wakening.isOtherReady { schedule.noteChangedFiles() }
      if schedule.takeFetch(nextIn: store.refreshInterval) { worker.syncUnasked(publishing: false) }
      if schedule.takeLoad(isWatching: worker.isWatching) {
        worker.watcher.drain()
        worker.load()
      }
      let size = Event.resized(width: screen.size.columns, height: screen.size.rows)
      var events = ArraySlice([size] + worker.takeEvents() + wakening.input.map(Event.input))
      while let event = events.popFirst() {
        for effect in state.handle(event) {
          switch effect {
          case .quit: return
          case .suspend: try screen.suspend()
          case .change(let change): worker.apply(change)
          case .sync: worker.sync(SyncOptions())
          case .openEditor(let text): events.insert(try screen.lending { edit(text, in: store) }, at: events.startIndex)
          }
        }
      }
      if state.needs != needs {
        needs = state.needs
        worker.load(needs)
      }
    }
  }

  private static func edit(_ text: String, in store: TaskStore) -> Event {
    do {
      let edited = try store.editInEditor(text + "\n", fileName: "text.md")
      edited.discard()
      return .edited(edited.text.removingSuffix("\n") ?? edited.text)
    } catch {
      return .noticed(error.commandLineHint)
    }
  }
}
