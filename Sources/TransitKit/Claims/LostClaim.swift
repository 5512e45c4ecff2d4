import TransitCore

/// A claim, a handover or a release that was written without knowing that someone else has the task.
///
/// Its status change may be later than the winner's, and would then win the merge. So the task is corrected here.
struct LostClaim {
  let task: RecordID
  /// The date of the status change that lost.
  let lostDate: Timestamp
  let status: TaskStatus
  let statusDate: Timestamp
  let assignee: String?
  let branch: String?
  let repository: String?
  let place: Place?

  /// Nil unless the task still shows the change that lost.
  func corrected(_ record: TaskRecord) -> TaskRecord? {
    guard record.lastStatusChangeDate == lostDate else { return nil }
    var task = record
    let supersededBranch = task.superseded[StoredField.metadata(ClaimMark.branch).name]?.last
    for field in ClaimMark.fields { task.losers[field.name] = nil }
    task.values[.status] = status.value
    task.values[.assignee] = assignee.map(FieldValue.text) ?? .empty
    task.metadata[ClaimMark.branch] = branch ?? supersededBranch
    task.metadata[ClaimMark.repository] = repository
    // Just before the winner's own version, which is therefore the news wherever the two meet.
    task.lastStatusChangeDate = Timestamp(milliseconds: statusDate.milliseconds - 1)
    task.completionDate = status.isTerminal ? statusDate : nil
    return task
  }
}

extension LostClaim {
  init(of lost: ClaimRecord, to winner: ClaimRecord) {
    self.init(
      task: lost.task, lostDate: lost.statusDate, status: winner.status, statusDate: winner.statusDate,
      assignee: winner.holder, branch: winner.branch, repository: winner.repository, place: lost.place)
  }

  /// For a task whose claim has been cleared away, because its work is published.
  init(of lost: ClaimRecord, to published: TaskRecord) {
    self.init(
      task: lost.task, lostDate: lost.statusDate, status: published.status, statusDate: published.lastStatusChangeDate,
      assignee: published.assignee, branch: published.metadata[ClaimMark.branch],
      repository: published.metadata[ClaimMark.repository], place: lost.place)
  }

  var json: JSON {
    [
      "task": JSON(task), "lostDate": JSON(lostDate), "status": .string(status.rawValue),
      "statusCategory": .string(status.category.rawValue),
      "statusDate": JSON(statusDate),
      "assignee": JSON(assignee), "branch": JSON(branch), "repo": JSON(repository), "clone": JSON(place?.clone),
      "worktree": JSON(place?.worktree),
    ]
  }

  init?(_ json: JSON) {
    func date(_ key: String) -> Timestamp? { json[key].string.flatMap { Timestamp($0) } }
    guard let task = json["task"].string.flatMap({ RecordID($0) }),
      let status = Workflow.current.status(stored: json["status"], category: json["statusCategory"]),
      let lostDate = date("lostDate"), let statusDate = date("statusDate")
    else { return nil }
    self.init(
      task: task, lostDate: lostDate, status: status, statusDate: statusDate, assignee: json["assignee"].string,
      branch: json["branch"].string, repository: json["repo"].string, place: Place(json))
  }
}

extension ClaimExchange {
  /// Settles what was done to claims without contact, if anything was.
  func settleUnconfirmed() throws {
    guard let layout = store.location.layout, layout.isWritable, ClaimLedger(of: layout).hasUnsettled else { return }
    try settle()
  }

  /// Has a closure correct the tasks that have been forfeited here.
  func takeLostClaims(correcting correct: ([LostClaim]) throws -> Void) throws {
    guard let layout = store.location.layout, layout.isWritable else { return }
    guard !ClaimLedger(of: layout).lostClaims.isEmpty else { return }
    // Beside the code, each worktree has its own files.
    let here = try Place(code.layout ?? store.git.layout)
    let isHere = { (lostClaim: LostClaim) in !code.isBesideStore || lostClaim.place ?? here == here }
    try ClaimLedger.update(in: store.git) { ledger in
      try correct(ledger.lostClaims.filter(isHere))
      ledger.lostClaims.removeAll(where: isHere)
    }
  }
}
