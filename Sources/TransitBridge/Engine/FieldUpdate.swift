import TransitCore
import TransitSystem

/// The sending of one field, and what became of it.
///
/// The receipt has an attempt from before the write until its outcome is seen. Without that, an issue that someone
/// has changed back would look like one that the write never reached.
struct FieldUpdate {
  let field: IssueField
  let issueUpdate: IssueUpdate
  /// The issue as it was a moment ago.
  let issue: ForgeIssue
  let reader: MirrorReader
  let forgeTurn: ForgeTurn

  private var api: RepositoryAPI { reader.api }
  private var wanted: [String] { issueUpdate.wanted[field] ?? [] }
  private var before: [String] { issueUpdate.before[field] ?? [] }
  private var receipt: Receipt { forgeTurn.receipt(of: issueUpdate.task.id, for: issue) }

  /// Returns the issue as it is afterwards; nil if it has gone.
  func run(noting delivery: inout Delivery, problems: inout [String]) throws -> ForgeIssue? {
    let revision = receipt.revision(after: delivery.revision)
    let writesBefore = api.client.possibleWrites
    let refusal: String?
    do {
      try noteAttempt(revision: revision)
      refusal = try writer.write(field)
    } catch let error as ForgeError where error.kind == .unanswered {
      return try recover(from: error, revision: revision, noting: &delivery)
    } catch {
      if api.client.possibleWrites == writesBefore { try withdrawAttempt() }
      throw error
    }
    // Forges drop some changes without a word, so only a fresh reading shows what was taken.
    guard let after = try reader.reread(issue.number) else { return nil }
    if case let taken = outcome(in: after), taken != wanted {
      problems.append(try decline(taken: taken, refusal: refusal, noting: &delivery))
    }
    try settle(as: after, revision: revision, noting: &delivery)
    return after
  }

  private var writer: FieldWriter {
    FieldWriter(
      reader: reader, accounts: forgeTurn.book.accounts, issueUpdate: issueUpdate, issue: issue
    )
  }

  /// Looks for a write whose answer was lost. Unless all of it is there, the run ends.
  private func recover(from failure: ForgeError, revision: Int, noting delivery: inout Delivery) throws -> ForgeIssue? {
    var latest = issue
    for pause in IssueSender.pauses {
      try Waiting.sleep(pause)
      guard let after = try reader.reread(issue.number) else { return nil }
      latest = after
      let taken = outcome(in: after)
      // A set takes several requests, and the rest of them can follow in the next run.
      guard taken == wanted || (field.isSet && taken != before) else { continue }
      try settle(as: after, revision: revision, noting: &delivery)
      guard taken == wanted else { throw failure }
      return after
    }
    if latest.updated == issue.updated { try withdrawAttempt() }
    throw failure
  }

  private func noteAttempt(revision: Int) throws {
    var receipt = receipt
    receipt.attempts[field] = Receipt.Attempt(revision: revision, mark: try wanted.mark, issueUpdated: issue.updated)
    try keep(receipt)
  }

  private func withdrawAttempt() throws {
    var receipt = receipt
    receipt.attempts[field] = nil
    try keep(receipt)
  }

  private func settle(as after: ForgeIssue, revision: Int, noting delivery: inout Delivery) throws {
    let taken = outcome(in: after)
    delivery.issue = after
    delivery.agreed[field] = taken
    var receipt = receipt
    receipt.issueUpdated = after.updated
    receipt.attempts[field] = nil
    if taken != before {
      delivery.revision = revision
      if taken == wanted { receipt.fields[field] = Receipt.Sending(revision: revision, mark: try taken.mark) }
    }
    try keep(receipt)
  }

  private func keep(_ receipt: Receipt) throws {
    forgeTurn.note(receipt, of: issueUpdate.task.id)
    try forgeTurn.secureReceipts()
  }

  /// Notes a value that the forge did not take, and returns the warning.
  private func decline(taken: [String], refusal: String?, noting delivery: inout Delivery) throws -> String {
    // A refusal to close or reopen passes, as when a blocker is closed, so it is tried again.
    let isFinal = field != .state || refusal == nil
    let items = field.isSet ? Set(wanted).symmetricDifference(taken).sorted() : []
    if isFinal {
      delivery.declined[field] = try (field.isSet ? items.map { [$0] } : [wanted]).map { try $0.mark }.joined(
        separator: " ")
    }
    let which = items.map { field == .labels ? $0.quoted : "#" + $0 }.joined(separator: ", ")
    let subject = "the \(field.noun) \(items.isEmpty ? "" : which + " ")of \(issueUpdate.task.handle)"
    let cause = refusal.map { "refused \(subject) (\($0))" } ?? "ignored or altered \(subject)"
    let advice = isFinal ? " To try again, run: transit bridge sync --full" : ""
    return "\(api.name)#\(issue.number) \(cause). The task keeps its own.\(advice)"
  }

  /// As much of the wanted value as the issue has taken, without what others have changed meanwhile.
  private func outcome(in after: ForgeIssue) -> [String] {
    let accounts = forgeTurn.book.accounts
    let values = after.values(on: api.kind, trusting: accounts, ours: issueUpdate.wanted, agreed: issueUpdate.before)
    let actual = values[field] ?? before
    if field.isSet {
      let untouched = Set(before).intersection(wanted)
      return Set(before + wanted).filter { untouched.contains($0) || actual.contains($0) }.sortedSet
    }
    // Once the task's assignee is off the issue, a second one shows in their place.
    return field == .assignee && wanted.isEmpty && actual != before ? wanted : actual
  }
}
