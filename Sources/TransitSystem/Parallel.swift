import Dispatch
import Synchronization

extension Array where Element: Sendable {
  /// Like `map`, on every core when `worthwhile`. Starting threads costs more than a small job.
  package func parallelMap<Output: Sendable>(
    worthwhile: Bool = true, _ transform: @Sendable (Element) throws -> Output
  ) throws -> [Output] {
    guard worthwhile, count > 1 else { return try map(transform) }
    let results = Mutex([Result<Output, any Error>?](repeating: nil, count: count))
    DispatchQueue.concurrentPerform(iterations: count) { index in
      let result = Result {
        try Interruption.checkSignal()
        return try transform(self[index])
      }
      results.withLock { $0[index] = result }
    }
    return try results.withLock { $0 }.compactMap { try $0?.get() }
  }
}
