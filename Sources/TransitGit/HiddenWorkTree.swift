import TransitSystem

/// A working tree that git can use but does not list. It has only relative paths, so it moves with the repository.
package struct HiddenWorkTree {
  private let folder: String
  private let commonDirectory: String

  /// - Parameters:
  ///   - folder: Holds its git directory and its files.
  ///   - host: The clone that it belongs to.
  package init(at folder: String, of host: RepositoryLayout) {
    self.folder = folder
    commonDirectory = host.commonDirectory
  }

  package var layout: RepositoryLayout {
    RepositoryLayout(workTree: folder + "/files", gitDirectory: folder + "/git", commonDirectory: commonDirectory)
  }

  /// Whether git would find it, and not go on to the repository around it.
  package var isLinked: Bool {
    [layout.workTree + "/.git", layout.gitDirectory + "/commondir"].allSatisfy { Files.status($0)?.size ?? 0 > 0 }
  }

  /// Writes the files by which git finds it, with a HEAD that names a ref.
  package func link(to ref: String, variables: [String: String]) throws {
    let directory = layout.gitDirectory
    let usesReftable = Files.exists(commonDirectory + "/reftable")
    let inside = folder.hasPrefix(commonDirectory + "/") ? directory.dropFirst(commonDirectory.count) : nil
    let common = inside.map { $0.split(separator: "/").map { _ in ".." }.joined(separator: "/") } ?? commonDirectory
    for path in [layout.workTree, usesReftable ? directory + "/reftable" : directory] { try Files.createFolder(path) }
    try write("ref: \(usesReftable ? "refs/heads/.invalid" : ref)", to: directory + "/HEAD")
    try write(common, to: directory + "/commondir")
    if usesReftable {
      try GitCommand(directory: directory, variables: variables).output(["--git-dir=.", "symbolic-ref", "HEAD", ref])
    }
    try write("gitdir: ../git", to: layout.workTree + "/.git")
  }

  private func write(_ line: String, to path: String) throws {
    try Files.replace(path, with: Array("\(line)\n".utf8), via: path + ".new")
  }
}

extension Repository {
  /// Writes the missing files of a folder at the root, and leaves alone those that are there.
  ///
  /// They come from the index, which has what was staged. Failing that they come from HEAD: `git gc` does not know a
  /// hidden working tree's index, so it may have removed those objects.
  package func restoreMissingFiles(of folder: String) throws {
    let git = try writingGit.configuring([("core.sparseCheckout", "false"), ("core.fsmonitor", "false")])
    let scratch = layout.gitDirectory + "/restoring"
    func writeFiles() throws -> Bool {
      try Files.removeTree(scratch)
      return try git.process(["checkout-index", "--all", "--prefix=\(scratch)/"]).run().succeeded
        && Files.exists(scratch)
    }
    if try !Files.exists(layout.indexFile) || !writeFiles() {
      try Files.remove(layout.indexFile + ".lock")
      try git.output(["read-tree", "HEAD"])
      guard try writeFiles() else {
        throw GitError("write \(folder)", "git could not write its files. Check the disk space")
      }
    }
    try unflushed.note(tree: layout.gitDirectory)
    unflushed.note(layout.workTree + "/.git", under: layout.commonDirectory)
    try flush()
    try Self.moveMissing(scratch + "/" + folder, to: layout.workTree + "/" + folder)
    for path in [layout.workTree, layout.workTree + "/" + folder] { unflushed.note(namesIn: path) }
    try flush()
    try Files.removeTree(scratch)
    _ = try git.process(["update-index", "-q", "--refresh"]).run()
  }

  /// Renaming makes a folder appear whole or not at all.
  private static func moveMissing(_ path: String, to destination: String) throws {
    guard let status = Files.status(destination) else { return try Files.move(path, to: destination) }
    guard status.kind == .folder, Files.status(path)?.kind == .folder else { return }
    // Files come after folders, so the one that shows the store to be whole comes last.
    let entries = try Folder.entries(at: path)
    for entry in entries.filter({ $0.kind == .folder }) + entries.filter({ $0.kind != .folder }) {
      try moveMissing(path + "/" + entry.name, to: destination + "/" + entry.name)
    }
  }
}
