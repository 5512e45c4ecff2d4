import Synchronization
import TransitCore
import TransitSystem

/// The listings of a large store, kept between the calls of a program that goes on running.
///
/// The kernel reports a change before the call that made it returns. So a folder with no report is as good as checked
/// file by file. A small store is checked instead: that costs little, and a user may have only so many watchers.
package final class ListingMemory: Sendable {
  private struct Folder {
    let listing: FolderListing
    let subfolders: [String]
    /// Nil for one that is scanned each time.
    let watch: FolderWatcher.Watch?
  }

  private struct Store {
    let root: String
    /// What its tasks were decoded by.
    let workflow = Workflow.current
    /// Nil where the system cannot be relied on to report every change.
    var watcher: FolderWatcher?
    var folders: [String: Folder] = [:]
  }

  private let store = Mutex<Store?>(nil)

  package init() {}

  /// The current listing of every folder; nil if the folders cannot be watched.
  func listings(under root: String, scanner: FolderScanner, cache: ListingCache) throws -> [FolderListing]? {
    try store.withLock { known in
      // It is put back only if all goes well, since a failure can lose reports.
      var store = known.take().flatMap { $0.root == root && $0.workflow == .current ? $0 : nil } ?? Self.start(root)
      if let watcher = store.watcher, try !Self.refresh(&store, watcher: watcher, scanner: scanner, cache: cache) {
        store = Store(root: root, watcher: nil)
      }
      known = store
      return store.watcher == nil ? nil : store.folders.values.map(\.listing)
    }
  }

  private static func start(_ root: String) -> Store {
    Store(root: root, watcher: FolderWatcher.seesEveryChange(under: root) ? FolderWatcher() : nil)
  }

  /// Scans the folders that have changed, and says whether all are being watched.
  private static func refresh(_ store: inout Store, watcher: FolderWatcher, scanner: FolderScanner, cache: ListingCache)
    throws -> Bool
  {
    let reports = watcher.takeReports()
    let earlier = store.folders
    var changed: [FolderListing] = []
    var level = [StorePath.tasks]
    store.folders = [:]
    while !level.isEmpty {
      var jobs: [(path: String, known: FolderListing?, watch: FolderWatcher.Watch?)] = []
      for path in level {
        let absolute = store.root + "/" + path
        // The stamp shows a folder that has taken another's place, of which there may be no report.
        if let folder = earlier[path], let watch = folder.watch, !reports.concern(watch),
          Files.status(absolute)?.stamp == folder.listing.stamp
        {
          store.folders[path] = folder
          continue
        }
        // The watch comes first, so that no change falls between it and the scan.
        let watch = watcher.watchClosely(absolute)
        guard watch != nil || !Files.exists(absolute) else { return false }
        jobs.append((path, earlier[path]?.listing ?? cache.listing(of: path), watch))
      }
      let scans = try jobs.decodingInParallel(worthwhile: jobs.count > 4) { try scanner.scan($0.path, known: $0.known) }
      for case (let job, let scan?) in zip(jobs, scans) {
        store.folders[job.path] = remember(scan.listing, watch: job.watch)
        if scan.isNew { changed.append(scan.listing) }
      }
      level = level.flatMap { store.folders[$0]?.subfolders ?? [] }
    }
    cache.save(changed, removing: [])
    return true
  }

  private static func remember(_ scanned: FolderListing, watch: FolderWatcher.Watch?) -> Folder {
    var listing = scanned
    let isPlain = listing.isPlain
    listing.decoded = isPlain ? DecodedTasks(of: scanned) : nil
    let subfolders = listing.names { $0.kind == .folder }.map { listing.path + "/" + $0 }
    return Folder(listing: listing, subfolders: subfolders, watch: isPlain ? watch : nil)
  }
}
