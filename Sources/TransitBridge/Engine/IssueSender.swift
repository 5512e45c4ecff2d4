import TransitCore
import TransitKit
import TransitSystem

/// Writes to the forge, and checks what became of each write. The caller holds the turn.
final class IssueSender {
  /// How long to wait before each look for a write whose answer was lost.
  static let pauses = [Duration.milliseconds(200), .seconds(1), .seconds(2)]
  private static let statesAtOnce = 20

  /// What has been sent and not yet recorded in the store.
  private(set) var deliveries: [Delivery] = []
  private(set) var problems: [String] = []
  /// Whether an issue had changed again when its turn came, so that part of an update has to be merged afresh.
  private(set) var wasOvertaken = false
  /// A refusal for want of access, or the forge's own failure at one issue. The other updates still go.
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
    deliveries = Self.blockersFirst(issueUpdates).map(Delivery.init)
    for index in deliveries.indices {
      reader.progress("Writing to issue \(index + 1) of \(deliveries.count)")
      let update = deliveries[index].issueUpdate
      try deliver(update.fields.filter { $0 != .state }, and: update.comments, at: index)
    }
    var rest = deliveries.indices.filter { deliveries[$0].issueUpdate.wanted[.state] != nil }[...]
    while case let some = rest.prefix(Self.statesAtOnce), !some.isEmpty {
      try deliverStates(at: some)
      rest = rest.dropFirst(some.count)
    }
  }

  /// A killed clone may never run again, as in CI. So the others are told first of each closing and reopening, in one push.
  private func deliverStates(at indices: ArraySlice<Int>) throws {
    var announced: [Int: Receipt.Attempt] = [:]
    func changeAttempt(at index: Int, _ change: (inout Receipt) throws -> Void) rethrows {
      var receipt = forgeTurn.receipt(of: deliveries[index].issueUpdate.task.id, for: deliveries[index].issue)
      try change(&receipt)
      forgeTurn.note(receipt, of: deliveries[index].issueUpdate.task.id)
    }
    for index in indices {
      guard let issue = mirror.issues[deliveries[index].issue.number],
        let wanted = deliveries[index].issueUpdate.wanted[.state]
      else { continue }
      try changeAttempt(at: index) { receipt in
        announced[index] = Receipt.Attempt(
          revision: receipt.revision(after: deliveries[index].revision), mark: try wanted.mark,
          issueUpdated: issue.updated)
        receipt.attempts[.state] = announced[index]
      }
    }
    // One that was begun has replaced its announcement.
    defer {
      for (index, attempt) in announced {
        changeAttempt(at: index) { if $0.attempts[.state] == attempt { $0.attempts[.state] = nil } }
      }
    }
    try forgeTurn.handIn()
    for index in indices {
      reader.progress("Closing or reopening issue \(deliveries[index].issue.number)")
      try deliver([.state], and: [], at: index)
    }
  }

  private func deliver(_ fields: [IssueField], and comments: [CommentUpdate], at index: Int) throws {
    guard !fields.isEmpty || !comments.isEmpty else { return }
    var delivery = deliveries[index]
    defer { deliveries[index] = delivery }
    do {
      try deliver(fields, and: comments, noting: &delivery)
    } catch let error as ForgeError where error.kind == .denied || error.kind == .missing || error.status == 500 {
      denial = denial ?? error
    }
  }

  private func deliver(_ fields: [IssueField], and comments: [CommentUpdate], noting delivery: inout Delivery) throws {
    let issueUpdate = delivery.issueUpdate
    guard
      var current = try reader.reread(issueUpdate.issue.number, withComments: comments.contains { $0.remote != nil })
    else { return }
    for update in comments where !current.isLocked { try send(update, to: current, noting: &delivery) }
    if !comments.isEmpty, !issueUpdate.fields.isEmpty {
      guard let commented = try reader.reread(current.number) else { return }
      current = commented
    }
    for field in fields {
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

  private func send(_ update: CommentUpdate, to issue: ForgeIssue, noting delivery: inout Delivery) throws {
    let (comment, task) = (update.comment, delivery.issueUpdate.task)
    do {
      guard let remote = update.remote else {
        try post(comment, on: issue)
        var receipt = forgeTurn.receipt(of: task.id, for: issue)
        receipt.comments.insert(comment.id)
        forgeTurn.note(receipt, of: task.id)
        return delivery.comments.append(comment.id)
      }
      guard mirror.comments(on: issue.number).contains(where: { $0.id == remote.id && $0.body == remote.body }) else {
        wasOvertaken = true
        return
      }
      let isSigned = CommentMarker.find(in: remote.body) != nil
      let text = isSigned ? try CommentMarker.body(of: comment, replacing: remote.body) : comment.text.comparableText
      if let edited = try api.change(remote, on: issue, to: comment.isDeleted ? nil : text) {
        mirror.put(edited)
      } else {
        mirror.remove(remote)
      }
      delivery.comments.append(comment.id)
    } catch let error as ForgeError where error.isAboutContent {
      delivery.declinedComments[update.key] = try update.mark
      problems.append(
        "\(api.name)#\(issue.number) refused the comment \(comment.id.short) of \(task.handle) (\(error.reason)). "
          + "It is sent again once it is edited, or by: transit bridge sync --full")
    }
  }

  private func post(_ comment: TaskComment, on issue: ForgeIssue) throws {
    let posted = try once {
      try api.comment(CommentMarker.body(of: comment), on: issue)
    } orFind: {
      mirror.comments(on: issue.number).first {
        accounts.include($0.author) && CommentMarker.find(in: $0.body)?.id == comment.id
      }
    }
    try monitor.checkpoint("comment-created")
    mirror.put(posted)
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
