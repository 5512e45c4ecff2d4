import TransitGit
import TransitSystem

/// Git's merge driver for a store's files.
package enum MergeDriver {
  static let configKey = "merge.transit.driver"

  /// What git runs. If the executable has gone, it falls back to git's text merge.
  static func command(for executable: String) -> String {
    let program = executable.shellWord.replacing("%", with: "%%")
    return "if [ -x \(program) ]; then \(program) merge-driver -- %O %A %B %P; "
      + "else git merge-file -L ours -L base -L theirs --marker-size=%L %A %O %B; fi"
  }

  /// Merges three temporary files into the second, and says whether the merge is clean.
  ///
  /// - Parameters:
  ///   - files: The ancestor, ours and theirs.
  ///   - path: The file's path in the repository.
  ///   - folder: The root of the working tree, where git runs its drivers.
  package static func run(files: [String], path: String, in folder: String, options: StoreOptions) throws -> Bool {
    try translatingErrors {
      let layout = try TaskStore.repository(around: folder, options: options)
      let operation = Operation(TaskStore(root: folder, layout: layout, options: options))
      let paths = files.map { $0.resolved(against: folder) }
      let contents = try paths.map { try Files.read($0) ?? [] }
      let records = contents.map { bytes in
        StorePath.kind(of: path).flatMap { try? AnyRecord($0, file: bytes, limit: Limits.mergedFileBytes) }
      }
      guard let ours = records[1], let theirs = records[2], operation.knowsFormat else {
        let arguments = ["merge-file", "-L", "ours", "-L", "base", "-L", "theirs", paths[1], paths[0], paths[2]]
        return try GitCommand(directory: folder, variables: options.environment).process(arguments).run().succeeded
      }
      // Git takes two small task files for a rename, and would apply one task's edit to the other.
      guard Set(records.compactMap { $0?.id }).count == 1 else {
        operation.warn("Git paired \(ours.title) with a different record in \(path.printable). Run: transit resolve")
        return false
      }
      let conflicts = try layout.map { _ in
        try ConflictMerge(in: operation.repository, environment: options.environment)
      }
      let merged =
        try conflicts?.merge(base: records[0], ours: ours, theirs: theirs, at: path)
        ?? RecordMerge.merge(base: records[0], ours: ours, theirs: theirs)
      let bytes = merged.record.record.file
      guard bytes.count <= Limits.fileBytes else {
        // A driver can write only the one file.
        operation.warn(
          "Merged, \(path.printable) is larger than the limit of 8 MiB. "
            + "To move its largest values out of it, run: transit resolve")
        return false
      }
      operation.report(merged.overrides)
      try Files.write(bytes, to: paths[1])
      return true
    }
  }
}

extension Operation {
  func report(_ overrides: [MergeOverride]) { for override in overrides { warn(override.description) } }

  /// Whether the working tree's format, if it names one, is one that this release may write.
  fileprivate var knowsFormat: Bool {
    guard let config = try? Files.read(absolute(StorePath.config), limit: Limits.fileBytes) else { return true }
    do { try StoreFormat.verify(config: config, at: StorePath.config) } catch {
      return error.code != .unsupportedFormat
    }
    return true
  }

  /// Registers the merge driver in this clone, unless it is. Git does not copy that setting to a clone.
  func registerMergeDriver() {
    guard let command = options.mergeDriver.map(MergeDriver.command) else { return }
    do {
      if try repository.config[MergeDriver.configKey] != command {
        try repository.configure(MergeDriver.configKey, command)
      }
    } catch {
      warn("Could not register the merge driver. \(error)")
    }
  }
}
