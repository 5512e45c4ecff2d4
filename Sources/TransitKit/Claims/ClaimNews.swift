import TransitCore

/// A change to a task that its claim must follow.
package struct ClaimNews: Hashable {
  package enum Change: Hashable {
    case status(TaskStatus, Timestamp)
    case release
    case reassignment(String)
  }

  let task: RecordID
  let change: Change
  /// The date of the task's status before the change. A later claim is not the one that the writer meant.
  let seen: Timestamp
  /// The branch of the work, if the remote has it by now.
  var branch: String?

  var statusChange: (status: TaskStatus, date: Timestamp)? {
    if case .status(let status, let date) = change { (status, date) } else { nil }
  }

  func apply(to book: inout ClaimBook, now: Timestamp) {
    guard var record = book[task], !record.isReleased, record.since <= seen else { return }
    switch change {
    case .status(let status, let date): if date >= record.statusDate { record.follow(status, at: date, now: now) }
    case .release: record.release()
    case .reassignment(let name):
      guard name != record.holder else { return }
      record.holder = name
      record.place = nil
      record.leaseSeconds = nil
      record.expires = nil
    }
    record.branch = branch ?? record.branch
    book[task] = record
  }
}

extension ClaimNews {
  var json: JSON {
    var object: JSONObject = ["task": JSON(task), "seen": JSON(seen), "branch": JSON(branch)]
    switch change {
    case .status(let status, let date):
      object.members += [.init("status", .string(status.rawValue)), .init("date", JSON(date))]
    case .release: break
    case .reassignment(let name): object["holder"] = .string(name)
    }
    return .object(object)
  }

  init?(_ json: JSON) {
    guard let task = json["task"].string.flatMap({ RecordID($0) }),
      let seen = json["seen"].string.flatMap({ Timestamp($0) })
    else { return nil }
    var change = json["holder"].string.map(Change.reassignment) ?? .release
    if let status = json["status"].string.flatMap(TaskStatus.init(rawValue:)),
      let date = json["date"].string.flatMap({ Timestamp($0) })
    {
      change = .status(status, date)
    }
    self.init(task: task, change: change, seen: seen, branch: json["branch"].string)
  }
}
