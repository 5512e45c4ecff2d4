import TransitSystem

/// A look at the latest commits that starts no git, not even for its configuration.
///
/// It is for telling whether a cache still holds. Whatever it cannot read it leaves unanswered, for git to work out.
package struct RecentCommits {
  package let objects: any ObjectStore

  /// The most commits that are read.
  private static let reach = 100

  package init?(in layout: RepositoryLayout) {
    guard let objects = try? Libgit2Store(gitDirectory: layout.gitDirectory) else { return nil }
    self.objects = objects
  }

  package init?(in repository: Repository) {
    guard let objects = repository.quickObjects else { return nil }
    self.objects = objects
  }

  /// The commits by which `head` follows another, newest first; nil unless they are few and none is a merge.
  package func line(from earlier: ObjectID, to head: ObjectID) -> [Commit]? {
    guard let start = try? objects.commit(earlier).committer?.seconds else { return nil }
    var line: [Commit] = []
    var next = head
    while next != earlier {
      guard line.count < Self.reach, let commit = try? objects.commit(next), commit.parents.count == 1,
        commit.committer?.seconds ?? 0 >= start
      else { return nil }
      line.append(commit)
      next = commit.parents[0]
    }
    return line
  }

  /// Whether a commit is known to change nothing outside one folder at the root.
  package func isConfined(_ commit: Commit, to folder: String) -> Bool {
    guard let new = try? objects.tree(commit.tree), let old = try? objects.tree(objects.root(of: commit.parents.first))
    else { return false }
    let name = Array(folder.utf8)
    return new.items[name] != old.items[name]
      && new.items.filter { $0.key != name } == old.items.filter { $0.key != name }
  }
}
