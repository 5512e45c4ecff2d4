import TransitSystem

/// A full ref name, with the object that it points at.
package struct Ref: Sendable, Hashable {
  package let name: String
  package let id: ObjectID
  /// For a push: an ancestor at which the remote must have the ref. Otherwise any ancestor will do.
  package var expected: ObjectID?

  /// Whether a push replaces `expected`, which then need not be an ancestor.
  package var replacesExpected = false

  package init(name: String, id: ObjectID, expecting expected: ObjectID? = nil) {
    self.expected = expected
    self.name = name
    self.id = id
  }
}

/// Listing refs and their logs, and changing refs that no working tree depends on.
extension Repository {
  /// The refs below some prefixes. Symbolic refs are left out.
  package func refs(under prefixes: [String], newestFirst: Bool = false) throws -> [Ref] {
    if !newestFirst, prefixes.count == 1, prefixes[0].hasSuffix("/"), let library = try objects as? Libgit2Store {
      return try library.refs(below: prefixes[0]).sorted { $0.name < $1.name }
    }
    let order = newestFirst ? ["--sort=refname", "--sort=-committerdate"] : []
    let lines = try git.lines(["for-each-ref", "--format=%(objectname) %(refname) %(symref)"] + order + prefixes)
    return lines.compactMap { line in
      let words = line.split(separator: " ")
      guard words.count == 2, let id = ObjectID(words[0]) else { return nil }
      return Ref(name: String(words[1]), id: id)
    }
  }

  /// HEAD's commit, read without libgit2 or git where refs are kept in files.
  package func head() throws -> ObjectID? {
    guard let branch = layout.branchHint else { return try objects.resolve("HEAD") }
    if let loose = Files.firstLine(of: "\(layout.commonDirectory)/refs/heads/\(branch)") {
      return try ObjectID(loose) ?? objects.resolve("HEAD")
    }
    let ending = Array(" refs/heads/\(branch)".utf8)
    let packed = try Files.read(layout.commonDirectory + "/packed-refs", followingLinks: true) ?? []
    let line = packed.split(separator: .lineFeed).first { $0.suffix(ending.count).elementsEqual(ending) }
    return line.flatMap { ObjectID(String(decoding: $0.dropLast(ending.count), as: UTF8.self)) }
  }

  /// The branch that a remote's HEAD named when this clone last asked.
  package func defaultBranch(of remote: String) throws -> String? {
    let folder = "refs/remotes/\(remote)/"
    if let known = knownDefaultBranches[remote] { return known }
    let ref = try git.optionalLine(["symbolic-ref", "--quiet", folder + "HEAD"])
    let name = ref.flatMap { $0.hasPrefix(folder) ? String($0.dropFirst(folder.count)) : nil }
    knownDefaultBranches[remote] = .some(name)
    return name
  }

  package func isValidBranchName(_ name: String) throws -> Bool {
    try !name.hasPrefix("-") && name != "HEAD" && git.optionalLines(["check-ref-format", "refs/heads/" + name]) != nil
  }

  /// Points a ref at a commit, and logs that.
  package func setRef(_ ref: String, to commit: ObjectID, reason: String) throws {
    try prepareToMove([ref])
    try writingGit.output(["update-ref", "--create-reflog", "-m", reason, ref, "\(commit)"])
  }

  /// Moves a ref if it is at `old` and not locked, and says whether it did.
  func updateRef(_ ref: String, from old: ObjectID?, to new: ObjectID, reason: String, startingLog: Bool = false) throws
    -> Bool
  {
    try prepareToMove([ref])
    let log = startingLog ? ["--create-reflog"] : []
    let arguments = ["update-ref"] + log + ["-m", reason, ref, "\(new)", old?.description ?? ""]
    return try writingGit.process(arguments).run().succeeded
  }

  /// The same for several refs, which all move or none does.
  package func updateRefs(_ moves: [(ref: Ref, old: ObjectID?)]) throws -> Bool {
    try prepareToMove(moves.map(\.ref.name))
    let lines = moves.map { ref, old in
      old.map { "update \(ref.name) \(ref.id) \($0)\n" } ?? "create \(ref.name) \(ref.id)\n"
    }
    return try writingGit.process(["update-ref", "--stdin"]).run(input: lines.flatMap(\.utf8)).succeeded
  }

  /// A ref must not reach the disk before its objects. Git flushes its content, but not its name.
  private func prepareToMove(_ refs: [String]) throws {
    try flush()
    for ref in refs { unflushed.note(namesIn: layout.file(of: ref).parentPath) }
  }

  /// Empties the logs of some refs, which repeat commits' subjects and keep old commits alive.
  package func forgetLogs(of refs: [String]) throws {
    for ref in refs where try objects.resolve(ref) != nil {
      // It fails for a ref that has no log.
      _ = try writingGit.process(["reflog", "expire", "--expire=all", "--expire-unreachable=all", ref]).run()
    }
  }

  package func deleteRefs(_ refs: [String]) throws {
    guard !refs.isEmpty else { return }
    try writingGit.output(["update-ref", "--stdin"], input: refs.flatMap { Array("delete \($0)\n".utf8) })
  }

  /// Deletes a local branch, unless someone has it checked out.
  package func deleteBranchIfUnused(_ name: String) throws {
    // In a hidden working tree, whose HEAD names no branch, git refuses this command.
    _ = try forWriting(homeGit).process(["branch", "--delete", "--force", name]).run()
  }
}
