import Synchronization

/// Asks the work on one thread to stop at its next safe point, as Ctrl-C asks of the whole process.
package final class Cancellation: Sendable {
  private let isCancelled = Atomic(false)

  @TaskLocal private static var current: Cancellation?

  package init() {}

  /// Whether the work on this thread has been asked to stop.
  package static var isRequested: Bool { current?.isCancelled.load(ordering: .relaxed) == true }

  package func cancel() { isCancelled.store(true, ordering: .relaxed) }

  /// Runs `body` to its end, whatever has been asked: for clearing up.
  package static func ignoring<Value>(_ body: () throws -> Value) rethrows -> Value {
    try $current.withValue(nil, operation: body)
  }

  /// Runs `body`, in which ``Interruption/check()`` throws once `cancel()` has been called.
  package func governing<Value>(_ body: () throws -> Value) rethrows -> Value {
    try Self.$current.withValue(self, operation: body)
  }
}
