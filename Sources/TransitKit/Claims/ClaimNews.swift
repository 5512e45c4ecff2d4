import TransitCore

/// A change to a task that its claim must follow.
struct ClaimNews: Hashable {
  enum Change: Hashable {
    case status(TaskStatus, Timestamp)
    case release(Timestamp)
    case reassignment(String)
    case setbacks(Setbacks)
  }

  let task: RecordID
  let change: Change
  /// The date of the task's status before the change. A later claim is not the one that the writer meant.
  let seen: Timestamp
  /// If the writer held the task: its name. The news is then only about its claim, which dates from `seen`.
  var claimant: String?
  /// The branch of the work, if the remote has it by now.
  var branch: String?

  func apply(to book: inout ClaimBook, now: Timestamp) {
    guard var record = book[task],
      claimant.map({ $0 == record.holder && seen == record.since }) ?? (record.since <= seen)
    else { return }
    let old = record
    switch change {
    case .setbacks(let setbacks): record.setbacks = setbacks
    case _ where record.isReleased: return
    case .status(let status, let date): if date >= record.statusDate { record.follow(status, at: date, now: now) }
    case .release(let date): record.release(at: date)
    case .reassignment(let name):
      guard name != record.holder else { return }
      record.holder = name
      record.place = nil
      record.leaseSeconds = nil
      record.expires = nil
    }
    if claimant == nil, old.isWorking, !record.isWorking || record.holder != old.holder {
      record.noteLosers([old.holder])
    }
    record.branch = branch ?? record.branch
    book[task] = record
  }
}

extension ClaimNews {
  /// What a holder does to its own claim.
  init(_ change: Change, by own: ClaimRecord) {
    self.init(task: own.task, change: change, seen: own.since, claimant: own.holder)
  }

  /// The date that the claim then has as its last change; nil if it gets none.
  var date: Timestamp? {
    switch change {
    case .status(_, let date), .release(let date): date
    case .reassignment, .setbacks: nil
    }
  }

  var json: JSON {
    var object: JSONObject = [
      "task": JSON(task), "seen": JSON(seen), "claimant": JSON(claimant), "branch": JSON(branch), "date": JSON(date),
    ]
    switch change {
    case .status(let status, _):
      object["status"] = .string(status.rawValue)
      object["statusCategory"] = .string(status.category.rawValue)
    case .release: break
    case .setbacks(let setbacks):
      object["attempts"] = JSON(setbacks.attempts)
      object["waiting"] = .bool(setbacks.awaitsPerson)
    case .reassignment(let name): object["holder"] = .string(name)
    }
    return .object(object)
  }

  init?(_ json: JSON) {
    guard let task = json["task"].string.flatMap({ RecordID($0) }),
      let seen = json["seen"].string.flatMap({ Timestamp($0) })
    else { return nil }
    let date = json["date"].string.flatMap { Timestamp($0) } ?? seen
    let status = Workflow.current.status(stored: json["status"], category: json["statusCategory"])
    let other: Change = json["attempts"] == .null ? .release(date) : .setbacks(Setbacks(json))
    let change = status.map { .status($0, date) } ?? json["holder"].string.map(Change.reassignment) ?? other
    self.init(task: task, change: change, seen: seen, claimant: json["claimant"].string, branch: json["branch"].string)
  }
}
