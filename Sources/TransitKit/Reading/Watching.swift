import TransitCore
import TransitSystem

extension StoreLocation {
  /// The folders in which a change to the tasks, or to a worktree's HEAD or index, shows.
  package func foldersToWatch() -> [String] {
    let gitDirectories = layout?.worktrees.map(\.gitDirectory) ?? []
    return Self.folders(from: absolute(StorePath.root), depth: StorePath.maximumDepth + 1) + gitDirectories
  }

  private static func folders(from folder: String, depth: Int) -> [String] {
    // A folder that has just gone, or cannot be read, has nothing to watch.
    guard depth > 0, let entries = try? Folder.entries(at: folder) else { return [folder] }
    let subfolders = entries.filter { $0.kind == .folder && !StorePath.isCommentFolder($0.name) }
    return [folder] + subfolders.flatMap { folders(from: folder + "/" + $0.name, depth: depth - 1) }
  }
}
