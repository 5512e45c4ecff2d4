import TransitSystem

/// Where a repository's folders are. Finding them needs neither libgit2 nor git.
package struct RepositoryLayout: Sendable, Equatable {
  package let workTree: String
  /// The git directory of this worktree.
  package let gitDirectory: String
  /// The git directory that all worktrees of the clone share.
  package let commonDirectory: String

  /// The repository whose working tree starts at `folder`, if there is one.
  package init?(workTree folder: String) {
    var directory = folder + "/.git"
    guard let status = Files.status(directory, followingLinks: true) else { return nil }
    if status.kind == .file {
      guard let line = Files.firstLine(of: directory), line.hasPrefix("gitdir: "),
        let target = Files.realPath(String(line.dropFirst(8)).resolved(against: folder))
      else { return nil }
      directory = target
    }
    guard Files.exists(directory + "/HEAD") else { return nil }
    workTree = folder
    gitDirectory = directory
    commonDirectory =
      Files.firstLine(of: directory + "/commondir").flatMap { Files.realPath($0.resolved(against: directory)) }
      ?? directory
  }

  init(workTree: String, gitDirectory: String, commonDirectory: String) {
    self.workTree = workTree
    self.gitDirectory = gitDirectory
    self.commonDirectory = commonDirectory
  }

  /// The folders that a search from `start` visits: it and those above, short of `GIT_CEILING_DIRECTORIES`.
  package static func searchPath(from start: String, variables: [String: String]) -> [String] {
    let ceilings = (variables["GIT_CEILING_DIRECTORIES"] ?? "").split(separator: ":").compactMap {
      Files.realPath(String($0))
    }
    return Array(sequence(first: start) { $0 == "/" || ceilings.contains($0.parentPath) ? nil : $0.parentPath })
  }

  /// The working trees of the clone that still exist, this one included.
  package var worktrees: [RepositoryLayout] {
    let linked = ((try? Folder.entries(at: commonDirectory + "/worktrees")) ?? []).compactMap { entry in
      let directory = "\(commonDirectory)/worktrees/\(entry.name)"
      return Files.firstLine(of: directory + "/gitdir").flatMap {
        Files.realPath($0.resolved(against: directory).parentPath)
      }
    }
    let others = ([commonDirectory.parentPath] + linked).compactMap(RepositoryLayout.init(workTree:))
    return [self] + others.filter { $0.commonDirectory == commonDirectory && $0.workTree != workTree }
  }

  /// The worktrees that git still lists though their folders are out of sight. One that is locked is meant to come back.
  package var absentWorktrees: [(layout: RepositoryLayout, isLocked: Bool)] {
    let present = Set(worktrees.map(\.gitDirectory))
    let directories = ((try? Folder.entries(at: commonDirectory + "/worktrees")) ?? []).map {
      "\(commonDirectory)/worktrees/\($0.name)"
    }
    return directories.filter { !present.contains($0) }.map {
      (RepositoryLayout(workTree: $0, gitDirectory: $0, commonDirectory: commonDirectory), Files.exists($0 + "/locked"))
    }
  }

  /// The short name of the checked-out branch, from the HEAD file. Nil if detached, or if refs are not kept in files.
  package var branchHint: String? {
    guard let line = Files.firstLine(of: gitDirectory + "/HEAD"), line.hasPrefix("ref: refs/heads/"),
      !line.hasSuffix("/.invalid")
    else { return nil }
    return String(line.dropFirst(16))
  }

  /// The commit that is checked out, if HEAD is detached and refs are kept in files.
  package var detachedHead: ObjectID? { Files.firstLine(of: gitDirectory + "/HEAD").flatMap { ObjectID($0) } }

  /// The lock file that guards a ref in git's file storage.
  package func lockFile(of ref: String) -> String { file(of: ref) + ".lock" }

  package func file(of ref: String) -> String { "\(ref == "HEAD" ? gitDirectory : commonDirectory)/\(ref)" }

  package var indexFile: String { gitDirectory + "/index" }
  package var isShallow: Bool { Files.exists(commonDirectory + "/shallow") }
}
