/// The stamps of a record's fields, as its file spells them.
///
/// They are no part of a record's value: records that differ only in them are equal.
package struct Stamps: Sendable, Hashable {
  /// What stands under one field.
  struct Entry: Sendable, Equatable {
    var stamp: String?
    var rivals: [Rival] = []
  }

  struct Rival: Sendable, Equatable {
    /// Nil if it is the field's own.
    let value: JSON?
    let stamp: String
  }

  private static let stampSuffix = "@stamp"
  private static let rivalsSuffix = "@rivals"

  var entries: [StoredField: Entry] = [:]

  package init() {}

  package var isEmpty: Bool { entries.isEmpty }

  package static func == (a: Stamps, b: Stamps) -> Bool { true }
  package func hash(into hasher: inout Hasher) {}

  /// When a field was last written; nil if it has no stamp.
  package func time(of field: StoredField) -> Timestamp? {
    entries[field]?.stamp.flatMap(Stamp.init(spelled:)).flatMap { $0.time > 0 ? Timestamp(milliseconds: $0.time) : nil }
  }

  /// When any field that holds one value was last written.
  package var latestTime: Timestamp? { entries.keys.compactMap(time(of:)).max() }

  static func isKey(_ key: String) -> Bool { key.hasSuffix(stampSuffix) || key.hasSuffix(rivalsSuffix) }

  /// The key of the field that a key is about: itself, unless it holds a stamp or rivals.
  static func field(ofKey key: String) -> String {
    key.removingSuffix(stampSuffix) ?? key.removingSuffix(rivalsSuffix) ?? key
  }

  /// Takes a member of a record or of its metadata, if that holds a stamp or rivals.
  ///
  /// Every value in metadata is a string, so a stamp there is in an array. No key of a user's can pass for one.
  mutating func take(_ member: JSONObject.Member, inMetadata: Bool, noting owners: inout [StampOwner]) -> Bool {
    func field(_ key: String) -> StoredField { inMetadata ? .metadata(key) : .key(key) }
    if let key = member.key.removingSuffix(Self.stampSuffix),
      let stamp = (inMetadata ? member.value.array?.first : member.value)?.string
    {
      let parts = stamp.pieces(separatedBy: "#")
      entries[field(key), default: Entry()].stamp = parts[0].trimmed
      if parts.count == 2 { owners.append(StampOwner(id: parts[1], field: field(key), line: member.line)) }
      return true
    }
    guard let key = member.key.removingSuffix(Self.rivalsSuffix), let items = member.value.array else { return false }
    let rivals = items.compactMap { item in item["stamp"].string.map { Rival(value: item.object?["value"], stamp: $0) }
    }
    guard rivals.count == items.count else { return false }
    entries[field(key), default: Entry()].rivals += rivals
    return true
  }

  /// A record's keys with each stamp just under its value, where two writes to the field are sure to conflict in a
  /// merge of lines and writes to two fields are not.
  func inserted(into object: JSONObject, of owner: RecordID, isTask: Bool) -> JSONObject {
    guard !isEmpty else { return object }
    var owned = self
    for (field, entry) in entries { owned.entries[field]?.stamp = entry.stamp.map { "\($0) #\(owner.short)" } }
    return owned.inserted(into: object, isTask: isTask)
  }

  private func inserted(into object: JSONObject, isTask: Bool) -> JSONObject {
    var absent = Set(entries.keys.compactMap { if case .key(let key) = $0 { key } else { nil } })
    var result: [JSONObject.Member] = []
    for member in object.members {
      if isTask, member.key == "metadata" {
        result.append(JSONObject.Member(member.key, .object(inserted(intoMetadata: member.value.object ?? [:]))))
        continue
      }
      result.append(member)
      let isOfStatus = isTask && RecordFields.statusKeys.contains(member.key)
      guard !isOfStatus || member.key == RecordFields.statusKeys.last else { continue }
      if let key = absent.remove(isOfStatus ? "status" : member.key) { result += members(of: .key(key), key: key) }
    }
    let end = result.count - (result.last?.key == "creationDate" ? 1 : 0)
    result.insert(contentsOf: absent.sortedSet.flatMap { members(of: .key($0), key: $0) }, at: end)
    return JSONObject(result)
  }

  /// A key that was removed keeps its stamp in its place.
  private func inserted(intoMetadata pairs: JSONObject) -> JSONObject {
    let values = pairs.dictionary
    let stamped = entries.keys.compactMap { if case .metadata(let key) = $0 { key } else { nil } }
    return JSONObject(
      (values.keys + stamped).sortedSet.flatMap { key in
        (values[key].map { [JSONObject.Member(key, $0)] } ?? []) + members(of: .metadata(key), key: key)
      })
  }

  private func members(of field: StoredField, key: String) -> [JSONObject.Member] {
    guard let entry = entries[field] else { return [] }
    var object = JSONObject()
    object[key + Self.stampSuffix] = entry.stamp.map { field == .key(key) ? .string($0) : [.string($0)] }
    let rivals = entry.rivals.map { rival -> JSON in
      rival.value.map { ["value": $0, "stamp": .string(rival.stamp)] } ?? ["stamp": .string(rival.stamp)]
    }
    if !rivals.isEmpty { object[key + Self.rivalsSuffix] = .array(rivals) }
    return object.members
  }
}
