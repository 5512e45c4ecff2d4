import Dispatch

extension TaskStore {
  /// Runs calls on the store on a thread of their own, so that waits for locks and the network do not hold up
  /// Swift's cooperative pool: `try await store.perform { try $0.sync() }`.
  ///
  /// Cancelling the task does not stop a call that has begun, so a write is never left in doubt.
  public func perform<Value: Sendable>(_ body: @escaping @Sendable (TaskStore) throws -> Value) async throws -> Value {
    try Task.checkCancellation()
    return try await withCheckedThrowingContinuation { continuation in
      // A serial queue gets a thread at once, however many others are blocked.
      DispatchQueue(label: "transit.store").async { continuation.resume(with: Result { try body(self) }) }
    }
  }
}
