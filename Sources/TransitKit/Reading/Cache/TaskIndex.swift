import TransitCore
import TransitSystem

/// Knows which task is in which file, at one moment. The files are the truth; the cache only saves reading them.
///
/// Listing checks the stamp of every file. A lookup checks only the folders', which catches every file that was
/// added, removed or replaced; its caller reads the file that it finds, and lists everything if that is not the task.
final class TaskIndex {
  let scanner: FolderScanner
  private let root: String
  private let cache: ListingCache
  private let memory: ListingMemory?
  /// Whether a list may go by the folders' stamps alone, and so miss a file that was edited in place.
  let trustsFolders: Bool
  private var outlines: [Int64: ListingCache.Outline] = [:]
  /// The listings at hand, by the id of their folder. All but those in `unchanged` have been checked file by file.
  private var checked: [Int64: FolderListing] = [:]
  /// The paths of the folders whose stamp is unchanged but whose files have not been checked.
  private var unchanged: [Int64: String] = [:]
  private var trusted: [FolderListing.Extent: [FolderListing]] = [:]
  private var hasWalked = false
  /// The files of the listings in `keyedFolders`, by lookup key.
  private var keyedFiles: [Int64: [(folder: String, name: String)]] = [:]
  private var keyedFolders: Set<Int64> = []

  /// The paths of the files in `referringFolders`, by the keys of the tasks that they name.
  private var referringFiles: [Int64: [String]] = [:]
  private var referringFolders: Set<Int64> = []
  /// With fewer folders than this, checking every file costs less than a query does.
  private static let fewestFoldersToTrust = 48

  init(of location: StoreLocation, caching: WorkingFiles.Caching) {
    root = location.root
    let wanted = if case .none = caching { String?.none } else { location.cacheFolder }
    let folder = wanted.flatMap { (try? Files.createFolder($0)) == nil ? nil : $0 }
    scanner = FolderScanner(root: root, clockFile: folder.map { $0 + "/clock" })
    cache = ListingCache(folder: folder, hasExtracts: location.isLargeBoard)
    if case .quickest(let offered) = caching {
      memory = offered != nil && cache.isLarge ? offered : nil
      trustsFolders = cache.hasExtracts && memory == nil
    } else {
      memory = nil
      trustsFolders = false
    }
  }

  /// Whether every file has been checked.
  var isComplete: Bool { hasWalked && unchanged.isEmpty }

  /// The listing of every folder, checked file by file.
  @discardableResult
  func listings() throws -> [FolderListing] {
    if !isComplete, try !recall() { try walk(trusting: [:], known: cache.allListings()) }
    return Array(checked.values)
  }

  /// A listing of every folder that has at least an extent, as cheaply as this index may get it.
  func listings(covering extent: FolderListing.Extent) throws -> [FolderListing] {
    guard trustsFolders, let scanned = try scannedListings(), let trusted = trustedListings(extent) else {
      return try listings()
    }
    return scanned + trusted
  }

  /// Some active tasks among which are the first of the board, up to a count; nil if that takes a look at them all.
  func leadingTasks(_ count: Int) throws -> [TaskSummary]? {
    guard trustsFolders, let scanned = try scannedListings(), scanned.allSatisfy(\.isPlain),
      let firsts = trustedListings(.first)
    else { return nil }
    let heads = firsts.flatMap { listing in listing.activeTasks().map { (task: $0, path: listing.path) } }
    let paths = Dictionary(heads.map { ($0.task.id, $0.path) }) { first, _ in first }
    var tasks = scanned.flatMap { $0.activeTasks() }
    // Each folder whose first task comes earlier leaves one place fewer for this one's.
    for (place, head) in TaskOrder.board.sorted(heads.map(\.task)).prefix(count).enumerated() {
      guard let listing = paths[head.id].flatMap({ cache.listing(of: $0, .active) }), isCurrent(listing) else {
        return nil
      }
      tasks += listing.activeTasks(atMost: count - place)
    }
    return tasks
  }

  /// The listings of the folders that have changed; nil if a task may have a twin, which could be in any folder.
  private func scannedListings() throws -> [FolderListing]? {
    try walkFolders()
    let scanned = checked.filter { unchanged[$0.key] == nil }.map(\.value)
    return scanned.allSatisfy { $0.names { $0.kind == .strayTask }.isEmpty } ? scanned : nil
  }

  /// The cached listings of the unchanged folders; nil if one is damaged, or another process has replaced it.
  private func trustedListings(_ extent: FolderListing.Extent) -> [FolderListing]? {
    guard !unchanged.isEmpty else { return [] }
    if let known = trusted[extent] { return known }
    let cached = cache.allListings(extent)
    let listings = unchanged.map { id, path in FolderListing(path: path, bytes: cached[id] ?? []) }
    guard listings.allSatisfy({ ByteReader.isIntact(sealed: $0.bytes) && isCurrent($0) }) else { return nil }
    trusted[extent] = listings
    return listings
  }

  private func isCurrent(_ listing: FolderListing) -> Bool {
    listing.stamp == outlines[ListingCache.id(of: listing.path)]?.stamp
  }

  /// Takes every listing from a running program's memory, and says whether that could vouch for them.
  private func recall() throws -> Bool {
    guard let listings = try memory?.listings(under: root, scanner: scanner, cache: cache) else {
      return false
    }
    forget()
    for listing in listings { checked[ListingCache.id(of: listing.path)] = listing }
    hasWalked = true
    return true
  }

  /// The files that hold a key, or did when they were last read.
  func paths(holding key: Int64) throws -> [String] {
    try walkFolders()
    if !isComplete, !loadFolders(holding: key) { try listings() }
    if keyedFolders.count < checked.count {
      for (id, listing) in checked where keyedFolders.insert(id).inserted {
        listing.visit { entry in
          let file = (listing.path, entry.name)
          for key in entry.keys { keyedFiles[key, default: []].append(file) }
        }
      }
    }
    return keyedFiles[key]?.map { $0.folder + "/" + $0.name } ?? []
  }

  /// The files whose fields name the task with a key, or did when they were last read.
  func paths(naming key: Int64) throws -> [String] {
    try walkFolders()
    let cached = isComplete || unchanged.count < Self.fewestFoldersToTrust ? nil : cache.files(naming: key)
    if cached == nil { try listings() }
    if referringFolders.count < checked.count {
      for (id, listing) in checked where unchanged[id] == nil && referringFolders.insert(id).inserted {
        for referral in listing.referrals {
          referringFiles[referral.key, default: []].append(listing.path + "/" + referral.name)
        }
      }
    }
    let trusted = (cached ?? []).compactMap { file in unchanged[file.folder].map { $0 + "/" + file.name } }
    return trusted + (referringFiles[key] ?? [])
  }

  /// The highest number in any task file, damaged ones included, up to a limit; 0 if there is none.
  func highestNumber(atMost limit: Int) throws -> Int {
    try walkFolders()
    let cached = isComplete ? 0 : cache.highestKey(atMost: Int64(limit))
    let keys = try (cached == nil ? listings() : Array(checked.values)).flatMap(\.keys)
    return Int(max(0, cached ?? 0, keys.filter { $0 <= limit }.max() ?? 0))
  }

  /// Takes the listings that hold a key from the cache, and says whether the cache could answer.
  private func loadFolders(holding key: Int64) -> Bool {
    cache.folders(holding: key)?.allSatisfy { id in
      guard let path = unchanged[id], checked[id] == nil else { return true }
      checked[id] = cache.listing(of: path)
      return checked[id] != nil
    } ?? false
  }

  private func walkFolders() throws {
    if !hasWalked { try walk(trusting: cache.outlines(), known: nil) }
  }

  private func forget() {
    checked = [:]
    unchanged = [:]
    trusted = [:]
    keyedFiles = [:]
    keyedFolders = []
    referringFiles = [:]
    referringFolders = []
  }

  private func walk(trusting outlines: [Int64: ListingCache.Outline], known: [Int64: [UInt8]]?) throws {
    forget()
    self.outlines = outlines
    var changed: [FolderListing] = []
    var level = [StorePath.tasks]
    while !level.isEmpty {
      var next: [String] = []
      var jobs: [(path: String, known: FolderListing?)] = []
      for path in level {
        let id = ListingCache.id(of: path)
        if let outline = outlines[id], Files.status(root + "/" + path)?.stamp == outline.stamp {
          unchanged[id] = path
          next += outline.subfolders.map { path + "/" + $0 }
        } else if let known {
          jobs.append((path, known[id].map { FolderListing(path: path, bytes: $0) }))
        } else {
          jobs.append((path, outlines[id] == nil ? nil : cache.listing(of: path)))
        }
      }
      let work = jobs.reduce(0) { $0 + ($1.known?.bytes.count ?? 1000) }
      let scans = try jobs.parallelMap(worthwhile: work > 100_000) { [scanner] in
        try scanner.scan($0.path, known: $0.known)
      }
      for case (let listing, let isNew)? in scans {
        checked[ListingCache.id(of: listing.path)] = listing
        if isNew { changed.append(listing) }
        next += listing.names { $0.kind == .folder }.map { listing.path + "/" + $0 }
      }
      level = next
    }
    hasWalked = true
    let cached = known.map { Array($0.keys) } ?? Array(outlines.keys)
    cache.save(changed, removing: cached.filter { checked[$0] == nil && unchanged[$0] == nil })
  }
}
