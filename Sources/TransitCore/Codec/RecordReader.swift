/// Takes typed values out of a stored object, leniently, and says on which line one is wrong.
package struct RecordReader {
  private var members: [JSONObject.Member?]
  let all: [JSONObject.Member]
  let isInFileOrder: Bool
  private var text: [UInt8]?
  private var losers = Losers()
  private var stamps = Stamps()
  /// The record that each stamp was made for.
  private(set) var stampOwners: [StampOwner] = []
  /// Whether a stamp that was made for another record is no error.
  var allowsStrays = false
  /// The keys that occur more than once, each with the line of a repeat.
  package private(set) var repeats: [(key: String, line: Int)] = []

  /// - Parameters:
  ///   - object: The keys.
  ///   - isInFileOrder: Whether their order is that of a file, and so can show its format.
  package init(_ object: JSONObject, isInFileOrder: Bool = false) {
    self.isInFileOrder = isInFileOrder
    all = FormatGuard.removed(from: object.members)
    members = all
  }

  package init(file bytes: [UInt8], limit: Int = Limits.fileBytes) throws(ParseError) {
    guard bytes.count <= limit else { throw ParseError(line: 1, "larger than the limit of 8 MiB") }
    let text = TextEncoding.utf8(bytes)
    let json = try JSON(parsing: text)
    guard let object = json.object else { throw ParseError(line: 1, "expected an object, found \(json.kindName)") }
    self.init(object, isInFileOrder: true)
    self.text = text
  }

  /// The last value of a key that has not been taken.
  func peek(_ key: String) -> JSON? { members.last { $0?.key == key }??.value }

  /// Whether a file has none of some keys before its `id`.
  func hasOnlyAfterID(_ keys: [String]) -> Bool {
    guard isInFileOrder, let position = all.lastIndex(where: { $0.key == "id" }) else { return false }
    return !all[..<position].reversed().contains { keys.contains($0.key) }
  }

  /// Where the unknown keys were. Transit's own extra keys are always where format 1 puts any, so they need no note.
  func layout(of unknown: [String: JSON]) -> KeyLayout {
    let needsNone = unknown.keys.allSatisfy(
      [ImportMarks.key, "csvMarks", BridgeKeys.issue, BridgeKeys.formerIssues, BridgeKeys.comment].contains)
    return needsNone ? KeyLayout() : KeyLayout(of: all, unknown: unknown, file: text)
  }

  /// Removes every occurrence of a key.
  mutating func takeAll(_ key: String) -> [JSONObject.Member] {
    var found: [JSONObject.Member] = []
    for index in members.indices where members[index]?.key == key {
      if let member = members[index].take() { found.append(member) }
    }
    if found.count > 1 { repeats.append((key, found[1].line)) }
    return found
  }

  /// The last value of a key, or nil if it is missing or null. Earlier values become superseded.
  mutating func optional<Value>(
    _ key: String, keepingLosers: Bool = true, _ read: (JSON) throws(Mismatch) -> Value?
  ) throws(ParseError) -> Value? {
    let all = takeAll(key)
    guard let last = all.last else { return nil }
    if keepingLosers {
      for earlier in all.dropLast() where earlier.value != last.value { lose(earlier.value, of: key) }
    }
    return try Self.value(of: last, read)
  }

  mutating func required<Value>(_ key: String, _ read: (JSON) throws(Mismatch) -> Value?) throws(ParseError) -> Value {
    guard let value = try optional(key, read) else { throw ParseError(line: 1, "\(key.quoted) is missing") }
    return value
  }

  mutating func id() throws(ParseError) -> RecordID {
    let all = takeAll("id")
    let ids = try all.map { member throws(ParseError) in try Self.value(of: member, StoredValue.id) }
    guard let id = ids.first ?? nil else { throw ParseError(line: 1, "\"id\" is missing") }
    guard ids.allSatisfy({ $0 == id }) else { throw ParseError(line: all[1].line, "two different values of \"id\"") }
    return id
  }

  /// Every value of a key, in order, without nulls.
  mutating func each<Value>(_ key: String, _ read: (JSON) throws(Mismatch) -> Value?) throws(ParseError) -> [Value] {
    try takeAll(key).map { member throws(ParseError) in try Self.value(of: member, read) }.compactMap { $0 }
  }

  mutating func pairs(_ key: String) throws(ParseError) -> [String: String] {
    var pairs: [String: String] = [:]
    for member in try each(key, StoredValue.object).flatMap(\.members) {
      guard !stamps.take(member, inMetadata: true, noting: &stampOwners),
        let value = try Self.value(of: member, StoredValue.scalar)
      else { continue }
      guard let earlier = pairs.updateValue(value, forKey: member.key) else { continue }
      repeats.append(("\(key).\(member.key)", member.line))
      if earlier != value { lose(.string(earlier), of: "\(key).\(member.key)") }
    }
    return pairs
  }

  /// What is left when every known key has been taken.
  mutating func remainder() throws(ParseError) -> (superseded: Losers, unknown: [String: JSON], stamps: Stamps) {
    for member in try each("superseded", StoredValue.object).flatMap(\.members) {
      losers[member.key, default: []] += try Self.value(of: member, StoredValue.losers) ?? []
    }
    var unknown: [String: JSON] = [:]
    for case let member? in members where !stamps.take(member, inMetadata: false, noting: &stampOwners) {
      let value = member.value.normalized
      guard let earlier = unknown.updateValue(value, forKey: member.key) else { continue }
      repeats.append((member.key, member.line))
      if earlier != value { lose(earlier, of: member.key) }
    }
    if stamps.entries.count < stampOwners.count { noteRepeatedStamps() }
    return (losers.filter { !$0.value.isEmpty }.mapValues { Set($0).inOrder }, unknown, stamps)
  }

  /// A field whose value is repeated too is named only once.
  private mutating func noteRepeatedStamps() {
    let named = Set(repeats.map(\.key))
    var seen: Set<StoredField> = []
    for owner in stampOwners where !seen.insert(owner.field).inserted && !named.contains(owner.field.name) {
      repeats.append((owner.field.name + "@stamp", owner.line))
    }
  }

  private mutating func lose(_ value: JSON, of field: String) {
    if let text = StoredField(field).text(of: value) { losers[field, default: []].append(text) }
  }

  private static func value<Value>(
    of member: JSONObject.Member, _ read: (JSON) throws(Mismatch) -> Value?
  ) throws(ParseError) -> Value? {
    if case .null = member.value { return nil }
    do {
      return try read(member.value)
    } catch {
      let found = member.value.string?.quoted ?? member.value.compactText.shortened(to: 40)
      throw ParseError(line: max(1, member.line), "\(member.key.quoted) is \(found); expected \(error.expected)")
    }
  }
}
