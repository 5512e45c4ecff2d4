/// A task's summary in the cache. The fields that filters need come first, and are read without decoding the rest.
struct PackedTask {
  let id: RecordID
  let projectID: RecordID
  let status: TaskStatus
  private let rawNumber: UInt32
  private let rawCompletion: Int64
  private let rest: ByteReader

  private static let statuses = TaskStatus.allCases
  private static let types = TaskType.allCases
  private static let priorities: [Priority?] = Priority.allCases + [nil]

  static func pack(_ task: TaskRecord) -> [UInt8] {
    var writer = ByteWriter()
    writer.bytes.reserveCapacity(200)
    writer.put(task.id)
    writer.put(task.projectID)
    writer.put(UInt8(task.status.rank))
    writer.put(UInt32(task.number ?? 0))
    writer.put(task.completionDate?.milliseconds ?? .min)
    writer.put(list: task.metadata.map(fingerprint).sorted()) { $0.put($1) }
    writer.put(task.name)
    writer.put(UInt8(task.type.rank))
    writer.put(UInt8(task.priority.rank))
    writer.put(task.assignee ?? "")
    writer.put(list: task.labels) { $0.put($1) }
    writer.put(list: task.blockedBy) { $0.put($1) }
    writer.put(task.creationDate.milliseconds)
    writer.put(task.lastStatusChangeDate.milliseconds)
    return writer.bytes
  }

  /// Metadata values can be a mebibyte each, so the cache keeps a hash of each pair.
  static func fingerprint(key: String, value: String) -> UInt64 {
    var fingerprint = Fingerprint()
    fingerprint.add(key)
    fingerprint.add(value)
    return fingerprint.value
  }

  init(_ bytes: UnsafeRawBufferPointer) {
    var reader = ByteReader(bytes)
    id = reader.id()
    projectID = reader.id()
    status = Self.statuses[Int(reader.number(UInt8.self)) % Self.statuses.count]
    rawNumber = reader.number()
    rawCompletion = reader.number()
    rest = reader
  }

  var number: Int? { rawNumber == 0 ? nil : Int(rawNumber) }
  var completionDate: Timestamp? { rawCompletion == .min ? nil : Timestamp(milliseconds: rawCompletion) }

  var metadataFingerprints: [UInt64] {
    var reader = rest
    return reader.list { $0.number() }
  }

  var summary: TaskSummary {
    var reader = rest
    _ = reader.take(Int(reader.number(UInt32.self)) * 8)
    return TaskSummary(
      id: id, number: number, name: reader.text(), status: status,
      type: Self.types[Int(reader.number(UInt8.self)) % Self.types.count], projectID: projectID,
      priority: Self.priorities[Int(reader.number(UInt8.self)) % Self.priorities.count],
      assignee: reader.text().nonEmpty,
      labels: reader.list { $0.text() }, blockedBy: reader.list { $0.id() },
      creationDate: Timestamp(milliseconds: reader.number()),
      lastStatusChangeDate: Timestamp(milliseconds: reader.number()), completionDate: completionDate)
  }
}
