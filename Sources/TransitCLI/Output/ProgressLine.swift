import Synchronization
import TransitKit
import TransitSystem

/// One line on the terminal that follows a large import through its stages.
final class ProgressLine: Sendable {
  /// A smaller import is over before a line could be read.
  private static let fewestTasks = 2000

  private let isShown = Atomic(false)

  func begin(reading byteCount: Int) {
    guard byteCount > 1 << 20 else { return }
    isShown.store(true, ordering: .relaxed)
    put("Reading the file…")
  }

  func show(_ progress: StoreProgress) {
    if progress.stage == .preparing, progress.total ?? 0 >= Self.fewestTasks { isShown.store(true, ordering: .relaxed) }
    switch progress.stage {
    case .preparing:
      put(
        "Preparing \((progress.total ?? 0).counted("task"))…" + (progress.completed > 0 ? " \(progress.completed)" : "")
      )
    case .numbering: put("Asking for numbers…")
    case .writing where progress.completed % 500 == 0: put("Writing files: \(progress.completed)")
    case .committing: put("Committing…")
    case .staging: put("Updating git's index…")
    default: break
    }
  }

  func clear() { put("") }

  private func put(_ text: String) {
    guard isShown.load(ordering: .relaxed) else { return }
    try? Descriptor.errors.write("\r\u{1B}[K\(text)\r".bytes)
  }
}
