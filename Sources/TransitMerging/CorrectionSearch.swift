import TransitCore
import TransitGit

/// Finds the pull request of ours that a commit squashes, after a reviewer changed it on its branch.
///
/// Such a squash holds only a part of what we published. So does someone else's commit that makes one of the same
/// edits, and the branch that would tell the two apart is often deleted or not fetched.
struct CorrectionSearch {
  /// One of our published commits, as the end of a pull request.
  struct Request {
    let last: CommitGraph.Node
    /// The store that the other side is known to share with it.
    let start: ObjectID?
  }

  struct Correction {
    let last: CommitGraph.Node
    let fit: StoreFit
    let isCertain: Bool
  }

  private let carrier: Commit
  private let carried: StoreFit.Change
  private let namedCommits: Set<ObjectID>
  private let published: PublishedWork
  private let reader: StoreObjects

  init(in carrier: CommitGraph.Node, published: PublishedWork, reader: StoreObjects) throws {
    self.carrier = try reader.objects.commit(carrier.id)
    carried = (try reader.store(of: carrier.parents.first), try reader.store(of: carrier.id))
    namedCommits = SquashSigns.commits(namedIn: self.carrier)
    self.published = published
    self.reader = reader
  }

  /// Whether a commit is worth comparing with the carrier.
  func isCandidate(_ node: CommitGraph.Node) throws -> Bool {
    guard published.commits.contains(node.id) else { return false }
    return try published.mayEndRequest(node.id) || namedCommits.contains(node.id)
  }

  /// Nil if the carrier squashes none of the requests, or squashes one as we published it.
  ///
  /// - Parameter requests: Oldest first.
  func correction(among requests: [Request]) throws -> Correction? {
    if let proven = try requests.reversed().first(where: isProven) {
      let fit = try fit(of: proven)
      return Self.isCorrected(fit) ? Correction(last: proven.last, fit: fit, isCertain: true) : nil
    }
    let compared = try requests.map { (request: $0, fit: try fit(of: $0)) }
    guard let most = compared.map(\.fit.broughtCount).max(), most > 0 else { return nil }
    let closest = compared.filter { $0.fit.broughtCount == most }
    guard closest.allSatisfy({ Self.isCorrected($0.fit) }) else { return nil }
    // Only `sync --to` remembers each tip. After a plain push, an earlier tip may be what was squashed.
    guard let proposal = closest.first(where: { published.proposals.contains($0.request.last.id) }) else { return nil }
    return try weigh(proposal.request, fit: proposal.fit)
  }

  /// Whether the carrier names the request's last commit, or holds all of a fetched review of it.
  private func isProven(_ request: Request) throws -> Bool {
    if namedCommits.contains(request.last.id) { return true }
    return try published.reviews(of: request.last.id).contains { review in
      let fit = try StoreFit(of: (request.start, reader.store(of: review)), in: carried, reader: reader)
      return fit.isGood && fit.isWhole
    }
  }

  /// One sign of a squash leaves a doubt, and two settle it.
  private func weigh(_ request: Request, fit: StoreFit) throws -> Correction? {
    guard try fit.isUnmistakable || bringsNothing(beyond: request) else { return nil }
    let signs = try signs(of: request.last)
    let isAnnounced = signs.isAnnounced && !signs.isMadeForStranger
    let signCount = [fit.isUnmistakable, isAnnounced, signs.isMadeForAuthor].count { $0 }
    if signCount > 1 { return Correction(last: request.last, fit: fit, isCertain: true) }
    // A task or a project that is left out would have nowhere to show as superseded.
    guard signCount == 1, fit.isMissingPart, try !lacksTaskOrProject(of: request, fit: fit) else { return nil }
    return Correction(last: request.last, fit: fit, isCertain: false)
  }

  private func bringsNothing(beyond request: Request) throws -> Bool {
    try !StoreFit(of: carried, in: (request.start, reader.store(of: request.last.id)), reader: reader).isMissingPart
  }

  private func lacksTaskOrProject(of request: Request, fit: StoreFit) throws -> Bool {
    try fit.byPath.contains { path, file in
      guard file.isMissingPart, StorePath.kind(of: path) != .comment else { return false }
      return try reader.file(at: path, in: carried.to) == nil
    }
  }

  private static func isCorrected(_ fit: StoreFit) -> Bool { fit.isMissingPart || !fit.disputed.isEmpty }

  private func fit(of request: Request) throws -> StoreFit {
    try StoreFit(of: (request.start, reader.store(of: request.last.id)), in: carried, reader: reader)
  }

  private func signs(of last: CommitGraph.Node) throws -> SquashSigns {
    SquashSigns(of: carrier, squashing: try reader.objects.commit(last.id), subject: last.entry.subject)
  }
}
