/// The way in for a module above this one that writes in several steps, as the bridge does.
extension TaskStore {
  package func withTransactor<Value>(_ body: (Transactor) throws -> Value) throws -> Value {
    try withParts { try body($0.transactor) }
  }
}

extension Transaction {
  /// Marks a comment that this transaction added as one that never goes to a forge.
  package func keepFromForge(_ comment: TaskComment) throws {
    var kept = comment
    kept.unknown[BridgeKeys.comment] = false
    try use { $0.comments.put(kept) }
  }
}
