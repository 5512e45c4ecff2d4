import TransitCore

/// The filters that a source can apply without decoding a task.
package struct IndexFilter: Sendable {
  package typealias Test = @Sendable (_ status: TaskStatus, _ completionDate: Timestamp?) -> Bool

  let accepts: Test
  /// Any of these values of each key will do; none means no filter.
  package var metadata: [String: [String]] = [:]
  var ids: Set<RecordID>?
  /// Whether it is known to accept no ended task.
  let keepsToActive: Bool

  init(keepsToActive: Bool = false, accepts: @escaping Test) {
    self.keepsToActive = keepsToActive
    self.accepts = accepts
  }

  package static var all: IndexFilter { IndexFilter { _, _ in true } }
  package static var active: IndexFilter { IndexFilter(keepsToActive: true) { status, _ in !status.isTerminal } }

  /// The same test for a task in a listing.
  var packedTest: (PackedTask) -> Bool {
    let pairs = metadata.flatMap { key, values in values.map { PackedTask.fingerprint(key: key, value: $0) } }
    return { task in
      guard accepts(task.status, task.completionDate), ids?.contains(task.id) != false else { return false }
      return pairs.isEmpty || task.metadataFingerprints.contains(where: pairs.contains)
    }
  }

  package func passes(_ task: TaskRecord) -> Bool {
    guard accepts(task.status, task.completionDate), ids?.contains(task.id) != false else { return false }
    return metadata.isEmpty || metadata.contains { key, values in task.metadata[key].map(values.contains) ?? false }
  }
}
