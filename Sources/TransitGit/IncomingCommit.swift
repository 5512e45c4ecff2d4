import TransitSystem

extension Repository {
  /// The commits that git has stopped in the middle of bringing in, which may be on no branch.
  package func incomingCommits() throws -> [ObjectID] {
    try ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "REVERT_HEAD"].compactMap {
      try Files.firstLine(of: layout.gitDirectory + "/" + $0).flatMap(commit(withID:))
    }
  }
}
