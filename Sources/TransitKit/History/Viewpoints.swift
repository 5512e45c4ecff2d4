import TransitCore
import TransitGit

/// Opens a view of the store as another commit has it, or with other branches laid over it.
struct Viewpoints {
  private let store: StoreRepository
  private let reader: StoreReader
  private let monitor: Monitor

  init(of store: StoreRepository, reader: StoreReader, monitor: Monitor) {
    self.store = store
    self.reader = reader
    self.monitor = monitor
  }

  func view(from viewpoint: Viewpoint) throws -> StoreView {
    switch viewpoint.kind {
    case .workingFiles: return try reader.view()
    case .allBranches where !store.kind.followsCode: return try reader.view()
    case .allBranches:
      let files = reader.files()
      let overlay = try BranchOverlay(BranchChanges(of: store).all(), over: files)
      return try reader.view(of: overlay, over: files, branches: overlay.branches)
    case .revision(let name) where !store.kind.followsCode: return try boardView(at: name)
    case .revision(let name):
      let commit = try store.git.existingCommit(named: name, monitor: monitor)
      let written = try store.objects.commit(commit).author.map { Timestamp(seconds: $0.seconds) }
      return try view(of: commit, at: written ?? store.surroundings.now())
    case .date(let date):
      let head = try store.git.existingCommit(named: "HEAD", monitor: monitor)
      let commit = try store.git.commit(before: date.seconds, under: head)
      if commit == nil { try store.warnIfCutShort(monitor) }
      return try view(of: commit, at: date)
    }
  }

  /// A code commit that has no tasks of its own stands for the board as it was when that commit was made.
  private func boardView(at name: String) throws -> StoreView {
    let objects = try store.objects
    let id = try CodeRepository(of: store).git.existingCommit(named: store.kind.revision(name), monitor: monitor)
    let time = try objects.commit(id).committer.map { Timestamp(seconds: $0.seconds) } ?? store.surroundings.now()
    let role = try objects.role(of: Snapshot(of: id, in: objects).store)
    return role == nil || role == .marker ? try view(from: .date(time)) : try view(of: id, at: time)
  }

  private func view(of commit: ObjectID?, at time: Timestamp) throws -> StoreView {
    let files = try CommitFiles(commit, in: store.objects, skip: monitor.report)
    let present = reader.files()
    try store.objects.workflow(at: commit).adopt(for: store.location.root)
    let view = try StoreView(files, over: present, time: time)
    view.code = reader.code
    if let actor = reader.actor { view.actor = actor }
    return view
  }
}
