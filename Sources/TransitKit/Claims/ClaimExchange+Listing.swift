import TransitCore
import TransitGit

extension ClaimExchange {
  /// The claims of a book that hold, or have lapsed and not been taken over, oldest first.
  func claims(
    in book: ClaimBook, among ids: [RecordID]? = nil, entries: [RecordID: [ClaimLedger.Entry]], source: any TaskSource,
    asking holder: Holder?
  ) throws -> [Claim] {
    let records = (ids.map { $0.compactMap { book[$0] } } ?? Array(book.records.values)).filter { !$0.isReleased }
    guard !records.isEmpty else { return [] }
    let tasks = Dictionary(try source.summaries(withIDs: Set(records.map(\.task))).map { ($0.id, $0) }) { first, _ in
      first
    }
    return try records.sorted { ($0.since, $0.task) < ($1.since, $1.task) }.map { record in
      var claim = Claim(
        id: record.task, holder: record.holder, since: record.since, expires: record.expires,
        isConfirmed: !book.unconfirmed.contains(record.task), state: record.state(at: now))
      claim.task = tasks[record.task]
      claim.number =
        try claim.task?.number ?? memory.number(of: record.task, at: memory.latestTip())
      claim.branch =
        entries[record.task]?.first { $0.record.place == record.place && $0.record.isSameClaim(as: record) }?.branch
        ?? record.branch
      claim.repository = record.repository
      claim.isOwn = holder.map(record.isHeld) ?? false
      return claim
    }
  }

  /// Flags each handover whose branch is gone, though its work has not been merged. Only its own repository can tell.
  func flagGoneBranches(in claims: inout [Claim], isAsking: Bool) throws {
    let waiting = try claims.indices.filter {
      try claims[$0].branch != nil && [.handedOver, .ended].contains(claims[$0].state)
        && code.isMeant(by: claims[$0].repository)
    }
    guard !waiting.isEmpty else { return }
    let repository = try code.git
    var names = Set(try repository.refs(under: ["refs/heads"]).map(\.name.shortRefName))
    if let remote = try? code.isForeign ? code.remote : memory.authority() {
      let transport = Transport(repository, remote: Remote(remote), timeout: try store.settings.timeout)
      let known = try repository.refs(under: ["refs/remotes/\(remote)"]).compactMap {
        $0.name.removingPrefix("refs/remotes/\(remote)/")
      }
      names.formUnion((isAsking ? try? transport.branchNames() : nil) ?? known)
    }
    let merged = code.isBesideStore ? try Snapshot(of: mainLine.publishedTip(), in: store.objects).store : nil
    for index in waiting where !names.contains(claims[index].branch ?? "") {
      let version = try store.objects.find(claims[index].id, .task, in: merged)?.task
      claims[index].isBranchGone = version.map { $0.lastStatusChangeDate <= claims[index].since } ?? true
    }
  }
}
