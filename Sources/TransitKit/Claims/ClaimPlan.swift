import TransitCore
import TransitGit

/// What a write means for claims. The authority must agree to it before the write is saved.
struct ClaimPlan {
  enum Need: Comparable {
    case nothing
    /// The authority should hear of it, and can do so later.
    case telling
    /// It must not be saved without the authority's leave, unless the user works offline.
    case leave
  }

  /// What one call to claim a task has got.
  struct Choice {
    let record: ClaimRecord
    /// The claim that it replaces.
    let previous: ClaimRecord?

    /// The branch of the work, where that is not the current one.
    var branch: String?

    var isNew: Bool { previous?.since != record.since }
  }

  /// What it was decided by; nil until something has needed that.
  private(set) var state: ClaimState?
  /// The claims with its changes.
  var book = ClaimBook()
  var need = Need.nothing
  /// Whether it rests on every claim and on the published tasks, as a choice of work does.
  var restsOnAll = false
  /// Whether a claim counts on there being room in a column, which another claim of any task could take.
  var restsOnLimit = false
  /// Otherwise, the tasks whose claims it rests on.
  var subjects: Set<RecordID> = []
  /// One for each call, in order. Nil is nothing to take.
  var choices: [Choice?] = []
  /// The choices that the authority has agreed to, if the write is being drafted again since.
  var granted: [Choice?]?
  /// The claims that it makes or renews, by task.
  var held: [RecordID: ClaimRecord] = [:]
  /// The tasks that it has written a claim to, and those that it has released.
  var claimed: Set<RecordID> = []
  var released: Set<RecordID> = []
  var news: [ClaimNews] = []
  /// Entries of the ledger that it makes needless.
  var forgotten: Set<ClaimLedger.Key> = []
  /// Whether the shared board must reach the remote together with the claims.
  var publishesBoard = false
  /// Whether it cannot do without the authority even offline.
  var isStrict = false
  /// Tasks that it leaves alone, and whose loss the holder has yet to hear of.
  var lostTasks: [RecordID] = []
  /// Why a call found nothing.
  var shortages: [Message] = []

  init(on state: ClaimState? = nil) { if let state { start(on: state) } }

  mutating func start(on state: ClaimState) {
    self.state = state
    book = state.book
  }

  mutating func hold(_ record: ClaimRecord) {
    book[record.task] = record
    held[record.task] = record
  }

  mutating func tell(_ item: ClaimNews, at now: Timestamp) {
    item.apply(to: &book, now: now)
    news.append(item)
  }

  var changedTasks: Set<RecordID> { subjects.union(held.keys).union(news.map(\.task)) }

  /// Whether a later state could have led to another plan.
  func isOutdated(by later: ClaimState) -> Bool {
    guard let state else { return false }
    guard restsOnAll else {
      return changedTasks.contains {
        state.book[$0] != later.book[$0] || state.book.traces[$0] != later.book.traces[$0]
      }
    }
    return state.book.records != later.book.records || state.book.traces != later.book.traces
      || state.publishedTip != later.publishedTip
  }

  /// Moves it onto a later state that does not outdate it.
  mutating func carry(onto later: ClaimState) {
    let planned = book
    start(on: later)
    for task in changedTasks { book[task] = planned[task] }
  }

  /// Notes its claims in a ledger.
  func enter(in ledger: inout ClaimLedger, isConfirmed: Bool, on branch: String?) {
    for key in forgotten { ledger.entries[key] = nil }
    for record in held.values {
      let key = ClaimLedger.Key(record)
      guard isConfirmed || state?.book[record.task] != record else { continue }
      let same = ledger.entries[key].flatMap { $0.record.since == record.since ? $0 : nil }
      ledger.entries[key] = ClaimLedger.Entry(
        record: record, isConfirmed: isConfirmed,
        branch: choices.first { $0?.record.task == record.task }??.branch ?? (record.isOfRun ? same?.branch : nil)
          ?? branch,
        ownChange: same?.ownChange)
    }
  }

  /// What takes it back, if the write that it was for has failed.
  func reversal(at now: Timestamp) -> [ClaimNews] {
    let made = choices.compactMap { $0 }.filter(\.isNew).map {
      ClaimNews(.release(max(now, $0.record.since)), by: $0.record)
    }
    let handedOver = news.compactMap { item -> ClaimNews? in
      guard let old = state?.book[item.task], old.isWorking, item.claimant != nil, let date = item.date else {
        return nil
      }
      return ClaimNews(.status(Workflow.current.first(near: .working), date), by: old)
    }
    return made + handedOver
  }
}
