import Dispatch
import Synchronization
import TransitSystem

package enum SyncState: Sendable, Equatable {
  case idle, running
  case failed(TransitError)
}

/// The syncs of a board that stays open. They run one at a time on a queue of their own, and those that pile up become one.
package final class BackgroundSync: Sendable {
  /// Is told how syncing stands. `outcome` is that of a sync that the user asked for.
  package typealias Listener = @Sendable (_ state: SyncState, _ outcome: Result<SyncReport, TransitError>?) -> Void

  private let queue = DispatchQueue(label: "transit.syncs")
  private let queued = Mutex<SyncOptions?>(nil)

  /// Starts the publishing that is waiting for more changes.
  private let heldBack = Mutex<(@Sendable () -> Void)?>(nil)

  package init() {}

  /// Syncs if the settings allow, without committing anyone's pending edits or bringing in code.
  package func runUnasked(
    on store: TaskStore, status: StoreStatus, publishing: Bool, telling listener: @escaping Listener
  ) {
    guard status.remote != nil, status.syncsAutomatically, !store.options.isOffline, store.options.commits != false,
      !store.isSandboxed
    else { return }
    let options = SyncOptions {
      $0.isAutomatic = true
      $0.publishes = publishing
    }
    guard publishing, let pause = try? store.withParts({ try Pacing(of: $0.store).pause() }), pause > .zero else {
      return run(options, on: store, telling: listener)
    }
    let start: @Sendable () -> Void = { [self] in run(options, on: store, telling: listener) }
    guard heldBack.withLock({ exchange(&$0, with: start) }) == nil else { return }
    DispatchQueue.global().asyncAfter(deadline: .now() + pause / .seconds(1)) { [self] in startHeldBack() }
  }

  private func startHeldBack() { heldBack.withLock { $0.take() }?() }

  package func run(_ wanted: SyncOptions, on store: TaskStore, telling listener: @escaping Listener) {
    let isQueued = queued.withLock { queued in
      let earlier = queued
      queued = SyncOptions {
        $0.isAutomatic = wanted.isAutomatic && earlier?.isAutomatic != false
        $0.publishes = wanted.publishes || earlier?.publishes == true
      }
      return earlier != nil
    }
    guard !isQueued else { return }
    queue.async { [self] in
      guard let options = queued.withLock({ $0.take() }) else { return }
      if options.publishes { listener(.running, nil) }
      let outcome = Result { try store.sync(options) }.mapError(TransitError.init(wrapping:))
      let state: SyncState = if case .failure(let error) = outcome { .failed(error) } else { .idle }
      listener(state, options.isAutomatic ? nil : outcome)
    }
  }

  /// Waits a short while for the syncs that were started.
  package func finish(patience: Duration = .seconds(5)) {
    startHeldBack()
    let done = DispatchSemaphore(value: 0)
    queue.async { done.signal() }
    _ = done.wait(timeout: .now() + patience / .seconds(1))
  }
}
