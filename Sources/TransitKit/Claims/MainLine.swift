import TransitCore
import TransitGit

/// The version of the store that everyone shares: the default branch's, or the remote's shared board.
struct MainLine {
  private let store: StoreRepository
  let code: CodeRepository
  private let counter: CounterMemory

  init(of store: StoreRepository, code: CodeRepository, counter: CounterMemory) {
    self.code = code
    self.store = store
    self.counter = counter
  }

  /// Its branch at the authority. A clone of another single branch has to ask.
  func branch(at transport: Transport) throws -> String? {
    try store.kind.ownBranch?.name ?? store.git.defaultBranchName() ?? transport.defaultBranch()
  }

  /// Whether what is written on a branch of the code goes straight to it.
  func holdsWork(on branch: String?) throws -> Bool {
    try !store.kind.followsCode || (branch != nil && branch == store.git.defaultBranchName())
  }

  /// Its commit as the authority has it.
  func publishedTip() throws -> ObjectID? {
    let repository = try store.git
    guard let name = try store.kind.ownBranch?.name ?? repository.defaultBranchName() else { return nil }
    return try (try? counter.authority()).map { try RemoteBranch(name, on: Remote($0), in: repository).tip() }
      ?? repository.objects.resolve(store.kind.ownBranch?.ref ?? "refs/heads/" + name)
  }

  /// The name of a branch of the code, if its remote has such a branch, so that the name is no secret.
  func nameIfPublished(_ branch: String?) throws -> String? {
    guard let branch, let remote = try? code.isForeign ? code.remote : counter.authority() else { return nil }
    return try RemoteBranch(branch, on: Remote(remote), in: code.git).tip() == nil ? nil : branch
  }

  /// The working files with its changes laid over them; nil if it has none that they lack.
  func overlay(on files: WorkingFiles, of task: RecordID? = nil) throws -> BranchOverlay? {
    guard store.location.layout != nil else { return nil }
    let objects = try store.objects
    let wanted = try changes().filter { change in
      task.map { change.file.path.hasPrefix(StorePath.folder(forTask: $0)) } ?? true
    }
    guard !wanted.isEmpty else { return nil }
    let changes = try wanted.compactMap { name, file in
      try file.new?.blob.map { blob in
        BranchChange(
          branch: name, base: try file.old?.blob.map { try objects.read(.blob, $0) },
          file: StoreFile(path: file.path, bytes: try objects.read(.blob, blob)))
      }
    }
    return try BranchOverlay(changes, over: files)
  }

  /// Warns of each of some tasks that the default branch has changed. Where it has changed none, git is not started.
  func warnOfChanges(to tasks: [TaskRecord], in files: WorkingFiles, monitor: Monitor) throws {
    guard !tasks.isEmpty, store.kind.followsCode, let layout = store.location.layout, let head = try store.git.head()
    else { return }
    let memo = ChangedTasksMemo(of: layout, at: head)
    let marks = try memo.read() ?? memo.write(Set(changes().map(\.file.path.taskMark)), watching: watchedRefs())
    for task in tasks.lazy.filter({ marks.contains($0.id.short) }).prefix(5) {
      guard let branch = try overlay(on: files, of: task.id)?.branches[task.id] else { continue }
      monitor.warnOnce(
        "\(branch.printable) has changed \(task.handle) since this branch left it. To see that, \(step: .showOnBranches, task.handle)"
      )
    }
  }

  private func tips() throws -> [Ref] {
    let repository = try store.git
    guard let own = store.kind.ownBranch else {
      // With several remotes and none chosen, there is no default branch to go by.
      return (try? repository.defaultBranchName()) == nil ? [] : try repository.defaultBranchTips()
    }
    guard let remote = try? counter.authority(),
      let tip = try RemoteBranch(own.name, on: Remote(remote), in: repository).tip()
    else { return [] }
    return [Ref(name: "refs/remotes/\(remote)/\(own.name)", id: tip)]
  }

  private func changes() throws -> [(branch: String, file: TreeChange)] {
    let objects = try store.objects
    guard let head = try objects.resolve("HEAD") else { return [] }
    var seen = Set([head])
    return try tips().filter { seen.insert($0.id).inserted }.flatMap { tip -> [(branch: String, file: TreeChange)] in
      let fork = try store.git.mergeBases(head, [tip.id]).first
      let theirs = try Snapshot(of: tip.id, in: objects).store
      guard fork != tip.id, try objects.role(of: theirs) == .store else { return [] }
      // A shallow clone may not reach the fork. Then only what differs from HEAD is known, and not who changed it.
      let files = try objects.storeChanges(from: Snapshot(of: fork ?? head, in: objects).store, to: theirs)
      return files.filter { $0.new != nil && StorePath.kind(of: $0.path) != nil }.map {
        (tip.name.shortRefName, fork == nil ? TreeChange(path: $0.path, old: nil, new: $0.new) : $0)
      }
    }
  }

  private func watchedRefs() throws -> [String] {
    let repository = try store.git
    let names = (try? repository.defaultBranchName()).map { [$0] } ?? ["main", "master", "trunk"]
    let remotes = try repository.config.remotes.filter {
      $0 == "origin" || $0 == "upstream" || $0 == (try? counter.authority())
    }
    let remoteFolders = remotes.flatMap { ["refs/remotes/\($0)/", RemoteBranch.namespace + $0 + "/"] }
    let local = names.filter { $0 != repository.layout.branchHint }.map { "refs/heads/" + $0 }
    return local + remoteFolders.flatMap { folder in names.map { folder + $0 } }
  }
}

extension String {
  /// For the path of a task or of one of its comments, the start of the task's id, as Transit names such files.
  fileprivate var taskMark: String {
    let name = parentPath.removingSuffix(StorePath.commentsSuffix) ?? removingSuffix(".json") ?? self
    return String(name.suffix(8))
  }
}
