import CTransitSystem

/// Tells when anything in some folders changes, at no cost while nothing does.
package final class FolderWatcher: Sendable {
  /// Becomes readable on a change; -1 where the system cannot watch, and the caller must poll.
  package let descriptor: Int32

  package init() {
    #if os(Linux)
      descriptor = inotify_init1(Int32(IN_NONBLOCK | IN_CLOEXEC))
    #else
      descriptor = -1
    #endif
  }

  deinit { if descriptor >= 0 { close(descriptor) } }

  /// Adds folders, and says whether all are being watched. Adding one again does no harm.
  package func watch(_ folders: [String]) -> Bool {
    #if os(Linux)
      let changes = UInt32(IN_MODIFY | IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_DELETE_SELF)
      return descriptor >= 0
        && folders.map { inotify_add_watch(descriptor, $0, changes) >= 0 || errno == ENOENT }.allSatisfy { $0 }
    #else
      return false
    #endif
  }

  /// One folder that is watched closely.
  package struct Watch: Hashable, Sendable {
    fileprivate let number: Int32
  }

  /// Which folders have changed.
  package struct Reports {
    fileprivate var changed: Set<Watch> = []
    /// Whether there were too many to keep, so that any folder may have changed.
    fileprivate var hasOverflowed = false

    package func concern(_ watch: Watch) -> Bool { hasOverflowed || changed.contains(watch) }
  }

  /// Whether a path is on a file system that only this kernel changes, unlike a network's or a virtual machine's host's.
  package static func seesEveryChange(under path: String) -> Bool { transit_is_on_local_disk(path) != 0 }

  /// Adds a folder, for every kind of change to it and to its files; nil if it cannot be watched.
  package func watchClosely(_ folder: String) -> Watch? {
    #if os(Linux)
      let content = IN_MODIFY | IN_ATTRIB | IN_CLOSE_WRITE
      let names = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_DELETE_SELF | IN_MOVE_SELF
      let number = inotify_add_watch(descriptor, folder, UInt32(content | names))
      return number < 0 ? nil : Watch(number: number)
    #else
      return nil
    #endif
  }

  /// The changes since it was last asked.
  package func takeReports() -> Reports {
    var reports = Reports()
    #if os(Linux)
      var buffer = [UInt8](repeating: 0, count: 65536)
      while case let count = read(descriptor, &buffer, buffer.count), count > 0 {
        var offset = 0
        while offset < count {
          let event = buffer.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: inotify_event.self) }
          if event.mask & UInt32(IN_Q_OVERFLOW) != 0 { reports.hasOverflowed = true }
          reports.changed.insert(Watch(number: event.wd))
          offset += MemoryLayout<inotify_event>.size + Int(event.len)
        }
      }
    #endif
    return reports
  }

  /// Waits for a change, and then a moment for the rest of its burst.
  package func waitForQuietAfterChange(atMost patience: Duration) throws(Interruption) {
    let end = Waiting.uptime + patience
    var request = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
    while Waiting.uptime < end {
      try Interruption.check()
      if poll(&request, 1, 100) > 0 { return try Waiting.sleep(.milliseconds(50)) }
    }
  }

  /// Sleeps until there is a change or a time has passed, and says whether there is one.
  package func wait(atMost patience: Duration) -> Bool {
    var request = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
    return poll(&request, 1, Int32(max(0, patience / .milliseconds(1)).rounded(.up))) > 0
  }

  /// Forgets the changes so far.
  package func drain() {
    var buffer = [UInt8](repeating: 0, count: 65536)
    while read(descriptor, &buffer, buffer.count) > 0 {}
  }
}
