import TransitCore
import TransitGit
import TransitSystem

/// Git's merge driver for a store's files.
package struct MergeDriver {
  /// The temporary files in which git hands over the three versions.
  package struct Versions {
    let base: String
    /// Also where the result goes.
    let ours: String
    let theirs: String

    package init(base: String, ours: String, theirs: String) {
      self.base = base
      self.ours = ours
      self.theirs = theirs
    }
  }

  private let store: StoreRepository
  private let monitor: Monitor

  /// - Parameters:
  ///   - store: The working tree in which git runs the driver. It need not hold a store yet.
  ///   - monitor: Is told of values that lose.
  package init(in store: StoreRepository, monitor: Monitor) {
    self.store = store
    self.monitor = monitor
  }

  /// Merges the versions of the file at a path, and says whether the merge is clean.
  package func merge(_ versions: Versions, of path: String) throws -> Bool {
    let (baseFile, ourFile, theirFile) = (try read(versions.base), try read(versions.ours), try read(versions.theirs))
    if let bytes = StoreFormat.merged(base: baseFile, ours: ourFile, theirs: theirFile, at: path) {
      return try finish(versions, with: bytes)
    }
    let base = Self.record(in: baseFile, of: path)
    guard let ours = Self.record(in: ourFile, of: path), let theirs = Self.record(in: theirFile, of: path), knowsFormat
    else {
      let git = GitFolder(store.location.root, variables: store.surroundings.variables)
      return try git.mergeText(base: versions.base, ours: versions.ours, theirs: versions.theirs)
    }
    // Git takes two small task files for a rename, and would apply one task's edit to the other.
    guard theirs.id == ours.id, base == nil || base?.id == ours.id else {
      monitor.warn("Git paired \(ours.title) with a different record in \(path.printable). \(step: .resolve)")
      return false
    }
    let merged = try RecordMerge.merge(base: base, ours: ours, theirs: theirs)
      .made(from: [ours, theirs], inFormat: store.location.format())
    // A change that is here already must leave the bytes alone, for git to see that and drop its commit.
    let bytes = merged.isIdentical(to: ours) ? ourFile : merged.record.file
    guard bytes.count <= Limits.fileBytes else {
      // A driver can write only the one file.
      monitor.warn(
        "Merged, \(path.printable) is larger than the limit of 8 MiB. To move its largest values out of it, \(step: .resolve)"
      )
      return false
    }
    monitor.report(merged.overrides(since: [ours, theirs]))
    return try finish(versions, with: bytes)
  }

  private func read(_ file: String) throws -> [UInt8] {
    try Files.read(file.resolved(against: store.location.root)) ?? []
  }

  private func finish(_ versions: Versions, with bytes: [UInt8]) throws -> Bool {
    try Files.write(bytes, to: versions.ours.resolved(against: store.location.root))
    return true
  }

  /// Nil for a version that is no record, or a damaged one.
  private static func record(in bytes: [UInt8], of path: String) -> AnyRecord? {
    StorePath.kind(of: path).flatMap { try? AnyRecord($0, file: bytes, limit: Limits.mergedFileBytes) }
  }

  /// Whether the working tree's format, if it names one, is one that this release may write.
  private var knowsFormat: Bool {
    guard let config = try? store.location.config() else { return true }
    do {
      try StoreFormat.verify(config: config, at: StorePath.config)
      return true
    } catch {
      return error.code != .unsupportedFormat
    }
  }
}
