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
