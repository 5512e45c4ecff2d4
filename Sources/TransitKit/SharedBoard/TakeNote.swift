import TransitCore
import TransitGit
import TransitSystem

/// The board's note that it has taken a commit's task changes: an empty file in `taken`, named after the commit.
///
/// The commit is the ancestor for the next take, which then looks only at what has changed since.
enum TakeNote {
  static func path(for commit: ObjectID) -> String { "\(StorePath.taken)/\(commit)-taken" }

  /// The commits that a board has noted.
  static func commits(in board: StoreLocation) throws -> [String] {
    try Folder.entries(at: board.absolute(StorePath.taken)).compactMap { $0.name.cut(at: "-")?.before }
      .filter { ObjectID($0) != nil }.sortedSet
  }
}
