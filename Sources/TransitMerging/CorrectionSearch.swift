import TransitGit

/// Finds the pull request of ours that a commit squashes, after a reviewer changed it on its branch.
///
/// Such a squash holds only a part of what we published. So does any other commit that makes one of the same edits,
/// whatever its message and author, and so only proof counts.
struct CorrectionSearch {
  private let carried: StoreFit.Change
  private let namedCommits: Set<ObjectID>
  private let published: PublishedWork
  private let reader: StoreObjects

  init(in carrier: CommitGraph.Node, published: PublishedWork, reader: StoreObjects) throws {
    carried = (try reader.store(of: carrier.parents.first), try reader.store(of: carrier.id))
    namedCommits = SquashSigns.commits(namedIn: try reader.objects.commit(carrier.id))
    self.published = published
    self.reader = reader
  }

  /// The last commit of the request. Nil if the carrier squashes none, or squashes one as we published it.
  ///
  /// - Parameters:
  ///   - commits: Ours, oldest first.
  ///   - commonStore: Gives the store that the other side is known to share with a commit.
  func correctedCommit(among commits: [CommitGraph.Node], commonStore: (CommitGraph.Node) throws -> ObjectID?) throws
    -> CommitGraph.Node?
  {
    for last in commits.reversed() where published.commits.contains(last.id) {
      let isNamed = namedCommits.contains(last.id)
      let reviews = try published.reviews(of: last.id)
      guard isNamed || !reviews.isEmpty else { continue }
      let start = try commonStore(last)
      guard try isNamed || reviews.contains(where: { try holdsAll(from: start, to: $0) }) else { continue }
      let proposed = try fit(from: start, to: last.id)
      return proposed.isMissingPart || !proposed.disputed.isEmpty ? last : nil
    }
    return nil
  }

  private func holdsAll(from start: ObjectID?, to review: ObjectID) throws -> Bool {
    let fit = try fit(from: start, to: review)
    return fit.isGood && fit.isWhole
  }

  private func fit(from start: ObjectID?, to commit: ObjectID) throws -> StoreFit {
    try StoreFit(of: (start, reader.store(of: commit)), in: carried, reader: reader)
  }
}
