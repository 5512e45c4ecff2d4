import TransitCore
import TransitGit
import TransitSystem

/// What a clone keeps of a store's text outside the store's files and commits.
struct Traces {
  private let store: StoreRepository

  init(in store: StoreRepository) { self.store = store }

  /// Removes the caches, and the logs of a shared board's refs. A database keeps deleted text, so each goes whole.
  func remove(of scrubber: Scrubber) throws {
    let repository = try store.git
    let layout = repository.layout
    for folder in Set(([layout] + (store.location.host ?? layout).worktrees).map(\.privateFolder)) {
      for entry in try Folder.entries(at: folder)
      where entry.name.contains(".sqlite") || entry.name.hasPrefix("branches-") {
        try Files.remove(folder + "/" + entry.name)
      }
    }
    for mirror in try Folder.entries(at: layout.bridgeFolder).map({ layout.bridgeFolder + "/" + $0.name })
    where mirror.hasSuffix(".json") {
      var scrubber = scrubber
      if let bytes = try Files.read(mirror), try scrubber.scrubbed(bytes, at: mirror) != bytes {
        try Files.remove(mirror)
      }
    }
    guard !store.kind.followsCode else { return }
    RefreshState(of: layout).failure = nil
    let copies = try repository.refs(under: ["refs/remotes/", RemoteBranch.namespace]).map(\.name)
    try repository.forgetLogs(
      of: [SharedBoard.ref, SharedBoard.seenRef] + copies.filter { $0.hasSuffix("/" + SharedBoard.branch) })
    try Files.removeTree(layout.gitDirectory + "/logs")
  }
}
