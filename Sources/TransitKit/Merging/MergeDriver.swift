import Git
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
      let records = contents.map { bytes in StorePath.kind(of: path).flatMap { try? AnyRecord($0, file: bytes) } }
      guard let ours = records[1], let theirs = records[2], operation.knowsFormat else {
        let arguments = ["merge-file", "-L", "ours", "-L", "base", "-L", "theirs", paths[1], paths[0], paths[2]]
        return try GitCommand(directory: folder, variables: options.environment).process(arguments).run().succeeded
      }
      // Git takes two small task files for a rename, and would apply one task's edit to the other.
      guard Set(records.compactMap { $0?.id }).count == 1 else {
        operation.warn("Git paired \(ours.title) with a different record in \(path.printable). Run: transit resolve")
        return false
      }
      let merged = try operation.mergeByHistory(base: records[0], ours: ours, theirs: theirs, at: path)
      try Files.write(merged.record.checkedFile(for: path), to: paths[1])
      return true
    }
  }
}

extension Operation {
  /// Merges two versions of a record, taking the last writes from every branch, and reports each override.
  func mergeByHistory(base: AnyRecord?, ours: AnyRecord, theirs: AnyRecord, at path: String) throws -> AnyRecord {
    let history = try store.layout.map { _ in
      WriteHistory(try repository, revisions: ["--all"] + (try incomingCommits().map(\.description)), paths: [path])
    }
    let merged = try RecordMerge.merge(base: base, ours: ours, theirs: theirs) {
      try history?.lastWrite(of: $0, to: $1, at: path)
    }
    report(merged.overrides)
    return merged.record
  }

  func report(_ overrides: [MergeOverride]) { for override in overrides { warn(override.description) } }

  /// The commits that git is bringing in, which may be on no branch.
  func incomingCommits() throws -> [ObjectID] {
    let folder = try repository.layout.gitDirectory
    let noted = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "REVERT_HEAD"].compactMap {
      Files.firstLine(of: folder + "/" + $0)
    }
    // While a driver runs, git names the other side of a merge only in the environment.
    let names = noted + options.environment.keys.compactMap { $0.removingPrefix("GITHEAD_") }
    return try names.compactMap { try ObjectID($0) == nil ? nil : repository.commit(named: $0) }
  }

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
