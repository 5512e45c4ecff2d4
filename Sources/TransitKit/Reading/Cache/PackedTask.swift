import TransitCore

/// A task's summary in the cache. What a filter needs comes first, and is read without decoding the rest.
struct PackedTask {
  let id: RecordID
  let projectID: RecordID
  let status: TaskStatus
  let parentID: RecordID?
  private let rawNumber: UInt32
  private let rawCompletion: Int64
  private let rest: ByteReader
  private let workflow = Workflow.current

  private static let fields = TaskField.allCases
  private static let packings = TaskField.allCases.map(Packing.init)

  /// Changes with the table of fields, so that no release reads a cache that was packed for another.
  static var version: String {
    var fingerprint = Fingerprint()
    for field in TaskField.allCases {
      fingerprint.add(field.key)
      fingerprint.add(UInt64(Packing(field).rawValue))
    }
    for word in Workflow.commonWords { fingerprint.add(word) }
    return String(fingerprint.value >> 32, width: 8, radix: 16)
  }

  static func pack(_ task: TaskRecord) -> [UInt8] {
    var writer = ByteWriter()
    writer.bytes.reserveCapacity(200)
    writer.put(task.id)
    writer.put(task.projectID)
    Packing.word.write(task.values[.status], to: &writer)
    writer.put(UInt32(task.number ?? 0))
    writer.put(task.completionDate?.milliseconds ?? .min)
    writer.put(UInt8(task.parentID == nil ? 0 : 1))
    if let parent = task.parentID { writer.put(parent) }
    writer.put(list: task.metadata.map(fingerprint).sorted()) { $0.put($1) }
    writer.put(list: Set(task.values.namedTasks.map(\.leadingBits)).sorted()) { $0.put($1) }
    writer.put(list: task.oldNames.joined(separator: " ").bytes) { $0.put($1) }
    let checklist = Checklist.progress(in: task.description)
    writer.put(UInt32(checklist.done))
    writer.put(UInt32(checklist.total))
    writer.put(task.creationDate.milliseconds)
    writer.put(task.lastStatusChangeDate.milliseconds)
    // Most tasks leave the later fields empty, and a list should not pay for those.
    let used = TaskField.allCases.reversed().drop { !$0.entry.isListed || task.values[$0].isEmpty }.reversed()
    writer.put(UInt8(used.count))
    for (field, packing) in zip(used, packings) { packing.write(task.values[field], to: &writer) }
    // Any of these may be a workflow's own field, now or later.
    let pairs = task.metadata.filter { WorkflowField.isName($0.key) && $0.value.count <= Limits.nameLength }
    writer.put(list: pairs.sorted { $0.key < $1.key }) { writer, pair in
      writer.put(pair.key)
      writer.put(pair.value)
    }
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
    status = TaskStatus(Packing.word.read(.status, from: &reader, in: workflow)) ?? workflow.start
    rawNumber = reader.number()
    rawCompletion = reader.number()
    parentID = reader.number(UInt8.self) == 0 ? nil : reader.id()
    rest = reader
  }

  var number: Int? { rawNumber == 0 ? nil : Int(rawNumber) }
  var completionDate: Timestamp? { rawCompletion == .min ? nil : Timestamp(milliseconds: rawCompletion) }

  var metadataFingerprints: [UInt64] {
    var reader = rest
    return reader.list { $0.number() }
  }

  /// The lookup keys of the tasks that its fields name.
  var namedKeys: [Int64] {
    var reader = rest
    reader.skipList(of: UInt64.self)
    return reader.list { LookupKey.of(leadingBits: $0.number()) }
  }

  var oldNames: [String] {
    var reader = rest
    reader.skipList(of: UInt64.self)
    reader.skipList(of: UInt32.self)
    let bytes = reader.list { $0.number(UInt8.self) }
    return bytes.split(separator: .space).map { String(bytes: $0) }
  }

  var summary: TaskSummary {
    var reader = rest
    reader.skipList(of: UInt64.self)
    reader.skipList(of: UInt32.self)
    reader.skipList(of: UInt8.self)
    let checklist = TaskProgress(done: Int(reader.number(UInt32.self)), total: Int(reader.number(UInt32.self)))
    let creationDate = Timestamp(milliseconds: reader.number())
    let statusDate = Timestamp(milliseconds: reader.number())
    let packings = Self.packings.prefix(Int(reader.number(UInt8.self)))
    var values = FieldValues(zip(Self.fields, packings).map { $1.read($0, from: &reader, in: workflow) })
    if !workflow.fields.isEmpty {
      values[.metadata] = workflow.ownFields(
        among: Dictionary(reader.list { ($0.text(), $0.text()) }) { first, _ in first })
    }
    return TaskSummary(
      id: id, number: number, values: values, workflow: workflow, creationDate: creationDate,
      lastStatusChangeDate: statusDate,
      completionDate: completionDate, checklistProgress: checklist)
  }
}

/// How the cache holds one field.
private enum Packing: UInt8 {
  case unlisted, text, word, id, texts, ids, day, number

  /// What stands in place of a common word's position.
  private static let noWord = UInt8.max
  private static let spelledOut = UInt8.max - 1

  init(_ field: TaskField) {
    guard field.entry.isListed else {
      self = .unlisted
      return
    }
    self =
      switch field.kind {
      case .line, .prose, .rank: .text
      case .day: .day
      case .word: .word
      case .number: .number
      case .project, .milestone, .sprint, .task: .id
      case .lines: .texts
      case .tasks: .ids
      case .pairs, .links: .unlisted
      }
  }

  func write(_ value: FieldValue, to writer: inout ByteWriter) {
    switch self {
    case .unlisted: break
    case .text: writer.put(value.text ?? "")
    case .word:
      let place = value.word.flatMap { Workflow.commonWords.firstIndex(of: $0.stored) }
      writer.put(place.map { UInt8($0) } ?? (value.isEmpty ? Self.noWord : Self.spelledOut))
      if place == nil, let word = value.word { writer.put(word.stored) }
    case .number: writer.put(value.amount?.millionths ?? .min)
    case .day: writer.put(value.day?.ordinal ?? .min)
    case .id, .ids: writer.put(list: value.ids) { $0.put($1) }
    case .texts: writer.put(list: value.texts) { $0.put($1) }
    }
  }

  func read(_ field: TaskField, from reader: inout ByteReader, in workflow: Workflow) -> FieldValue {
    switch self {
    case .unlisted: return .empty
    case .text:
      let text = reader.text()
      return text.isEmpty ? .empty : .text(text)
    case .word:
      let place = reader.number(UInt8.self)
      if place == Self.noWord { return .empty }
      let word =
        place == Self.spelledOut
        ? workflow.words(of: field)?.reading(reader.text()) : workflow.commonWord(at: Int(place), of: field)
      return word.map(FieldValue.word) ?? .empty
    case .number:
      let millionths: Int64 = reader.number()
      return millionths == .min ? .empty : .number(Amount(millionths: millionths))
    case .day:
      let ordinal: Int32 = reader.number()
      return ordinal == .min ? .empty : .day(CalendarDay(ordinal: ordinal))
    case .id: return reader.number(UInt32.self) == 0 ? .empty : .id(reader.id())
    case .texts:
      let texts = reader.list { $0.text() }
      return texts.isEmpty ? .empty : .texts(texts)
    case .ids:
      let ids = reader.list { $0.id() }
      return ids.isEmpty ? .empty : .ids(ids)
    }
  }
}
