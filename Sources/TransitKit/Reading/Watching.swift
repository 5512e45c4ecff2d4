import TransitGit
import TransitSystem

extension TaskStore {
  /// The checked-out branch; nil if HEAD is detached. It starts git only where the HEAD file cannot tell.
  package func currentBranch() throws -> String? { try branchHint ?? operate { try $0.branch } }

  /// The folders in which a change to the tasks, or to a worktree's HEAD or index, shows.
  package func foldersToWatch() -> [String] {
    func below(_ folder: String, depth: Int) -> [String] {
      let names = ((try? Folder.entries(at: folder)) ?? []).filter {
        $0.kind == .folder && !StorePath.isCommentFolder($0.name)
      }.map(\.name)
      return [folder] + (depth == 0 ? [] : names.flatMap { below(folder + "/" + $0, depth: depth - 1) })
    }
    return below(root + "/" + StorePath.root, depth: StorePath.maximumDepth + 1)
      + (layout?.worktrees.map(\.gitDirectory) ?? [])
  }
}
