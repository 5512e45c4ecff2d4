import TransitSystem

/// Objects and refs through git's plumbing commands, for repositories that libgit2 cannot handle.
package final class PlumbingStore: ObjectStore {
  private let git: GitCommand
  private let scratchFolder: String
  private var reader: RunningProcess?

  /// `git update-ref` holds the locks, and gives them up when its input ends.
  package let leavesLocksWhenKilled = false

  init(git: GitCommand, scratchFolder: String) {
    self.git = git
    self.scratchFolder = scratchFolder
  }

  package func read(_ kind: ObjectKind, _ id: ObjectID) throws -> [UInt8] {
    let process = try reader ?? git.process(["cat-file", "--batch"]).start()
    reader = process
    func header(_ reply: [UInt8]) -> (end: Int, words: [Substring])? {
      reply.firstIndex(of: .lineFeed).map {
        ($0 + 1, String(decoding: reply[..<$0], as: UTF8.self).split(separator: " "))
      }
    }
    let reply = try process.exchange(Array("\(id)\n".utf8)) { reply in
      guard let (end, words) = header(reply) else { return nil }
      let length = end + (words.count == 3 ? (Int(words[2]) ?? 0) + 1 : 0)
      return reply.count >= length ? length : nil
    }
    guard let reply, let (end, words) = header(reply) else {
      reader = nil
      throw GitError("read object \(id.short)", try process.finish().errorText)
    }
    guard words.count == 3, words[1] == kind.rawValue else {
      throw GitError("read object \(id.short)", words.count == 3 ? "it is not a \(kind)" : "it is missing")
    }
    return Array(reply[end..<reply.count - 1])
  }

  package func write(_ kind: ObjectKind, _ contents: [[UInt8]]) throws -> [ObjectID] {
    guard let first = contents.first else { return [] }
    let command = ["hash-object", "-w", "--no-filters", "-t", kind.rawValue]
    var names: [String]
    if contents.count == 1 {
      names = try git.lines(command + ["--stdin"], input: first)
    } else {
      try Files.createFolder(scratchFolder)
      let folder = try Files.createTemporaryFolder(prefix: scratchFolder + "/objects-")
      defer { try? Files.removeTree(folder) }
      for (index, content) in contents.enumerated() { try Files.write(content, to: "\(folder)/\(index)") }
      let paths = contents.indices.map { "\(folder)/\($0)\n" }.joined()
      names = try git.lines(command + ["--stdin-paths"], input: Array(paths.utf8))
    }
    let ids = names.compactMap { ObjectID($0) }
    guard ids.count == contents.count else { throw GitError("write a \(kind)", "it gave no object name") }
    return ids
  }

  package func resolve(_ ref: String) throws -> ObjectID? {
    try git.optionalLine(["rev-parse", "--quiet", "--verify", ref]).flatMap { ObjectID($0) }
  }

  package func currentBranch() throws -> String? { try git.optionalLine(["symbolic-ref", "--quiet", "HEAD"]) }

  /// Plumbing cannot lock a ref without its new value, so the lock proper is taken by `prepare`.
  package func lock(_ ref: String, at old: ObjectID?) throws -> any RefLock {
    guard try resolve(ref) == old else { throw GitError("lock \(ref)", "it has moved", kind: .locked) }
    return Lock(git: git, ref: ref, old: old)
  }

  private final class Lock: RefLock {
    private let git: GitCommand
    private let ref: String
    private let old: ObjectID?
    private var process: RunningProcess?

    init(git: GitCommand, ref: String, old: ObjectID?) {
      self.git = git
      self.ref = ref
      self.old = old
    }

    func prepare(to new: ObjectID, by committer: Signature, reason: String) throws {
      process = try git.process(["update-ref", "-m", reason, "--stdin"]).start()
      let update = old.map { "update \(ref) \(new) \($0)" } ?? "create \(ref) \(new)"
      try send("start\n\(update)\nprepare\n", expecting: "prepare: ok\n")
    }

    func commit() throws { try send("commit\n", expecting: "commit: ok\n") }

    private func send(_ request: String, expecting reply: String) throws {
      guard let process else { throw GitError("move \(ref)", "the move was not prepared") }
      let answer = try process.exchange(Array(request.utf8)) {
        $0.reversed().starts(with: reply.utf8.reversed()) ? $0.count : nil
      }
      guard answer == nil else { return }
      let message = try process.finish().errorText
      let isBusy = ["File exists", "but expected", "already exists", "cannot lock references"].contains {
        message.contains($0)
      }
      throw GitError("move \(ref)", message, kind: isBusy ? .locked : .other)
    }
  }
}
