import Dispatch
import TransitSystem

extension TaskStore {
  /// Runs calls on the store on a thread of their own, so that waits for locks and the network do not hold up
  /// Swift's cooperative pool: `try await store.perform { try $0.sync() }`.
  ///
  /// Cancelling the task does not stop a call that has begun, so a write is never left in doubt.
  public func perform<Value: Sendable>(_ body: @escaping @Sendable (TaskStore) throws -> Value) async throws -> Value {
    try Task.checkCancellation()
    return try await onOwnThread { try body(self) }
  }

  /// Runs calls as ``perform(_:)`` does, and stops them at their next safe point when the task is cancelled.
  ///
  /// A call that is stopped throws `CancellationError`. A write is then undone, and a sync keeps the steps that it has
  /// completed. A write that is past its last safe point returns as usual.
  public func performCancellable<Value: Sendable>(_ body: @escaping @Sendable (TaskStore) throws -> Value) async throws
    -> Value
  {
    try Task.checkCancellation()
    let cancellation = Cancellation()
    return try await withTaskCancellationHandler {
      try await onOwnThread { try cancellation.governing { try body(self) } }
    } onCancel: {
      cancellation.cancel()
    }
  }

  private func onOwnThread<Value: Sendable>(_ body: @escaping @Sendable () throws -> Value) async throws -> Value {
    try await withCheckedThrowingContinuation { continuation in
      // A serial queue gets a thread at once, however many others are blocked.
      DispatchQueue(label: "transit.store").async { continuation.resume(with: Result(catching: body)) }
    }
  }
}
