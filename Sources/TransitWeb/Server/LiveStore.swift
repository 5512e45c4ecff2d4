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
  /// Tells whoever runs a team's server what its guests are not told.
  let log: @Sendable (String) -> Void
  private let isForTeam: Bool
  /// Opens the store anew for each use, since it can be shared, or its branch switched, at any time.
  private let open: @Sendable () throws -> TaskStore
  private let mailbox: Mailbox
  private let syncs = BackgroundSync()
  private let syncState = Mutex(SyncState.idle)
  private let announcements = DispatchQueue(label: "transit.announcements")
  private let isChangeDue = Mutex(false)

  init(_ options: WebServer.Options, mailbox: Mailbox) {
    isReadOnly = options.isReadOnly
    isForTeam = options.team != nil
    (log, open) = (options.log, options.open)
    self.mailbox = mailbox
  }

  /// The start of a stream of server-sent events.
  func stream(to visitor: Visitor) -> HTTPResponse {
    var response = HTTPResponse(200, type: "text/event-stream", body: Self.event("ready", [:]))
    // Without this, nginx would hold the events back.
    response.headers["X-Accel-Buffering"] = "no"
    response.listener = HTTPResponse.Listener(name: visitor.guest?.name, isAdmitted: visitor.isAdmitted)
    return response
  }

  var state: SyncState { syncState.withLock { $0 } }

  /// `change` marks the commit that the work made, if it made one.
  func perform(_ work: Work, for guest: Guest?) throws -> (result: JSON, change: String?) {
    // What a read warns of, it would say again at every change.
    let store = try store(for: guest, isHeard: work.writes)
    guard work.writes else { return (try work.run(store), nil) }
    // Only the offer to undo depends on these.
    let before = try? store.latestCommit()
    let result = try work.run(store)
    let mark = try? store.markOfChange(since: before)
    announceChange()
    syncUnasked(publishing: true)
    return (result, mark)
  }

  func store(for guest: Guest? = nil, isHeard: Bool = true) throws -> TaskStore {
    var store = try open()
    if let guest { store.options.act(for: guest) }
    if isReadOnly, !isHeard { store.options.isOffline = true }
    store.options.onNotice = { [self] in if isHeard { pass(on: $0, to: guest) } }
    return store
  }

  func syncNow() throws { syncs.run(SyncOptions(), on: try store(), telling: hear) }

  func start() {
    syncUnasked(publishing: !isReadOnly)
    DispatchQueue(label: "transit.watching").async { self.watch() }
  }

  func finish(patience: Duration) { syncs.finish(patience: patience) }

  /// A guest hears only what their own change has to say about tasks.
  private func pass(on notice: Notice, to guest: Guest?) {
    guard !isForTeam || (guest != nil && notice.remedies.isEmpty && notice.problem == nil) else {
      return log(notice.message.commandLineText)
    }
    let data: JSON = ["message": .string(notice.message.commandLineText), "warning": .bool(notice.isWarning)]
    mailbox.broadcast(Self.event("notice", data), to: guest?.name)
  }

  /// Every open page reads again at each, so those that follow one closely become one.
  private func announceChange() {
    guard !isChangeDue.withLock({ exchange(&$0, with: true) }) else { return }
    announcements.async { [self] in
      isChangeDue.withLock { $0 = false }
      send("change", [:])
      try? Waiting.sleep(.milliseconds(isForTeam ? 500 : 50))
    }
  }

  /// A team's people expect to see a developer's change while they are looking.
  private var refreshInterval: Duration {
    let usual = Duration.seconds(isForTeam ? 5 : 60)
    return (try? open())?.refreshInterval(unlessSet: usual) ?? usual
  }

  /// A store that cannot be opened says so to each request.
  private func syncUnasked(publishing: Bool) {
    guard let store = try? store(), let status = try? store.branchStatus() else { return }
    syncs.runUnasked(on: store, status: status, publishing: publishing, telling: hear)
  }

  @Sendable private func hear(of state: SyncState, outcome: Result<SyncReport, TransitError>?) {
    guard !isForTeam else {
      guard state != .running, case let old = syncState.withLock({ exchange(&$0, with: state) }), old.name != state.name
      else { return }
      guard case .failed(let error) = state else { return log("The board is in sync again.") }
      return log("The board is not in sync. Changes are kept here. \(error.commandLineHint)")
    }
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
    var nextFetch = Waiting.uptime + refreshInterval
    var nextHeartbeat = Waiting.uptime + Self.heartbeat
    var isWatching = (try? open()).map { watcher.watch($0.foldersToWatch()) } ?? false
    while true {
      let patience = min(nextFetch, nextHeartbeat) - Waiting.uptime
      if watcher.wait(atMost: isWatching ? patience : min(patience, .milliseconds(800))) || !isWatching {
        // A moment's wait makes one event of a burst.
        try? Waiting.sleep(.milliseconds(60))
        watcher.drain()
        isWatching = (try? open()).map { watcher.watch($0.foldersToWatch()) } ?? false
        announceChange()
        // The change may be a sync from the command line, which shows that the trouble is over.
        if case .failed = state { nextFetch = min(nextFetch, Waiting.uptime + .seconds(3)) }
      }
      if Waiting.uptime >= nextFetch {
        syncUnasked(publishing: false)
        nextFetch = Waiting.uptime + refreshInterval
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
