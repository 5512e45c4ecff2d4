import Dispatch
import Synchronization
import TransitAPI
import TransitKit
import TransitSystem

/// Does the board's slow work on queues of its own, so that no key waits for it and a sync holds up no read or write.
final class BoardWorker: Sendable {
  private struct Shared {
    var events: [Event] = []
    var needs = Needs()
    var isLoadQueued = false
    var isInboxQueued = false
    var status = StoreStatus()
    var isWatching = true
  }

  let watcher = FolderWatcher()
  private let store: TaskStore
  private let shared = Mutex(Shared())
  private let reads = DispatchQueue(label: "transit.reads")
  private let writes = DispatchQueue(label: "transit.writes")
  private let inboxReads = DispatchQueue(label: "transit.inbox")
  private let syncs = BackgroundSync()

  init(_ store: TaskStore) {
    var watching = store
    watching.options.watchFiles()
    self.store = watching
  }

  /// Whether changes to the files announce themselves. If not, the caller must poll.
  var isWatching: Bool { shared.withLock { $0.isWatching } }

  /// What has happened since the last call.
  func takeEvents() -> [Event] {
    shared.withLock { shared in
      defer { shared.events = [] }
      return shared.events
    }
  }

  /// The store, with its notices going to the board. Nothing may prompt on a terminal that the board has.
  private var quietStore: TaskStore {
    var store = store
    store.options.allowsPrompts = false
    store.options.onNotice = { [self] in if $0.isWarning { post(.noticed($0.message.commandLineText)) } }
    return store
  }

  func loadNow(_ needs: Needs) throws -> Loaded {
    let isWatching = watcher.watch(store.foldersToWatch())
    var loaded = try quietStore.load(needs)
    // Files outside a repository, or a remote that is not settled, still make a board.
    loaded.status = (try? store.branchStatus()) ?? StoreStatus()
    loaded.status.branch = loaded.status.branch ?? store.branchHint
    shared.withLock {
      $0.status = loaded.status
      $0.isWatching = isWatching
    }
    return loaded
  }

  /// Reads the store again. Requests that pile up become one.
  func load(_ needs: Needs? = nil) {
    let isQueued = shared.withLock { shared in
      defer {
        shared.needs = needs ?? shared.needs
        shared.isLoadQueued = true
      }
      return shared.isLoadQueued
    }
    if !isQueued { reads.async { self.reload() } }
  }

  func apply(_ change: Change) {
    writes.async { [self] in
      let outcome: Event
      do {
        let (message, task) = try quietStore.apply(change)
        outcome = .finished(message, task: task)
      } catch {
        outcome = .refused(error.commandLineHint)
      }
      // Reporting from the reading queue puts the outcome after every reading that is older than the change.
      reads.sync {
        post(outcome)
        reload()
      }
      if case .markAsRead = change { return }
      if case .finished = outcome { syncUnasked(publishing: true) }
    }
  }

  func syncUnasked(publishing: Bool) {
    syncs.runUnasked(on: quietStore, status: shared.withLock { $0.status }, publishing: publishing, telling: hear)
  }

  func sync(_ options: SyncOptions) { syncs.run(options, on: quietStore, telling: hear) }

  @Sendable private func hear(of state: SyncState, outcome: Result<SyncReport, TransitError>?) {
    post(.syncChanged(state))
    switch outcome {
    case .success(let report): post(.informed(report.summary))
    case .failure(let error): post(.noticed(error.commandLineHint))
    case nil: break
    }
    if state != .running { load() }
  }

  /// Waits for the changes that were asked for, and a short while for their sync. Returns the changes that failed.
  func finish() -> [String] {
    writes.sync {}
    syncs.finish()
    return takeEvents().compactMap { if case .refused(let hint) = $0 { hint } else { nil } }
  }

  private func reload() {
    let needs = shared.withLock { shared in
      shared.isLoadQueued = false
      return shared.needs
    }
    do {
      var loaded = try loadNow(needs)
      post(.loaded(loaded))
      loadInbox()
      guard let id = loaded.sheet?.detail.task.id, !shared.withLock({ $0.isLoadQueued }) else { return }
      // A task that is only on another branch has no history here.
      loaded.history = (try? QueryHistory(of: .id(id), since: nil, by: nil, limit: nil).run(on: store)) ?? []
      post(.loaded(loaded))
    } catch {
      post(.unreadable(error.commandLineHint))
    }
  }

  /// The first look at a long history takes a while, which the cards must not wait for.
  private func loadInbox() {
    guard !shared.withLock({ exchange(&$0.isInboxQueued, with: true) }) else { return }
    inboxReads.async { [self] in
      shared.withLock { $0.isInboxQueued = false }
      var silent = store
      silent.options.onNotice = { _ in }
      // Files outside a repository have no inbox.
      if let items = try? ShowInbox(clearing: false).run(on: silent) { post(.inboxChanged(items)) }
    }
  }

  private func post(_ event: Event) {
    shared.withLock { $0.events.append(event) }
    Screen.wake()
  }
}
