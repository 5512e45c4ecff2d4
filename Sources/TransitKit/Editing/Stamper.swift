import TransitCore

/// Stamps the fields that a change set has written. A new task or comment gets no stamps.
struct Stamper {
  private let changes: ChangeSet
  private var knownMoment: WriteMoment?
  private var handEdits: HandEdits?

  init(for changes: ChangeSet) { self.changes = changes }

  /// A draft's record as it is to be stored.
  mutating func stamped<Record>(_ draft: Draft<Record>) throws -> Record {
    guard !changes.merged.contains(draft.current.id),
      draft.original != nil || changes.addedByName.contains(draft.current.id)
    else { return draft.current }
    let store = changes.context.store
    let now = try knownMoment ?? store.momentOfWrite()
    knownMoment = now
    guard let original = draft.original else {
      // A renaming that has not seen this name wins over it, and keeps it as superseded.
      return draft.current.stamped(since: draft.current, at: now, rewriting: [.key("name"): now.yielding])
    }

    var old = original.record
    if store.location.layout != nil, let file = original.files.first, let record = AnyRecord(old) {
      handEdits = try handEdits ?? HandEdits(in: store)
      old.stamps = try handEdits?.stamped(record, in: file, at: now).record.stamps ?? old.stamps
    }
    var rewritten: [StoredField: WriteMoment] = [:]
    if let adjusted = changes.claimWrites[old.id]?(now) {
      // Of the two marks, a claim has one.
      let stored = [old.stored, draft.current.stored]
      for field in ClaimMark.fields where stored.contains(where: { $0[field] != nil }) { rewritten[field] = adjusted }
    }
    for field in TaskField.ofSetbacks where changes.answered.contains(old.id) { rewritten[.key(field.key)] = now }
    return draft.current.stamped(
      since: old, at: changes.relabelled.contains(old.id) ? .derived : now, rewriting: rewritten)
  }
}
