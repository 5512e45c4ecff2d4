import TransitCore
import TransitGit

/// One claim as the authority keeps it. It holds no task text.
package struct ClaimRecord: Hashable, Sendable {
  package let task: RecordID
  package var holder: String
  /// Where the holder works; nil once the task has been given to someone else by name.
  package var place: Place?
  /// Only a branch that the remote has.
  package var branch: String?
  /// The repository of that branch; nil for the store's own.
  var repository: String?
  /// The status that the task was taken from.
  package let from: TaskStatus
  /// The date of the status change that claimed it.
  package let since: Timestamp
  /// The latest status that the authority has been told of, with its date.
  package var status = Workflow.current.first(near: .working)
  var statusDate: Timestamp
  package var leaseSeconds: Int?
  package var expires: Timestamp?
  /// A freed claim stays until the task changes, since the board may still show the task as in progress.
  private(set) var releaseDate: Timestamp?
  /// The published store's commit when the claim was made. Nothing before it can be about this claim.
  var base: ObjectID?
  /// The names of those who have lost this claim, or held the task before it. The latest come last.
  private(set) var losers: [String] = []

  /// The task's, for clones that do not have the branch on which those were written.
  var setbacks = Setbacks()

  private static let mostLosers = 8

  package init(of task: RecordID, by holder: Holder, from: TaskStatus, since: Timestamp) {
    self.task = task
    self.holder = holder.name
    place = holder.place
    self.from = from
    self.since = since
    statusDate = since
  }

  /// A run's claim is its holder's in any worktree, since no other has that name. One that was given by name has no lease.
  var isOfRun: Bool { place == nil && leaseSeconds != nil }
  var isReleased: Bool { releaseDate != nil }
  /// It also tells which write made that change.
  var lastChange: Timestamp { releaseDate ?? statusDate }
  var isWorking: Bool { status.category == .working && !isReleased }

  func hasLapsed(at now: Timestamp) -> Bool { isWorking && expires.map { $0 <= now } ?? false }

  func isFree(at now: Timestamp) -> Bool { isReleased || hasLapsed(at: now) }

  /// Whether it is a holder's by name and place, whichever MCP server has it.
  func isNamed(for holder: Holder) -> Bool {
    self.holder == holder.name && (place == nil || place == holder.place || holder.isNamed)
  }

  func isHeld(by holder: Holder) -> Bool { !isReleased && isNamed(for: holder) && holder.take(self) }

  mutating func noteLosers(_ names: [String], except forgiven: String? = nil) {
    losers = Array((losers.filter { !names.contains($0) } + names).filter { $0 != forgiven }.suffix(Self.mostLosers))
  }

  /// Whether two records are one claim, perhaps renewed or carried elsewhere.
  func isSameClaim(as other: ClaimRecord) -> Bool { holder == other.holder && since == other.since }

  /// Whether a version of the task has been taken out of progress since.
  func isMovedOn(in version: TaskRecord) -> Bool {
    version.status.category != .working && version.lastStatusChangeDate > statusDate
  }

  func isHalfRun(at now: Timestamp) -> Bool {
    guard isWorking, let expires, let leaseSeconds else { return false }
    return (expires.milliseconds - now.milliseconds) * 2 <= Int64(leaseSeconds) * 1000
  }

  package mutating func renew(at now: Timestamp) { expires = leaseSeconds.map(now.adding(seconds:)) }

  /// Takes note of a status change. One back to where the task came from frees it.
  mutating func follow(_ newStatus: TaskStatus, at date: Timestamp, now: Timestamp) {
    guard newStatus != from || newStatus.category == .working else { return release(at: date) }
    status = newStatus
    statusDate = max(statusDate, date)
    if isWorking { renew(at: now) } else { expires = nil }
  }

  package mutating func release(at date: Timestamp) {
    releaseDate = max(statusDate, date)
    expires = nil
  }

  /// Whether the version of the task that everyone can see makes the record needless.
  func isOutdated(by version: TaskRecord) -> Bool {
    let date = version.lastStatusChangeDate
    let hasEndedSinceClaim = version.status.isTerminal && date >= since
    if hasEndedSinceClaim { return true }
    guard !isWorking else { return false }
    let hasChangedSince = date > statusDate
    if isReleased || status.isTerminal { return hasChangedSince }
    // A review keeps its claim until the work ends or is sent back. Any other handover only has to be seen.
    return status.category == .review ? hasChangedSince && !version.isUnderWay : date >= statusDate
  }

  package func state(at now: Timestamp) -> Claim.State {
    guard isWorking else { return status.isTerminal ? .ended : .handedOver }
    return hasLapsed(at: now) ? .lapsed : .working
  }
}

extension ClaimRecord {
  var json: JSON {
    [
      "task": JSON(task), "holder": .string(holder), "clone": JSON(place?.clone), "worktree": JSON(place?.worktree),
      "branch": JSON(branch), "repo": JSON(repository),
      "from": .string(from.rawValue), "since": JSON(since), "status": .string(status.rawValue),
      "fromCategory": .string(from.category.rawValue), "statusCategory": .string(status.category.rawValue),
      "statusDate": JSON(statusDate),
      "leaseSeconds": JSON(leaseSeconds), "expires": JSON(expires), "released": JSON(releaseDate),
      "base": JSON(base?.description), "losers": JSON(losers), "attempts": JSON(setbacks.attempts),
      "waiting": .bool(setbacks.awaitsPerson),
    ]
  }

  /// Nil if it makes no sense, in which case it holds nothing.
  init?(of task: RecordID, json: JSON) {
    func date(_ key: String) -> Timestamp? { json[key].string.flatMap { Timestamp($0) } }
    func status(_ key: String) -> TaskStatus? {
      Workflow.current.status(stored: json[key], category: json[key + "Category"])
    }
    guard let holder = json["holder"].string, let since = date("since") else { return nil }
    self.task = task
    self.holder = holder.printable.shortened(to: Limits.nameLength)
    self.since = since
    from = status("from") ?? Workflow.current.first(near: .ready)
    statusDate = date("statusDate") ?? since
    self.status = status("status") ?? Workflow.current.first(near: .working)
    place = Place(json)
    branch = json["branch"].string
    repository = json["repo"].string
    leaseSeconds = json["leaseSeconds"].integer.flatMap { (1...100_000_000_000).contains($0) ? $0 : nil }
    expires = date("expires")
    // Format 2 says only whether.
    releaseDate = json["released"] == true ? statusDate : date("released")
    base = json["base"].string.flatMap { ObjectID($0) }
    setbacks = Setbacks(json)
    noteLosers(json["losers"].array?.compactMap(\.string) ?? [])
  }
}
