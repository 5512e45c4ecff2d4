/// Waits between tries. Full jitter keeps rivals from colliding again.
package enum Backoff {
  package static func wait(after losses: Int) throws {
    try Waiting.sleep(.milliseconds(Int.random(in: 0...(50 << min(losses, 5)))))
  }
}
