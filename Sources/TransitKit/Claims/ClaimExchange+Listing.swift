import TransitCore
import TransitGit

/// The branches of this clone's claims, which the authority may not have been told.
package struct WorkBranches {
  fileprivate let ledger: ClaimLedger
}

extension ClaimExchange {
  func workBranches() throws -> WorkBranches { WorkBranches(ledger: ClaimLedger(of: try store.git.layout)) }

  /// The claims of a book that hold, or have lapsed and not been taken over, oldest first.
  package func claims(
    in book: ClaimBook, among ids: [RecordID]? = nil, source: any TaskSource, asking holder: Holder?,
    branches: WorkBranches? = nil
  ) throws -> [Claim] {
    let records = (ids.map { $0.compactMap { book[$0] } } ?? Array(book.records.values)).filter { !$0.isReleased }
    guard !records.isEmpty else { return [] }
    let ledger = try (branches ?? workBranches()).ledger
    let tasks = Dictionary(try source.summaries(withIDs: Set(records.map(\.task))).map { ($0.id, $0) }) { first, _ in
      first
    }
    return try records.sorted { ($0.since, $0.task) < ($1.since, $1.task) }.map { record in
      var claim = Claim(
        id: record.task, holder: record.holder, since: record.since, expires: record.expires,
        isConfirmed: !book.unconfirmed.contains(record.task), state: record.state(at: now))
      claim.task = tasks[record.task]
      claim.number =
        try claim.task?.number ?? allocator.memory.number(of: record.task, at: allocator.memory.latestTip())
      claim.branch = ledger.entries[ClaimLedger.Key(record)]?.branch ?? record.branch
      claim.isOwn = holder.map(record.isHeld) ?? false
      return claim
    }
  }

  /// Flags each handover whose branch is gone, though its work has not been merged.
  func flagGoneBranches(in claims: inout [Claim], isAsking: Bool) throws {
    let waiting = claims.indices.filter {
      claims[$0].branch != nil && [.handedOver, .ended].contains(claims[$0].state)
    }
    guard !waiting.isEmpty else { return }
    let repository = try code.git
    var names = Set(try repository.refs(under: ["refs/heads"]).map(\.name.shortRefName))
    if let remote = try? allocator.memory.authority() {
      let transport = Transport(try store.git, remote: Remote(remote), timeout: try store.settings.timeout)
      let known = try repository.refs(under: ["refs/remotes/\(remote)"]).compactMap {
        $0.name.removingPrefix("refs/remotes/\(remote)/")
      }
      names.formUnion((isAsking ? try? transport.branchNames() : nil) ?? known)
    }
    let merged = code.isBesideStore ? try mainLine.publishedStore() : nil
    for index in waiting where !names.contains(claims[index].branch ?? "") {
      let version = try store.objects.find(claims[index].id, .task, in: merged)?.task
      claims[index].isBranchGone = version.map { $0.lastStatusChangeDate <= claims[index].since } ?? true
    }
  }
}
