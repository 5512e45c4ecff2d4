import TransitCore
import TransitStorage
import TransitSystem

/// Writes to the forge, and checks what became of each write. The caller holds the turn.
final class Courier {
  /// How long to wait before each look for a write whose answer was lost.
  static let pauses = [Duration.milliseconds(200), .seconds(1), .seconds(2)]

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
  func createIssue(for task: TaskRecord) throws -> ForgeIssue {
    let marker = try TaskMarker(for: task)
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
    guard var current = try reader.reread(parcel.issue.number) else { return }
    for comment in parcel.comments where !current.isLocked {
      guard try post(comment, of: parcel) else { continue }
      delivery.comments.append(comment.id)
      var receipt = authority.receipt(of: parcel.task.id, for: current)
      receipt.comments.insert(comment.id)
      authority.note(receipt, of: parcel.task.id)
    }
    if !delivery.comments.isEmpty, !parcel.fields.isEmpty {
      guard let commented = try reader.reread(current.number) else { return }
      current = commented
    }
    for field in parcel.fields {
      guard current.isSame(as: parcel.issue, in: field) else {
        wasOvertaken = true
        continue
      }
      let errand = FieldErrand(field: field, parcel: parcel, issue: current, reader: reader, authority: authority)
      guard let after = try errand.run(noting: &delivery, problems: &problems) else { return }
      try monitor.checkpoint("issue-edited")
      current = after
    }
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
    for pause in Self.pauses {
      try Waiting.sleep(pause)
      try reader.refresh()
      guard let found = find() else { continue }
      authority.isInDoubt = false
      return found
    }
    throw failure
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
