import TransitCore
import TransitGit
import TransitMerging
import TransitStorage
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
    let base = try record(in: versions.base, of: path)
    guard let ours = try record(in: versions.ours, of: path), let theirs = try record(in: versions.theirs, of: path),
      knowsFormat
    else {
      let git = GitFolder(store.location.root, variables: store.surroundings.variables)
      return try git.mergeText(base: versions.base, ours: versions.ours, theirs: versions.theirs)
    }
    // Git takes two small task files for a rename, and would apply one task's edit to the other.
    guard theirs.id == ours.id, base == nil || base?.id == ours.id else {
      monitor.warn("Git paired \(ours.title) with a different record in \(path.printable). \(step: .resolve)")
      return false
    }
    let merged = try merge(base: base, ours: ours, theirs: theirs, at: path)
    let bytes = merged.record.record.file
    guard bytes.count <= Limits.fileBytes else {
      // A driver can write only the one file.
      monitor.warn(
        "Merged, \(path.printable) is larger than the limit of 8 MiB. To move its largest values out of it, \(step: .resolve)"
      )
      return false
    }
    monitor.report(merged.overrides)
    try Files.write(bytes, to: versions.ours.resolved(against: store.location.root))
    return true
  }

  private func merge(base: AnyRecord?, ours: AnyRecord, theirs: AnyRecord, at path: String) throws
    -> ConflictMerge.Result
  {
    guard store.location.layout != nil else { return try RecordMerge.merge(base: base, ours: ours, theirs: theirs) }
    let conflicts = try ConflictMerge(in: store.git, environment: store.surroundings.variables)
    return try conflicts.merge(base: base, ours: ours, theirs: theirs, at: path)
  }

  /// Nil for a version that is no record, or a damaged one.
  private func record(in file: String, of path: String) throws -> AnyRecord? {
    guard let kind = StorePath.kind(of: path) else { return nil }
    let bytes = try Files.read(file.resolved(against: store.location.root)) ?? []
    return try? AnyRecord(kind, file: bytes, limit: Limits.mergedFileBytes)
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
