import TransitCore
import TransitGit

/// All that is known of claims at one moment, which is what a write decides by.
struct ClaimState {
  let book: ClaimBook
  /// The claims that were made here, with any losses that the book shows.
  let entries: [RecordID: [ClaimLedger.Entry]]
  let publishedTip: ObjectID?
  /// Whether others have just been claiming the same tasks.
  var isContended = false

  /// For a store outside git.
  static var empty: ClaimState { ClaimState(book: ClaimBook(), entries: [:], publishedTip: nil) }

  /// How a holder has lost a task, if it has and so must leave the task alone.
  ///
  /// - Parameters:
  ///   - task: The task.
  ///   - record: Its claim now.
  ///   - holder: Who is asking.
  func loss(of task: RecordID, claimedAs record: ClaimRecord?, by holder: Holder) -> String? {
    let isStillNamed = record?.isHeld(by: holder) == true
    if isStillNamed, record?.isWorking == true { return nil }
    if let record, !isStillNamed, !record.isReleased, record.isNamed(for: holder), holder.hasHeldThroughServer(task) {
      return "it has been claimed since under the same name"
    }
    for entry in entries[task] ?? [] where entry.record.isNamed(for: holder) {
      // One name can have had several claims, and in several places.
      guard let loss = entry.loss, !isStillNamed || entry.record == record else { continue }
      if loss.wasAtWork { return loss.reason }
      if let record, !record.isReleased { return "\(record.holder) has taken it over" }
    }
    // The clone that made the claim may be gone.
    guard holder.isNamed, (record?.losers ?? book.traces[task]?.losers)?.contains(holder.name) == true else {
      return nil
    }
    guard let record, !record.isReleased else { return "it was released" }
    return isStillNamed ? "it was moved to \(record.status.rawValue)" : "\(record.holder) has taken it over"
  }
}
