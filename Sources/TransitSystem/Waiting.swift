/// Sleeping and polling that a pending signal cuts short.
package enum Waiting {
  /// Time on a clock that never goes back.
  package static var uptime: Duration {
    var time = timespec()
    clock_gettime(CLOCK_MONOTONIC, &time)
    return .seconds(time.tv_sec) + .nanoseconds(time.tv_nsec)
  }

  package static func sleep(_ duration: Duration) throws(Interruption) {
    let end = uptime + duration
    while uptime < end {
      try Interruption.check()
      usleep(UInt32(max(1, min(50_000, (end - uptime) / .microseconds(1)))))
    }
  }

  /// Polls until `condition` holds, and returns false if it still does not after `patience`.
  package static func until(patience: Duration, _ condition: () throws -> Bool) throws -> Bool {
    let end = uptime + patience
    var pause = 500
    while try !condition() {
      guard uptime < end else { return false }
      try sleep(.microseconds(Int.random(in: pause / 2...pause)))
      pause = min(pause * 2, 8000)
    }
    return true
  }
}
