import CTransitSystem
import Synchronization

private let requestedSignal = Atomic<Int32>(0)

/// Ctrl-C and its relatives, for a program that has work to wind up before it ends.
package enum StopRequest {
  /// From now on the first such signal is only noted. A second Ctrl-C ends the process as usual.
  package static func listen() {
    // Touching the global runs its lazy initialiser, which a signal handler must not do.
    _ = requestedSignal.load(ordering: .relaxed)
    Interruption.handleSignals { number in
      let earlier = requestedSignal.exchange(number, ordering: .sequentiallyConsistent)
      if earlier == SIGINT, number == SIGINT { Interruption.arrive(number) }
    }
  }

  /// The exit status that a shell gives for the signal; nil if none has come.
  package static var exitStatus: Int32? {
    let number = requestedSignal.load(ordering: .relaxed)
    return number == 0 ? nil : 128 + number
  }
}
