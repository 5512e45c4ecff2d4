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
  /// The listings at hand, by the id of their folder. All but those in `unchanged` have been checked file by file.
  private var checked: [Int64: FolderListing] = [:]
  /// The paths of the folders whose stamp is unchanged but whose files have not been checked.
  private var unchanged: [Int64: String] = [:]
  private var hasWalked = false
  /// The files of the listings in `keyedFolders`, by lookup key.
  private var keyedFiles: [Int64: [(folder: String, name: String)]] = [:]
  private var keyedFolders: Set<Int64> = []
  private var folderKeys: [Int64: Set<Int64>] = [:]
  private var lookups = 0

  /// The paths of the files that name a task, by its key.
  private var referringFiles: [Int64: [String]]?

  init(of location: StoreLocation, caching: WorkingFiles.Caching) {
    root = location.root
    let wanted = if case .none = caching { String?.none } else { location.cacheFolder }
    let folder = wanted.flatMap { (try? Files.createFolder($0)) == nil ? nil : $0 }
    scanner = FolderScanner(root: root, clockFile: folder.map { $0 + "/clock" })
    cache = ListingCache(folder: folder)
    memory = if case .quickest(let offered?) = caching, cache.isLarge { offered } else { nil }
  }

  /// Whether every file has been checked.
  var isComplete: Bool { hasWalked && unchanged.isEmpty }

  /// The listing of every folder, checked file by file.
  @discardableResult
  func listings() throws -> [FolderListing] {
    if !isComplete, try !recall() { try walk(trusting: [:], known: cache.allListings()) }
    return Array(checked.values)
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
    lookups += 1
    if keyedFolders.count < checked.count {
      for (id, listing) in checked where !keyedFolders.contains(id) {
        // Most commands look up only a few tasks, and need the names in no other folder.
        guard lookups > 16 || keys(in: listing, id: id).contains(key) else { continue }
        keyedFolders.insert(id)
        listing.visit { entry in
          let file = (listing.path, entry.name)
          for key in entry.keys { keyedFiles[key, default: []].append(file) }
        }
      }
    }
    return keyedFiles[key]?.map { $0.folder + "/" + $0.name } ?? []
  }

  private func keys(in listing: FolderListing, id: Int64) -> Set<Int64> {
    let keys = folderKeys[id] ?? listing.keys
    folderKeys[id] = keys
    return keys
  }

  /// The files whose fields name the task with a key. An edit to any file can make it one, so all are checked.
  func paths(naming key: Int64) throws -> [String] {
    let listings = try listings()
    if let referringFiles { return referringFiles[key] ?? [] }
    var files: [Int64: [String]] = [:]
    for listing in listings {
      listing.visit { entry in
        guard entry.isTask else { return }
        for key in entry.task.namedKeys { files[key, default: []].append(listing.path + "/" + entry.name) }
      }
    }
    referringFiles = files
    return files[key] ?? []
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
    keyedFiles = [:]
    keyedFolders = []
    folderKeys = [:]
    referringFiles = nil
  }

  private func walk(trusting outlines: [Int64: ListingCache.Outline], known: [Int64: [UInt8]]?) throws {
    forget()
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
      let scans = try jobs.decodingInParallel(worthwhile: work > 100_000) { [scanner] in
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
