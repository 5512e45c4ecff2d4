import TransitGit
import TransitSystem

/// The latest unbroken run of Transit's own commits in a worktree.
///
/// They hold no code and merge nothing, so what is cached about code commits and other branches outlives them.
struct OwnCommits {
  private let file: String

  init(_ layout: RepositoryLayout) { file = layout.privateFolder + "/own-commits" }

  private var run: [String] { Files.firstLine(of: file)?.pieces(separatedBy: " ") ?? [] }

  /// Notes a commit. Failing to only costs the caches a refresh.
  func note(_ commit: ObjectID, on parent: ObjectID?) {
    let known = run
    let start = parent.map { [$0.description] } ?? []
    let extended = (known.last == start.first ? known.suffix(200) : start[...]) + [commit.description]
    // Removing it first spares the flush that ext4 makes when a file is overwritten.
    try? Files.remove(file)
    try? Files.write(extended.joined(separator: " ").bytes, to: file)
  }

  /// Whether `head` is `earlier`, or follows it by Transit's own commits alone.
  func lead(from earlier: String, to head: ObjectID) -> Bool {
    if earlier == head.description { return true }
    let run = run
    return run.last == head.description && run.contains(earlier)
  }
}
