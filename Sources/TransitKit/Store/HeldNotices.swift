import Synchronization
import TransitCore

/// Notices that are told only if nothing comes after them.
final class HeldNotices: Sendable {
  private let notices = Mutex<[Notice]>([])

  func add(_ notice: Notice) { notices.withLock { $0.append(notice) } }

  func take() -> [Notice] {
    notices.withLock { notices in
      defer { notices = [] }
      return notices
    }
  }
}
