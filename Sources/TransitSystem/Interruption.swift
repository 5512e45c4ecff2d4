import Synchronization

private let protectedSections = Atomic<Int>(0)
private let pendingSignal = Atomic<Int32>(0)
private let lastAct = Atomic<Int>(0)

/// Ctrl-C and its relatives, held back while a lock or a child process would be left behind.
///
/// Only an executable calls `install()`. Without it the library's protected sections cost nothing.
package struct Interruption: Error {
  @TaskLocal private static var isClearingUp = false

  package static func install() {
    // Touching the globals runs their lazy initialisers, which a signal handler must not do.
    _ = (protectedSections.load(ordering: .relaxed), pendingSignal.load(ordering: .relaxed))
    _ = lastAct.load(ordering: .relaxed)
    handleSignals { Interruption.arrive($0) }
  }

  static func handleSignals(with handler: @convention(c) (Int32) -> Void) {
    for number in [SIGINT, SIGTERM, SIGHUP] {
      // A signal that the parent ignores, as nohup does, stays ignored.
      if unsafeBitCast(signal(number, handler), to: Int.self) == 1 { signal(number, SIG_IGN) }
    }
  }

  static func arrive(_ number: Int32) {
    pendingSignal.store(number, ordering: .sequentiallyConsistent)
    if protectedSections.load(ordering: .sequentiallyConsistent) == 0 { die(of: number) }
  }

  /// Sets a signal-safe function to run just before the process dies of a signal.
  package static func beforeDying(_ action: @convention(c) () -> Void) {
    lastAct.store(unsafeBitCast(action, to: Int.self), ordering: .sequentiallyConsistent)
  }

  /// Throws if a signal is waiting for a protected section to end, or this thread's work has been cancelled.
  package static func check() throws(Interruption) {
    if pendingSignal.load(ordering: .relaxed) != 0 || Cancellation.isRequested { throw Interruption() }
  }

  /// Throws if the process is about to end, so that nobody will use the work in hand. Clearing up goes on.
  package static func checkSignal() throws(Interruption) {
    if pendingSignal.load(ordering: .relaxed) != 0, !isClearingUp { throw Interruption() }
  }

  /// Runs `body`, in which ``checkSignal()`` never throws.
  package static func clearingUp<Value>(_ body: () throws -> Value) rethrows -> Value {
    try $isClearingUp.withValue(true, operation: body)
  }

  /// Runs `body` to its end, then lets a signal that came meanwhile take effect.
  package static func deferred<Value>(_ body: () throws -> Value) rethrows -> Value {
    protectedSections.add(1, ordering: .sequentiallyConsistent)
    defer {
      let remaining = protectedSections.subtract(1, ordering: .sequentiallyConsistent).newValue
      let number = pendingSignal.load(ordering: .sequentiallyConsistent)
      if remaining == 0 && number != 0 { die(of: number) }
    }
    return try body()
  }

  /// Asks every protected section to wind up, then ends the process with status 0.
  package static func exitWhenSafe() -> Never {
    pendingSignal.store(orderlyExit, ordering: .sequentiallyConsistent)
    deferred {}
    while true { pause() }
  }

  private static var orderlyExit: Int32 { -1 }

  private static func die(of number: Int32) {
    let action = lastAct.load(ordering: .sequentiallyConsistent)
    if action != 0 { unsafeBitCast(action, to: (@convention(c) () -> Void).self)() }
    if number == orderlyExit { _exit(0) }
    signal(number, SIG_DFL)
    kill(getpid(), number)
  }
}
