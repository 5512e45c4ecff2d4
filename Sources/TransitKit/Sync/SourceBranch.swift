import TransitCore
import TransitGit

/// The branch that a user names to take task changes from: a local one, a remote's, or any commit.
struct SourceBranch {
  private let name: String
  private let transports: [Transport]
  private let writer: Writer

  init(_ name: String, on transports: [Transport], writer: Writer) {
    self.name = name
    self.transports = transports
    self.writer = writer
  }

  private var store: StoreRepository { writer.store }

  func tip() throws -> ObjectID {
    let repository = try store.git
    if let local = try repository.objects.resolve("refs/heads/" + name) { return try newer(than: local) ?? local }
    for transport in transports {
      if let fetched = try transport.fetch(name) { return fetched }
      // As `origin/main` it is the remote's branch too, and its remote-tracking ref may be behind.
      let branch = name.removingPrefix(transport.remote.name + "/")
      if let fetched = try branch.flatMap(transport.fetch) { return fetched }
    }
    if let commit = try repository.commit(named: name) { return commit }
    let branches = try repository.refs(under: ["refs/heads"]).map(\.name.shortRefName)
    throw TransitError.invalid(
      "There is no branch \(name.quoted), here or on the remote.\(Suggestion.sentence(for: name, among: branches))")
  }

  /// The remote's tip of a local branch, where that is ahead of it.
  private func newer(than local: ObjectID) throws -> ObjectID? {
    for transport in transports {
      let tip: ObjectID?
      do { tip = try transport.fetch(name) } catch is TransportError { continue }
      guard let tip, try !store.git.isAncestor(tip, of: local) else { continue }
      if try store.git.isAncestor(local, of: tip) { return tip }
      let title = try transport.branch(name).title
      writer.monitor.warn(
        "\(title.printable) has commits that your \(name.printable) lacks. To take those too, \(step: .takeFromBranch, title)"
      )
    }
    return nil
  }
}

/// Ends a sync that meets the marker of a shared board, which is then the one to sync.
struct StoreWasShared: Error {}
