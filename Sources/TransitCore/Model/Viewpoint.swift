/// Which version of the store to read.
public struct Viewpoint: Sendable, Hashable {
  package enum Kind: Sendable, Hashable {
    case workingFiles, allBranches
    case revision(String)
    case date(Timestamp)
  }

  package let kind: Kind

  /// The files as they are now.
  public static let workingFiles = Viewpoint(kind: .workingFiles)
  /// The files as they are now, with newer versions from other worktrees and unmerged branches laid over them.
  public static let allBranches = Viewpoint(kind: .allBranches)

  /// A branch, tag or commit, named as git names it.
  public static func revision(_ name: String) -> Viewpoint { Viewpoint(kind: .revision(name)) }

  /// The current branch as it was at an instant.
  public static func date(_ date: Timestamp) -> Viewpoint { Viewpoint(kind: .date(date)) }
}
