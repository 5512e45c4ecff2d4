import TransitSystem

/// A commit whose changes git is in the middle of applying.
package enum IncomingCommit: Sendable {
  case merged(ObjectID)
  /// In a rebase, `branch` is the tip that is being rebased and `onto` its new base. Alone, `branch` is the commit.
  case picked(ObjectID, branch: ObjectID, onto: ObjectID?)
  case reverted(ObjectID)

  package var commit: ObjectID {
    switch self {
    case .merged(let commit), .picked(let commit, _, _), .reverted(let commit): commit
    }
  }
}

extension Repository {
  /// The commits that git is bringing in, which may be on no branch. Git does not name that of a lone cherry-pick
  /// until it has stopped.
  ///
  /// - Parameter environment: That of a merge driver. While one runs, the other side of a merge is named only there.
  package func incomingCommits(environment: [String: String]) throws -> [IncomingCommit] {
    func noted(in file: String) throws -> ObjectID? {
      try Files.firstLine(of: layout.gitDirectory + "/" + file).flatMap(commit(withID:))
    }
    let prefix = "GITHEAD_"
    let announced = environment.keys.filter { $0.hasPrefix(prefix) }.map { String($0.dropFirst(prefix.count)) }
    var incoming = try (announced.map(commit(withID:)) + [noted(in: "MERGE_HEAD")]).compactMap {
      $0.map(IncomingCommit.merged)
    }
    if let commit = try commitBeingRebased() {
      let branch = try noted(in: "rebase-merge/orig-head") ?? commit
      incoming.append(.picked(commit, branch: branch, onto: try noted(in: "rebase-merge/onto")))
    }
    for commit in try ["CHERRY_PICK_HEAD", "REBASE_HEAD"].compactMap(noted) {
      incoming.append(.picked(commit, branch: commit, onto: nil))
    }
    if let commit = try noted(in: "REVERT_HEAD") { incoming.append(.reverted(commit)) }
    return incoming
  }

  /// A rebase notes each step as done before it takes it.
  private func commitBeingRebased() throws -> ObjectID? {
    let steps = try Files.read(layout.gitDirectory + "/rebase-merge/done") ?? []
    guard let step = steps.split(separator: .lineFeed).last else { return nil }
    let words = String(decoding: step, as: UTF8.self).split(separator: " ").dropFirst()
    return try words.first { !$0.hasPrefix("-") }.flatMap { try commit(withID: String($0)) }
  }
}
