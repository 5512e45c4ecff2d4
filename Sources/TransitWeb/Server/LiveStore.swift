import Dispatch
import Synchronization
import TransitAPI
import TransitKit
import TransitSystem

/// A store that is watched and kept in sync, and that tells every open page what happens to it.
final class LiveStore: Sendable {
  /// Finds out which pages have gone. Time alone also ends leases, and takes ended tasks off the board.
  private static let heartbeat = Duration.seconds(20)

  let isReadOnly: Bool
  /// Opens the store anew for each use, since it can be shared, or its branch switched, at any time.
  private let open: @Sendable () throws -> TaskStore
  private let mailbox: Mailbox
  private let syncs = BackgroundSync()
  private let syncState = Mutex(SyncState.idle)

  init(isReadOnly: Bool, mailbox: Mailbox, open: @escaping @Sendable () throws -> TaskStore) {
    self.isReadOnly = isReadOnly
    self.mailbox = mailbox
    self.open = open
  }

  /// The start of a stream of server-sent events.
  var stream: HTTPResponse {
    var response = HTTPResponse(200, type: "text/event-stream", body: Self.event("ready", [:]))
    response.isStream = true
    return response
  }

  var state: SyncState { syncState.withLock { $0 } }

  /// `change` marks the commit that the work made, if it made one.
  func perform(_ work: Work) throws -> (result: JSON, change: String?) {
    var store = try quietStore()
    // What a read warns of, it would say again at every change.
    if !work.writes { store.options.onNotice = { _ in } }
    if isReadOnly { store.options.isOffline = true }
    guard work.writes else { return (try work.run(store), nil) }
    // Only the offer to undo depends on these.
    let before = try? store.latestCommit()
    let result = try work.run(store)
    let mark = try? store.markOfChange(since: before)
    send("change", [:])
    syncUnasked(publishing: true)
    return (result, mark)
  }

  func syncNow() throws { syncs.run(SyncOptions(), on: try quietStore(), telling: hear) }

  func start() {
    syncUnasked(publishing: !isReadOnly)
    DispatchQueue(label: "transit.watching").async { self.watch() }
  }

  func finish(patience: Duration) { syncs.finish(patience: patience) }

  private func quietStore() throws -> TaskStore {
    var store = try open()
    store.options.onNotice = { [self] in
      send("notice", ["message": .string($0.message.commandLineText), "warning": .bool($0.isWarning)])
    }
    return store
  }

  /// A store that cannot be opened says so to each request.
  private func syncUnasked(publishing: Bool) {
    guard let store = try? quietStore(), let status = try? store.branchStatus() else { return }
    syncs.runUnasked(on: store, status: status, publishing: publishing, telling: hear)
  }

  @Sendable private func hear(of state: SyncState, outcome: Result<SyncReport, TransitError>?) {
    syncState.withLock { $0 = state }
    switch outcome {
    case .success(let report): send("notice", ["message": .string(report.summary), "warning": false])
    case .failure(let error): send("notice", ["message": .string(error.commandLineHint), "warning": true])
    case nil: break
    }
    send("sync", ["state": .string(state.name)])
  }

  private func watch() {
    let watcher = FolderWatcher()
    var nextFetch = Waiting.uptime + ((try? open())?.refreshInterval ?? .seconds(60))
    var nextHeartbeat = Waiting.uptime + Self.heartbeat
    var isWatching = (try? open()).map { watcher.watch($0.foldersToWatch()) } ?? false
    while true {
      let patience = min(nextFetch, nextHeartbeat) - Waiting.uptime
      if watcher.wait(atMost: isWatching ? patience : min(patience, .milliseconds(800))) || !isWatching {
        // A moment's wait makes one event of a burst.
        try? Waiting.sleep(.milliseconds(60))
        watcher.drain()
        isWatching = (try? open()).map { watcher.watch($0.foldersToWatch()) } ?? false
        send("change", [:])
        // The change may be a sync from the command line, which shows that the trouble is over.
        if case .failed = state { nextFetch = min(nextFetch, Waiting.uptime + .seconds(3)) }
      }
      if Waiting.uptime >= nextFetch {
        syncUnasked(publishing: false)
        nextFetch = Waiting.uptime + ((try? open())?.refreshInterval ?? .seconds(60))
      }
      if Waiting.uptime >= nextHeartbeat {
        send("tick", [:])
        nextHeartbeat = Waiting.uptime + Self.heartbeat
      }
    }
  }

  private func send(_ name: String, _ data: JSON) { mailbox.broadcast(Self.event(name, data)) }

  private static func event(_ name: String, _ data: JSON) -> [UInt8] {
    "event: \(name)\ndata: \(data.compactText)\n\n".bytes
  }
}

extension SyncState {
  var name: String {
    switch self {
    case .idle: "idle"
    case .running: "running"
    case .failed: "failed"
    }
  }
}
