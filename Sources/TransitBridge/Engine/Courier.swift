import TransitCore
import TransitStorage
import TransitSystem

/// Writes to the forge, and checks what became of each write. The caller holds the turn.
final class Courier {
  /// What has been sent and not yet recorded in the store.
  private(set) var deliveries: [Delivery] = []
  private(set) var problems: [String] = []
  /// Whether an issue had changed again when its turn came, so that part of a parcel has to be merged afresh.
  private(set) var wasOvertaken = false
  /// A refusal for want of access. The other parcels still go.
  private(set) var denial: ForgeError?

  private let reader: MirrorReader
  private let authority: Authority
  private let monitor: Monitor

  init(reader: MirrorReader, authority: Authority, monitor: Monitor) {
    self.reader = reader
    self.authority = authority
    self.monitor = monitor
  }

  private var api: RepositoryAPI { reader.api }
  private var mirror: Mirror { reader.mirror }
  private var accounts: Accounts { authority.book.accounts }

  /// Creates an issue with a task's name and description. The rest follows as an ordinary parcel.
  func createIssue(for task: TaskRecord, commentsFrom: Timestamp?) throws -> ForgeIssue {
    let marker = TaskMarker(task: task.id, commentsFrom: commentsFrom)
    let body = marker.appended(to: (task.description ?? "").comparableText)
    let issue = try once {
      try api.createIssue(title: task.name, body: body)
    } orFind: {
      mirror.sortedIssues.last { $0.marker(trusting: accounts)?.marker == marker }
    }
    try monitor.checkpoint("issue-created")
    authority.note(Receipt(for: issue), of: task.id)
    mirror.put(issue)
    return try reader.reread(issue.number) ?? issue
  }

  func deliver(_ parcels: [Parcel]) throws {
    for (position, parcel) in Self.blockersFirst(parcels).enumerated() {
      reader.progress("Writing to issue \(position + 1) of \(parcels.count)")
      var delivery = Delivery(of: parcel)
      defer { deliveries.append(delivery) }
      do {
        try deliver(parcel, noting: &delivery)
      } catch let error as ForgeError where error.kind == .denied || error.kind == .missing {
        denial = denial ?? error
      }
    }
  }

  private func deliver(_ parcel: Parcel, noting delivery: inout Delivery) throws {
    guard let current = try reader.reread(parcel.issue.number) else { return }
    let fields = parcel.fields.filter { current.isSame(as: parcel.issue, in: $0) }
    wasOvertaken = wasOvertaken || fields.count < parcel.fields.count
    if !current.isLocked {
      for comment in parcel.comments where try post(comment, of: parcel) {
        delivery.comments.append(comment.id)
        try noteReceipt(of: delivery)
      }
    }
    guard !fields.isEmpty else { return }

    var refusals: [IssueField: String] = [:]
    let writer = FieldWriter(forge: api.forge, mirror: mirror, accounts: accounts, parcel: parcel, issue: current)
    for field in fields { refusals[field] = try writer.write(field) }
    try monitor.checkpoint("issue-edited")
    guard let after = try reader.reread(current.number) else { return }
    delivery.issue = after
    for field in fields { try verify(field, refusal: refusals[field], noting: &delivery) }
    if !delivery.taken.isEmpty { delivery.revision += 1 }
    try noteReceipt(of: delivery)
  }

  /// Forges drop some changes without a word, so only a fresh reading shows what was taken.
  private func verify(_ field: IssueField, refusal: String?, noting delivery: inout Delivery)
    throws
  {
    let parcel = delivery.parcel
    let issue = delivery.issue
    let wanted = parcel.wanted[field] ?? []
    let actual = issue.values(on: api.kind, trusting: accounts, ours: parcel.wanted, agreed: parcel.before)
    let taken = parcel.outcome(of: field, in: actual)
    delivery.agreed[field] = taken
    guard taken != wanted else { return }
    // A refusal to close or reopen passes, as when a blocker is closed, so it is tried again.
    let isFinal = field != .state || refusal == nil
    if isFinal { delivery.declined[field] = try wanted.mark }
    let cause =
      refusal.map { "refused the \(field.noun) of \(parcel.task.handle) (\($0))" }
      ?? "ignored or altered the \(field.noun) of \(parcel.task.handle)"
    let advice = isFinal ? " To try again, run: transit bridge sync --full" : ""
    problems.append("\(api.name)#\(issue.number) \(cause). The task keeps its own.\(advice)")
  }

  /// Returns whether the issue has the comment.
  private func post(_ comment: TaskComment, of parcel: Parcel) throws -> Bool {
    let number = parcel.issue.number
    do {
      let posted = try once {
        try api.comment(CommentMarker.body(of: comment), on: parcel.issue)
      } orFind: {
        mirror.comments(on: number).first {
          accounts.include($0.author) && CommentMarker.find(in: $0.body)?.id == comment.id
        }
      }
      try monitor.checkpoint("comment-created")
      mirror.put(posted)
      return true
    } catch let error as ForgeError where error.kind == .rejected {
      problems.append(
        "\(api.name)#\(number) refused the comment \(comment.text.quoted) (\(error.reason)). "
          + "It is tried again until its file is mended or removed.")
      return false
    }
  }

  /// Creates something. If the answer is lost, it looks for the thing, and never asks a second time.
  private func once<Created>(_ create: () throws -> Created?, orFind find: () -> Created?) throws -> Created {
    var failure: any Error = api.client.notAForge
    do {
      if let created = try create() { return created }
    } catch let error as ForgeError where error.kind == .unanswered {
      failure = error
    }
    authority.isInDoubt = true
    for pause in [Duration.milliseconds(200), .seconds(1), .seconds(2)] {
      try Waiting.sleep(pause)
      try reader.refresh()
      guard let found = find() else { continue }
      authority.isInDoubt = false
      return found
    }
    throw failure
  }

  private func noteReceipt(of delivery: Delivery) throws {
    var receipt = authority.receipt(of: delivery.parcel.task.id, for: delivery.parcel.issue)
    receipt.issueUpdated = delivery.issue.updated
    receipt.comments.formUnion(delivery.comments)
    for (field, value) in delivery.taken where delivery.declined[field] == nil {
      receipt.fields[field] = Receipt.Sending(revision: delivery.revision, mark: try value.mark)
    }
    authority.note(receipt, of: delivery.parcel.task.id)
  }

  /// Gitea closes an issue only after those that block it.
  private static func blockersFirst(_ parcels: [Parcel]) -> [Parcel] {
    var unplaced = Dictionary(parcels.map { ($0.task.id, $0) }) { first, _ in first }
    var ordered: [Parcel] = []
    func place(_ task: RecordID) {
      guard let parcel = unplaced.removeValue(forKey: task) else { return }
      parcel.task.blockedBy.forEach(place)
      ordered.append(parcel)
    }
    for parcel in parcels { place(parcel.task.id) }
    return ordered
  }
}

extension Parcel {
  /// As much of a wanted value as the issue has taken, without what others have changed meanwhile.
  fileprivate func outcome(of field: IssueField, in after: IssueValues) -> [String] {
    let old = before[field] ?? []
    let new = wanted[field] ?? []
    let actual = after[field] ?? old
    if field.isSet {
      let untouched = Set(old).intersection(new)
      return Set(old + new).filter { untouched.contains($0) || actual.contains($0) }.sortedSet
    }
    // Once the task's assignee is off the issue, a second one shows in their place.
    return field == .assignee && new.isEmpty && actual != old ? new : actual
  }
}
