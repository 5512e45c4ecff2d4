import TransitCore

/// The fields of one JSON record. Each is taken once, and those that are left go into metadata.
struct LooseFields {
  private var members: [(key: String, member: JSONObject.Member)?]

  init(_ object: JSONObject) { members = object.members.map { (Self.key($0.key), $0) } }

  /// The value of the first of some keys that has one. Letter case and underscores do not count.
  mutating func take(_ keys: String...) -> JSON {
    var found = JSON.null
    for key in keys {
      guard let index = members.lastIndex(where: { $0?.key == key }), let value = members[index].take()?.member.value
      else { continue }
      if found == .null { found = value }
    }
    return found
  }

  /// Some texts as one, each under its heading if it has one.
  mutating func takeText(_ sections: KeyValuePairs<String, String?>) -> String {
    let passages = sections.compactMap { key, heading in
      take(key).plainText.map { text in heading.map { "## \($0)\n\n" + text } ?? text }
    }
    return passages.joined(separator: "\n\n")
  }

  mutating func dropKeys(where isUnwanted: (String) -> Bool) {
    members.removeAll { $0.map { isUnwanted($0.key) } ?? true }
  }

  mutating func dropValues(equalTo value: JSON) { members.removeAll { $0?.member.value == value } }

  func keepRest(in item: inout SourceItem) {
    for case (_, let member)? in members { item.keep(member.key, member.value.plainText) }
  }

  static func key(_ name: String) -> String {
    String(bytes: name.utf8.filter { $0 != .underscore && $0 != .space && $0 != .hyphen }).lowercased()
  }
}

extension JSON {
  /// A value as text: a string as it is, anything else as JSON, and nothing for an empty one.
  var plainText: String? {
    self == .null || self == [] || self == [:] ? nil : (string ?? integer.map(String.init) ?? compactText).nonEmpty
  }

  /// The items of an array, or of a string with commas.
  var items: [JSON] { array ?? string.map { $0.commaItems.map(JSON.string) } ?? (self == .null ? [] : [self]) }

  /// The name of a person, label or milestone, whether it is a string or an object.
  var name: String? {
    object == nil ? plainText : ["login", "name", "title"].lazy.compactMap { self[$0].plainText }.first
  }
}
