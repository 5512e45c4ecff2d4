/// Where a file had the keys that this release does not know, and how it spelled them.
///
/// It is no part of a record's value: records that differ only in it are equal.
package struct KeyLayout: Sendable, Hashable {
  struct Place: Sendable {
    /// The nearest key before it that this release knows; nil if it came before all of them.
    let anchor: String?
    /// Its position among the file's keys.
    let position: Int
    /// Whether a blank line came before it.
    let isSpaced: Bool
    /// Its value, normalised, and the lines that held that. They are written again while the value is the same.
    let value: JSON
    let text: String?
  }

  private(set) var places: [String: Place] = [:]
  /// For a task whose file is in format 1: the values of the user's own keys that have a later field's name.
  package internal(set) var keysOfFormat1: [TaskField: JSON]?

  package init() {}

  package var isEmpty: Bool { places.isEmpty }

  package static func == (a: KeyLayout, b: KeyLayout) -> Bool { true }
  package func hash(into hasher: inout Hasher) {}

  /// - Parameters:
  ///   - members: The keys of a record, in order.
  ///   - unknown: Those that this release does not know, with their normalised values.
  ///   - file: The text that they were read from, if any.
  init(of members: [JSONObject.Member], unknown: [String: JSON], file: [UInt8]?) {
    let lines = file.map { String(bytes: $0).lines } ?? []
    var anchor: String?
    var isPastID = false
    for (position, member) in members.enumerated() {
      // A later field's key is unknown in a file of format 1. It still anchors others if an upgrade leaves it in place.
      defer { if Self.canAnchor(member.key, unknown: unknown, isPastID: isPastID) { anchor = member.key } }
      isPastID = isPastID || member.key == "id"
      guard let value = unknown[member.key] else { continue }
      let end = position + 1 < members.count ? members[position + 1].line : Self.lastLine(of: lines)
      let text = Self.text(of: member, in: lines, before: end)
      let isSpaced = text == nil ? !isPastID : lines[member.line - 2].trimmed.isEmpty
      places[member.key] = Place(anchor: anchor, position: position, isSpaced: isSpaced, value: value, text: text)
    }
  }

  /// The layout of a merge of two versions. It is the same whichever is `self`.
  func merged(with other: KeyLayout, for unknown: [String: JSON]) -> KeyLayout {
    var result = self
    result.keysOfFormat1 = nil
    for (key, theirs) in other.places {
      func order(_ place: Place) -> (Int, Int, String, Int, String) {
        (
          place.value == unknown[key] ? 0 : 1, place.position, place.anchor ?? "", place.isSpaced ? 0 : 1,
          place.text ?? ""
        )
      }
      if places[key].map({ order(theirs) < order($0) }) ?? true { result.places[key] = theirs }
    }
    return result
  }

  /// A record's keys with the unknown ones back in their places. Those that followed the id stay before the creation date.
  func arranged(_ object: JSONObject, unknown: [String: JSON]) -> JSONObject {
    let placed = object.members.filter { unknown[$0.key] != nil && places[$0.key] != nil }
    guard !placed.isEmpty else { return object }
    let others = object.members.filter { unknown[$0.key] == nil || places[$0.key] == nil }
    let positions = Dictionary(others.enumerated().map { ($1.key, $0) }) { first, _ in first }
    let lastOptional = ["superseded", "formerDisplayIds"].lazy.compactMap { positions[$0] }.first
    let afterID = others.last?.key == "creationDate" ? lastOptional ?? positions["id"] : positions["id"]

    func slot(of member: JSONObject.Member) -> Int {
      guard let anchor = places[member.key]?.anchor else { return -1 }
      return (anchor == "id" ? nil : positions[anchor]) ?? afterID ?? others.count - 1
    }
    let inOrder = placed.sorted { (places[$0.key]?.position ?? 0, $0.key) < (places[$1.key]?.position ?? 0, $1.key) }
    let bySlot = Dictionary(grouping: inOrder, by: slot)
    return JSONObject((bySlot[-1] ?? []) + others.enumerated().flatMap { [$1] + (bySlot[$0] ?? []) })
  }

  private static func canAnchor(_ key: String, unknown: [String: JSON], isPastID: Bool) -> Bool {
    guard unknown[key] == nil else { return !isPastID && TaskField(key: key)?.isInFormat1 == false }
    return key != "superseded" && key != "formerDisplayIds" && !Stamps.isKey(key)
  }

  /// The line of the closing brace, counted from 1.
  private static func lastLine(of lines: [String]) -> Int { (lines.lastIndex { !$0.trimmed.isEmpty } ?? -1) + 1 }

  /// The lines that hold a member and nothing else, without the comma; nil if it shares a line.
  private static func text(of member: JSONObject.Member, in lines: [String], before end: Int) -> String? {
    guard member.line >= 2, member.line < end, end <= lines.count else { return nil }
    let own = lines[(member.line - 1)..<(end - 1)].map { $0.removingSuffix("\r") ?? $0 }
    var bytes = own.joined(separator: "\n").bytes
    while let last = bytes.last, last <= .space || last == .comma { bytes.removeLast() }
    let reread = try? JSON(parsing: [.openBrace] + bytes + "}".bytes)
    return reread?.object?.members == [member] ? String(bytes: bytes) : nil
  }
}
