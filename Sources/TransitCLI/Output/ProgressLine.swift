import Synchronization
import TransitKit
import TransitSystem

/// One line on the terminal that follows a long write through its steps.
final class ProgressLine: Sendable {
  private let written = Atomic(0)

  init(tasks: Int) { show("Preparing \(tasks.counted("task"))…") }

  func reached(_ step: String) {
    switch step {
    case "file-written":
      if case let count = written.add(1, ordering: .relaxed).newValue, count % 500 == 0 {
        show("Writing files: \(count)")
      }
    case "claim-written": show("Claiming numbers…")
    case "ref-locked" where written.load(ordering: .relaxed) > 0: show("Committing…")
    case "objects-written": show("Updating git's index…")
    default: break
    }
  }

  func clear() { show("") }

  private func show(_ text: String) { try? Descriptor.errors.write("\r\u{1B}[K\(text)\r".bytes) }
}
