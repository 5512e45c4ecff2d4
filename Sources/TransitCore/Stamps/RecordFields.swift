/// A record taken apart into the fields that are stamped and merged each on its own.
struct RecordFields {
  /// A task's status and its dates are one field.
  static let statusKeys = ["status", "lastStatusChangeDate", "completionDate"]
  /// Nobody edits these, so they have no stamps.
  static let fixedKeys = ["id", "displayId", "formerDisplayIds", "creationDate"].map(StoredField.key)

  let isTask: Bool
  private(set) var values: [StoredField: JSON] = [:]
  private(set) var losers: Losers
  private(set) var stamps: Stamps

  init(_ record: some StoredRecord) {
    isTask = record is TaskRecord
    losers = record.losers
    stamps = record.stamps
    let stored = record.stored
    for member in stored.members where member.key != "superseded" {
      switch member.key {
      case "metadata" where isTask:
        for pair in member.value.object?.members ?? [] { values[.metadata(pair.key)] = pair.value }
      case let key where isTask && Self.statusKeys.contains(key):
        values[.key("status")] = .array(Self.statusKeys.map { stored[$0] ?? .null })
      default: values[.key(member.key)] = member.value
      }
    }
  }

  /// The record's stored keys, without the stamps.
  var stored: JSONObject {
    var members = [JSONObject.Member("superseded", losers.json)]
    var pairs: [JSONObject.Member] = []
    for (field, value) in values {
      switch field {
      case .metadata(let key): pairs.append(JSONObject.Member(key, value))
      case _ where isStatus(field): members += zip(Self.statusKeys, value.array ?? []).map { .init($0, $1) }
      case .key(let key): members.append(JSONObject.Member(key, value))
      }
    }
    return JSONObject(members + (isTask ? [JSONObject.Member("metadata", .object(JSONObject(pairs)))] : []))
  }

  /// The fields that can have stamps, and that have a value, a stamp or a superseded value.
  var fields: Set<StoredField> {
    Set(values.keys).union(stamps.entries.keys).union(losers.keys.map(StoredField.init)).subtracting(Self.fixedKeys)
  }

  func isSet(_ field: StoredField) -> Bool { isTask && field.isSet }
  func isStatus(_ field: StoredField) -> Bool { isTask && field == .key("status") }

  /// Whether a field is a text that is stored as lines. A key of the user's may only have the name of one.
  func isProse(_ field: StoredField) -> Bool {
    field.isProse && values[field]?.array?.allSatisfy { $0.string != nil } == true
  }

  /// A value as `superseded` shows it.
  func text(of value: JSON?, in field: StoredField) -> String? {
    field.text(of: isStatus(field) ? value?.array?.first : value)
  }

  /// The stored form of a value that `superseded` shows.
  func value(showing text: String?, in field: StoredField) -> JSON {
    if isStatus(field) { return .array([JSON(text)] + (values[field]?.array ?? []).dropFirst()) }
    return isProse(field) ? JSON(lines: text) : JSON(text)
  }

  /// Whether a field's stamp is that of the value above it.
  func isStamped(_ field: StoredField) -> Bool { stamp(of: field)?.digest == Tag(of: values[field]) }

  /// The ids of the stamped writes and additions that an earlier version lacks.
  func writes(since earlier: RecordFields) -> [Tag] {
    stamps.entries.keys.flatMap { field -> [Tag] in
      guard !isSet(field) else { return Array(self[set: field].additions(since: earlier[set: field])) }
      guard let stamp = stamp(of: field), !stamp.isImplied, stamp.id != earlier.stamp(of: field)?.id else { return [] }
      return [stamp.id]
    }
  }

  mutating func copy(_ field: StoredField, from other: RecordFields) {
    values[field] = other.values[field]
    losers[field.name] = other.losers[field.name]
    stamps.entries[field] = other.stamps.entries[field]
  }

  subscript(fixed key: String) -> JSON? {
    get { values[.key(key)] }
    set { values[.key(key)] = newValue }
  }

  subscript(set field: StoredField) -> StampedSet {
    get { StampedSet(items: values[field]?.array ?? [], stamp: stamps.entries[field]?.stamp) }
    set {
      values[field] = .array(Array(newValue.items))
      stamps.entries[field] = newValue.stamp.map { Stamps.Entry(stamp: $0) }
    }
  }

  subscript(losersOf field: StoredField) -> Set<String?> {
    get { Set(losers[field.name] ?? []) }
    set { losers[field.name] = newValue.isEmpty ? nil : newValue.inOrder }
  }

  subscript(value field: StoredField) -> StampedValue {
    get {
      var result = writes(to: field)
      // A hand edit is a write that has seen what the file held.
      if result.current.stamp.digest != Tag(of: values[field]) {
        result.write(values[field], text: result.current.text, adding: AddedLines(), at: .derived) { _ in false }
      }
      result.unstamped = self[losersOf: field].subtracting(result.losers)
      return result
    }
    set {
      let current = newValue.current
      values[field] = current.value
      self[losersOf: field] = newValue.losers
      let rivals = newValue.rivals.map {
        Stamps.Rival(value: $0.value == current.value ? nil : $0.value ?? .null, stamp: $0.stamp.description)
      }
      let needsStamp = !current.stamp.isImplied || !rivals.isEmpty
      stamps.entries[field] = needsStamp ? Stamps.Entry(stamp: current.stamp.description, rivals: rivals) : nil
    }
  }

  /// The writes that the file names, whatever has been done to its value by hand.
  func writes(to field: StoredField) -> StampedValue {
    let value = values[field]
    let stamp = stamp(of: field) ?? Stamp(impliedBy: Tag(of: value), time: impliedTime(of: field))
    let rivals = (stamps.entries[field]?.rivals ?? []).compactMap { rival in
      Stamp(spelled: rival.stamp).map { version(rival.value ?? value, $0, of: field) }
    }
    return StampedValue(current: version(value, stamp, of: field), rivals: rivals)
  }

  private func stamp(of field: StoredField) -> Stamp? { stamps.entries[field]?.stamp.flatMap(Stamp.init) }

  /// A file spells a missing key's rival as null.
  private func version(_ value: JSON?, _ stamp: Stamp, of field: StoredField) -> StampedValue.Version {
    let isMissing = value == .null && field.isMetadata
    return StampedValue.Version(value: isMissing ? nil : value, text: text(of: value, in: field), stamp: stamp)
  }

  /// Only a status says when it was written. One that was never changed is as old as any value without a stamp.
  private func impliedTime(of field: StoredField) -> Int64 {
    guard isStatus(field), let date = values[field]?.array?.dropFirst().first, date != self[fixed: "creationDate"]
    else { return 0 }
    return max(1, date.string.flatMap { Timestamp($0) }?.milliseconds ?? 0)
  }
}
