import TransitSystem

/// One repository for the length of one operation. It starts git and libgit2 only when first asked something.
package final class Repository {
  package let layout: RepositoryLayout
  let git: GitCommand
  /// Git where the user is. Settings, identity and the URLs of remotes can all depend on the folder.
  let homeGit: GitCommand
  /// Whether a signer or a network command may ask questions on the terminal.
  package let mayPrompt: Bool
  /// What fetches have brought along for a later step of the operation, by the ref that holds it.
  var broughtTips: [String: ObjectID] = [:]
  /// The ranges that have been walked. The steps of a sync ask for the same few many times.
  var knownRanges: [CommitRange.Ends: CommitRange] = [:]
  var knownDefaultBranches: [String: String?] = [:]
  /// What has been written here and is not yet known to be on the disk.
  package let unflushed = Unflushed()
  /// Nil unless jj keeps this working tree.
  package private(set) lazy var jujutsu = Jujutsu(at: layout, variables: git.variables)
  var knownBookmarks: [String]?
  /// For reading only.
  private(set) lazy var quickObjects = try? Libgit2Store(gitDirectory: layout.gitDirectory)
  private let clock: () -> Int64
  private var knownConfig: GitConfig?
  private var knownObjects: (any ObjectStore)?
  /// Opened before the configuration was there to say whether it can do the job.
  private var earlyLibgit2: Libgit2Store?
  private var knownIdentity: (author: Signature, committer: Signature)?

  /// - Parameters:
  ///   - layout: The working tree.
  ///   - home: The user's working tree, where `layout` is another one of the same clone.
  ///   - variables: The environment.
  ///   - mayPrompt: Whether questions may be asked on the terminal.
  ///   - clock: Seconds since 1970, for the commits that are made.
  package init(
    _ layout: RepositoryLayout, home: RepositoryLayout? = nil, variables: [String: String], mayPrompt: Bool,
    clock: @escaping () -> Int64
  ) {
    self.layout = layout
    git = GitCommand(directory: layout.workTree, variables: variables)
    homeGit = home.map { GitCommand(directory: $0.workTree, variables: variables) } ?? git
    self.mayPrompt = mayPrompt
    self.clock = clock
  }

  // An object that no ref has come to need must not be left empty either, since git would take it for the real one.
  deinit { if knownConfig?.waitsForDisk == true { try? unflushed.flush() } }

  /// Waits until all that has been written is on the disk, unless the user's settings say not to.
  package func flush() throws { try config.waitsForDisk ? unflushed.flush() : unflushed.forget() }

  package var config: GitConfig { get throws { try knownConfig ?? readConfig() } }

  /// Reads the configuration and opens libgit2 side by side, for an operation that will need both.
  package func prepareToCommit() throws {
    guard knownConfig == nil, knownObjects == nil else { return }
    try readConfig { earlyLibgit2 = try? Libgit2Store(gitDirectory: layout.gitDirectory) }
  }

  @discardableResult
  private func readConfig(meanwhile work: () -> Void = {}) throws -> GitConfig {
    let config = try GitConfig(reading: homeGit, meanwhile: work)
    // Git leaves out the repository's own settings, without a word, when it does not trust the folder.
    if config["core.repositoryFormatVersion"] == nil { try homeGit.output(["rev-parse", "--git-dir"]) }
    knownConfig = config
    return config
  }

  /// Git for commands that write objects, a ref or an index. It flushes those, and runs no hook.
  var writingGit: GitCommand { get throws { try forWriting(git) } }

  /// Hooks that are defined in the configuration run whatever `core.hooksPath` says, so each is turned off by name.
  func forWriting(_ git: GitCommand) throws -> GitCommand {
    let hooks = try config.subsections(of: "hook", setting: "event").map { ("hook.\($0).event", "") }
    return git.configuring(try hooks + (config.waitsForDisk ? [("core.fsync", "all")] : []))
  }

  /// Sets a key in the repository's own configuration, or removes it.
  package func configure(_ key: String, _ value: String?) throws {
    let arguments =
      ["config", "--local"] + (value.map { ["--replace-all", "--", key, $0] } ?? ["--unset-all", "--", key])
    let result = try git.process(arguments).run()
    guard result.succeeded || (value == nil && result.status == 5) else { throw GitCommand.failure(arguments, result) }
    knownConfig = nil
    unflushed.note(layout.commonDirectory + "/config", under: layout.commonDirectory)
    try flush()
  }

  /// libgit2 where it can do the job, and git's plumbing elsewhere.
  package var objects: any ObjectStore {
    get throws {
      if let knownObjects { return knownObjects }
      // libgit2 opens these, but does not fetch missing objects or give new files a group's permissions.
      let needsGit = try config.isPartialClone || config.isSharedWithGroup
      let library = needsGit ? nil : earlyLibgit2 ?? (try? Libgit2Store(gitDirectory: layout.gitDirectory))
      if try config.waitsForDisk { library?.durability = (unflushed, layout) }
      let store: any ObjectStore =
        try library ?? PlumbingStore(git: writingGit, scratchFolder: layout.gitDirectory + "/transit/scratch")
      knownObjects = store
      return store
    }
  }

  /// The author and committer of a commit made now, as git would choose them.
  package func identity() throws -> (author: Signature, committer: Signature) {
    var (author, committer) = try knownIdentity ?? readIdentity()
    knownIdentity = (author, committer)
    if git.variables["GIT_AUTHOR_DATE"] == nil { author.seconds = max(0, clock()) }
    if git.variables["GIT_COMMITTER_DATE"] == nil { committer.seconds = max(0, clock()) }
    return (author, committer)
  }

  private func readIdentity() throws -> (Signature, Signature) {
    let config = try config
    let plain = ["author", "committer"].compactMap { Signature.plain($0, config: config, variables: git.variables) }
    return plain.count == 2 ? (plain[0], plain[1]) : try askForIdentity()
  }

  private func askForIdentity() throws -> (Signature, Signature) {
    let processes = try ["AUTHOR", "COMMITTER"].map { try homeGit.plainProcess(["var", "GIT_\($0)_IDENT"]).start() }
    let signatures = try processes.map { process in
      let result = try process.finish()
      guard result.succeeded, let signature = Signature(result.text) else {
        let cause = result.errorText.split(separator: "\n").last ?? "it gave no identity"
        throw GitError(
          "tell who you are",
          "\(cause). Run: git config --global user.name \"Your Name\" && git config --global user.email you@example.com"
        )
      }
      return signature
    }
    return (signatures[0], signatures[1])
  }

  /// Stores blobs and returns their names, in order. Many go into one pack, which is far quicker than a file each.
  package func writeBlobs(_ contents: [[UInt8]]) throws -> [ObjectID] {
    guard contents.count >= 200 else { return try objects.write(.blob, contents) }
    var stream: [UInt8] = []
    for (mark, content) in zip(1..., contents) {
      stream += "blob\nmark :\(mark)\ndata \(content.count)\n".utf8
      stream += content
      stream += "\nget-mark :\(mark)\n".utf8
    }
    let ids = try writingGit.lines(["-c", "pack.compression=1", "fast-import", "--quiet", "--depth=0"], input: stream)
      .compactMap { ObjectID($0) }
    guard ids.count == contents.count else { throw GitError("write a pack", "it gave too few object names") }
    unflushed.note(namesIn: layout.commonDirectory + "/objects/pack")
    return ids
  }

  /// Removes the objects that a power cut has left empty. Git would take each for the real one, and never write that.
  package func removeEmptyObjects() throws {
    let objects = layout.commonDirectory + "/objects"
    for shard in try Folder.entries(at: objects) where shard.name.count == 2 {
      guard let folder = try Folder(objects + "/" + shard.name) else { continue }
      for entry in try folder.entries() where ObjectID(shard.name + entry.name) != nil {
        if folder.status(of: entry.name)?.size == 0 { try Files.remove("\(objects)/\(shard.name)/\(entry.name)") }
      }
    }
  }

  /// Now and then lets `git gc --auto` pack loose objects in the background; libgit2 never does.
  package func keepHouse(after commit: ObjectID, writing count: Int) {
    // A commit's name is as good as a die, so no count of commits has to be stored.
    guard Int(commit.bytes[0]) < 4 * count, (try? config.flag("maintenance.auto")) != false else { return }
    let script = "git -C \"$1\" gc --auto --quiet </dev/null >/dev/null 2>&1 &"
    _ = try? Subprocess("sh", ["-c", script, "sh", homeGit.directory], variables: git.variables).run()
  }
}
