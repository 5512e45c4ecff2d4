import TransitCore

/// Beside the code, a failure or a question is written on one branch. Its claim tells the others, though not its text.
extension ClaimBook {
  /// A task's setbacks, with any that its claim has and its file has not seen. A lapsed lease is one more failure.
  ///
  /// - Parameters:
  ///   - task: The task.
  ///   - lapse: The time and the limit of attempts; nil to leave a lapse uncounted.
  func setbacks(of task: TaskSummary, lapse: (now: Timestamp, limit: Int)?) -> Setbacks {
    var setbacks = Setbacks(task.values)
    guard let record = self[task.id], record.isWorking || task.lastStatusChangeDate < record.lastChange else {
      return setbacks
    }
    let claimed =
      lapse.flatMap { record.hasLapsed(at: $0.now) ? record.setbacks.failing(limit: $0.limit) : nil } ?? record.setbacks
    setbacks.attempts = max(setbacks.attempts, claimed.attempts)
    setbacks.awaitsPerson = setbacks.awaitsPerson || claimed.awaitsPerson
    return setbacks
  }
}

extension ClaimExchange {
  /// The tasks that wait for a person by their claims. A clone that has never heard of a claim starts no git for this.
  func tasksAwaitingPerson(in view: StoreView) throws -> Set<RecordID> {
    guard let layout = store.location.layout,
      ClaimAuthority.wasAsked(in: layout) || !ClaimLedger(of: layout).entries.isEmpty
    else { return [] }
    let book = try knownBook()
    let suspects = book.records.values.filter { $0.setbacks.awaitsPerson || $0.hasLapsed(at: now) }
    guard !suspects.isEmpty else { return [] }
    let lapse = (now, try store.settings.attempts)
    let tasks = try view.source.summaries(withIDs: Set(suspects.map(\.task)))
    return Set(tasks.filter { book.setbacks(of: $0, lapse: lapse).awaitsPerson }.map(\.id))
  }
}

extension Setbacks {
  init(_ json: JSON) {
    self.init(attempts: min(max(0, json["attempts"].integer ?? 0), 1_000_000), awaitsPerson: json["waiting"] == true)
  }
}
