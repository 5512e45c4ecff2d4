import TransitSystem

/// The shape of a history: each commit with its parents, those first.
package struct CommitGraph {
  package struct Node {
    package let id: ObjectID
    /// Their positions. A shallow clone's oldest commits have none.
    package let parents: [Int]
    package let committerSeconds: Int64
    package let authorSeconds: Int64
    package let subject: String
  }

  package private(set) var nodes: [Node] = []
  package private(set) var positions: [ObjectID: Int] = [:]

  package init(of tips: [ObjectID], in repository: Repository) throws {
    for line in try repository.walk(
      ["--topo-order", "--reverse", "--no-commit-header", "--format=%H %ct %at %P:%s"], from: tips, notIn: [])
    {
      guard let colon = line.utf8.firstIndex(of: UInt8(ascii: ":")),
        case let words = line.utf8[..<colon].split(separator: .space).map(Substring.init),
        words.count >= 3, let id = ObjectID(words[0])
      else { continue }
      positions[id] = nodes.count
      nodes.append(
        Node(
          id: id, parents: words.dropFirst(3).compactMap { ObjectID($0).flatMap { positions[$0] } },
          committerSeconds: Int64(words[1]) ?? 0,
          authorSeconds: Int64(words[2]) ?? 0, subject: String(decoding: line.utf8[colon...].dropFirst(), as: UTF8.self)
        ))
    }
  }

  /// Visits each commit once, as the tips' own lines came to hold it: with the merges that brought it, innermost first.
  package func visit(from tips: [ObjectID], _ body: (_ commit: Node, _ tip: Int, _ merges: [ObjectID]) throws -> Void)
    rethrows
  {
    let deepest = 4
    var isSeen = [Bool](repeating: false, count: nodes.count)
    for (index, tip) in tips.enumerated() {
      var pending: [(position: Int, merges: [ObjectID])] = positions[tip].map { [($0, [])] } ?? []
      while let (position, merges) = pending.popLast() {
        guard !isSeen[position] else { continue }
        isSeen[position] = true
        let node = nodes[position]
        try body(node, index, merges)
        // All that a first parent has is seen before anything of the others.
        pending +=
          node.parents.dropFirst().map { ($0, [node.id] + merges.prefix(deepest - 1)) }
          + node.parents.prefix(1).map { ($0, merges) }
      }
    }
  }
}

extension Repository {
  /// The commits that last changed some lines of a working file, or any of them, as `git blame` has it.
  package func commits(behind path: String, lines: ClosedRange<Int>?, meanwhile work: () throws -> Void) throws
    -> [ObjectID]
  {
    let range = (lines.map { ["-L", "\($0.lowerBound),\($0.upperBound)"] } ?? []) + ["--", path]
    var result = try git.process(["blame", "--incremental"] + range).run(meanwhile: work)
    // One setting serves all of a user's repositories, and git fails in those that lack the file.
    if result.errorText.contains("could not open object name list") {
      result = try git.process(["blame", "--incremental", "--no-ignore-revs-file"] + range).run()
    }
    guard result.succeeded else { throw GitCommand.failure(["blame"], result) }
    let names = result.output.split(separator: .lineFeed).compactMap {
      ObjectID(String(decoding: $0.prefix { $0 != .space }, as: UTF8.self))
    }
    return Array(Set(names))
  }

  /// The commits under a tip, merges aside, that changed a file or something in a folder.
  package func commits(in tip: ObjectID, touching path: String) throws -> [ObjectID] {
    let ends = layout.shallowEnds
    return try commits(in: tip, notIn: [], changing: path).filter {
      try !ends.contains($0) || objects.commit($0).parents.isEmpty
    }
  }

  /// Each tag that leads to a commit, by its short name.
  package func tags() throws -> [Ref] {
    let format =
      "--format=%(if)%(*objectname)%(then)%(*objecttype) %(*objectname)%(else)%(objecttype) %(objectname)%(end) %(refname:strip=2)"
    return try git.lines(["for-each-ref", format, "refs/tags"]).compactMap { line in
      let words = line.split(separator: " ")
      guard words.count == 3 else { return nil }
      let id = words[0] == "tag" ? try commit(named: String(words[1])) : words[0] == "commit" ? ObjectID(words[1]) : nil
      return id.map { Ref(name: String(words[2]), id: $0) }
    }
  }

  /// Objects for a read that need not start git, where libgit2 can do without the configuration.
  package func readingObjects<Value>(_ body: (any ObjectStore) throws -> Value) throws -> Value {
    if let quick = quickObjects, let value = try? body(quick) { return value }
    return try body(objects)
  }
}

extension RepositoryLayout {
  /// The commits of a shallow clone whose parents it lacks. Git takes all of their files for their own work.
  package var shallowEnds: Set<ObjectID> {
    let bytes = (try? Files.read(commonDirectory + "/shallow")) ?? []
    return Set(bytes.split(separator: .lineFeed).compactMap { ObjectID(String(decoding: $0, as: UTF8.self)) })
  }
}
