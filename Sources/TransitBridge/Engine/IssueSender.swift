import TransitCore
import TransitKit
import TransitSystem

/// Writes to the forge, and checks what became of each write. The caller holds the turn.
final class IssueSender {
  /// How long to wait before each look for a write whose answer was lost.
  static let pauses = [Duration.milliseconds(200), .seconds(1), .seconds(2)]

  /// What has been sent and not yet recorded in the store.
  private(set) var deliveries: [Delivery] = []
  private(set) var problems: [String] = []
  /// Whether an issue had changed again when its turn came, so that part of an update has to be merged afresh.
  private(set) var wasOvertaken = false
  /// A refusal for want of access. The other updates still go.
  private(set) var denial: ForgeError?

  private let reader: MirrorReader
  private let forgeTurn: ForgeTurn
  private let monitor: Monitor

  init(reader: MirrorReader, forgeTurn: ForgeTurn, monitor: Monitor) {
    self.reader = reader
    self.forgeTurn = forgeTurn
    self.monitor = monitor
  }

  private var api: RepositoryAPI { reader.api }
  private var mirror: Mirror { reader.mirror }
  private var accounts: Accounts { forgeTurn.book.accounts }

  /// Creates an issue with a task's name and description. The rest follows as an ordinary update.
  func createIssue(for task: TaskRecord) throws -> ForgeIssue {
    let marker = try TaskMarker(for: task)
    let body = marker.appended(to: (task.description ?? "").comparableText)
    let issue = try once {
      try api.createIssue(title: task.name, body: body)
    } orFind: {
      mirror.sortedIssues.last { $0.marker(trusting: accounts)?.marker == marker }
    }
    try monitor.checkpoint("issue-created")
    forgeTurn.note(Receipt(for: issue), of: task.id)
    mirror.put(issue)
    return try reader.reread(issue.number) ?? issue
  }

  func deliver(_ issueUpdates: [IssueUpdate]) throws {
    for (position, issueUpdate) in Self.blockersFirst(issueUpdates).enumerated() {
      reader.progress("Writing to issue \(position + 1) of \(issueUpdates.count)")
      var delivery = Delivery(of: issueUpdate)
      defer { deliveries.append(delivery) }
      do {
        try deliver(issueUpdate, noting: &delivery)
      } catch let error as ForgeError where error.kind == .denied || error.kind == .missing {
        denial = denial ?? error
      }
    }
  }

  private func deliver(_ issueUpdate: IssueUpdate, noting delivery: inout Delivery) throws {
    guard var current = try reader.reread(issueUpdate.issue.number) else { return }
    for comment in issueUpdate.comments where !current.isLocked {
      guard try post(comment, of: issueUpdate) else { continue }
      delivery.comments.append(comment.id)
      var receipt = forgeTurn.receipt(of: issueUpdate.task.id, for: current)
      receipt.comments.insert(comment.id)
      forgeTurn.note(receipt, of: issueUpdate.task.id)
    }
    if !delivery.comments.isEmpty, !issueUpdate.fields.isEmpty {
      guard let commented = try reader.reread(current.number) else { return }
      current = commented
    }
    for field in issueUpdate.fields {
      guard current.isSame(as: issueUpdate.issue, in: field) else {
        wasOvertaken = true
        continue
      }
      let fieldUpdate = FieldUpdate(
        field: field, issueUpdate: issueUpdate, issue: current, reader: reader, forgeTurn: forgeTurn)
      guard let after = try fieldUpdate.run(noting: &delivery, problems: &problems) else { return }
      try monitor.checkpoint("issue-edited")
      current = after
    }
  }

  /// Returns whether the issue has the comment.
  private func post(_ comment: TaskComment, of issueUpdate: IssueUpdate) throws -> Bool {
    let number = issueUpdate.issue.number
    do {
      let posted = try once {
        try api.comment(CommentMarker.body(of: comment), on: issueUpdate.issue)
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
    forgeTurn.isInDoubt = true
    for pause in Self.pauses {
      try Waiting.sleep(pause)
      try reader.refresh()
      guard let found = find() else { continue }
      forgeTurn.isInDoubt = false
      return found
    }
    throw failure
  }

  /// Gitea closes an issue only after those that block it.
  private static func blockersFirst(_ issueUpdates: [IssueUpdate]) -> [IssueUpdate] {
    var unplaced = Dictionary(issueUpdates.map { ($0.task.id, $0) }) { first, _ in first }
    var ordered: [IssueUpdate] = []
    func place(_ task: RecordID) {
      guard let issueUpdate = unplaced.removeValue(forKey: task) else { return }
      issueUpdate.task.blockedBy.forEach(place)
      ordered.append(issueUpdate)
    }
    for issueUpdate in issueUpdates { place(issueUpdate.task.id) }
    return ordered
  }
}
