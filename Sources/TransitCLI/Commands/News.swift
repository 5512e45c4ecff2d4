import TransitAPI
import TransitKit
import TransitSystem
import TransitTerminal

private let reading = Option("read", "List it, and then clear it")
private let period = Option("since", value: "DATE", kind: .pastDate, "The start of the period; the default is 1d")
private let resuming = Option("since", value: "COMMIT", kind: .branch, "First print every change after this commit")

extension Command {
  static let inbox = Command(
    name: "inbox", summary: "List what others did that concerns you",
    details:
      "That is assignments, @name mentions, questions, comments and moves on tasks that you made, hold or commented on, "
      + "a task of yours that became unblocked, and an edit or a claim of yours that lost. It goes by what has arrived in this clone.",
    options: [reading, .actor], pages: true, example: "inbox --read"
  ) { call in
    let items = try call.run(ShowInbox(clearing: call.has(reading))) { items in
      items.flatMap { $0.lines(width: call.console.terminalWidth) }
    }
    guard !call.console.isJSON else { return }
    call.console.note(
      items.isEmpty
        ? "Nothing new."
        : call.has(reading)
          ? "Marked \(items.count.counted("item")) as read." : "To clear these, run: transit inbox --read")
  }

  static let digest = Command(
    name: "digest", summary: "Write Markdown for a stand-up",
    details: "It lists what finished, started, is blocked or waiting, and what is under way and has stood still.",
    operands: [.query], options: [period], pages: true, example: "digest --since 1d"
  ) { call in
    let operation = ShowDigest(since: call[period], matching: try TaskQuery(parsing: call.queryText(of: call.operands)))
    try call.store.answer(operation) { digest, view in
      guard call.console.isJSON else { return try call.console.print(document: digest.markdown) }
      try call.console.print(operation.json(of: digest, in: view, for: call.console.fields))
    }
  }

  static let watch = Command(
    name: "watch", summary: "Print each change as it is made or fetched",
    details: "With --json each is one line. A query keeps the tasks that match once the change is made. "
      + "It fetches as a board does, and runs until Ctrl-C. Given the last commit that it printed, --since misses nothing.",
    operands: [.query], options: [resuming, .offline], example: "watch label:urgent --json"
  ) { call in
    var store = try call.store
    store.options.watchFiles()
    store.options.allowsPrompts = false
    var feed = try QueryChanges(since: call[resuming], matching: call.queryText(of: call.operands)).feed(on: store)
    if !call.console.isJSON { call.console.note("Watching for changes. Press Ctrl-C to stop.") }
    let (watcher, syncs) = (FolderWatcher(), BackgroundSync())
    var nextFetch = Waiting.uptime
    while true {
      let isWatching = watcher.watch(store.foldersToWatch())
      watcher.drain()
      for entry in try store.takeChanges(from: &feed) { try call.print(change: entry) }
      if Waiting.uptime >= nextFetch {
        nextFetch = Waiting.uptime + store.refreshInterval
        syncs.runUnasked(on: store, status: try store.branchStatus(), publishing: false) { _, _ in }
      }
      try watcher.waitForQuietAfterChange(atMost: .seconds(isWatching ? 2 : 1))
    }
  }
}

extension Invocation {
  /// A closed pipe is an error here, which ends the watch.
  fileprivate func print(change entry: HistoryEntry) throws {
    var printer = Printer(console.palette)
    printer.put(lines: entry.lines(namingTasks: true))
    try Descriptor.output.write(console.isJSON ? entry.changeJSON.line() : printer.bytes)
  }
}
