import Dispatch
import Synchronization

/// Work that starts at once on another thread, while its caller goes on with something else.
package final class SideJob<Value: Sendable>: Sendable {
  private let group = DispatchGroup()
  private let result = Mutex<Value?>(nil)

  package init(_ work: @escaping @Sendable () -> Value?) {
    DispatchQueue.global().async(group: group) { [self] in
      let value = work()
      result.withLock { $0 = value }
    }
  }

  /// Waits for it.
  package var value: Value? {
    group.wait()
    return result.withLock { $0 }
  }
}
