/// A JSON value that keeps what the standard coders drop: key order, repeated keys, line numbers and number spelling.
package enum JSON: Sendable, Hashable {
  case null
  case bool(Bool)
  case number(String)
  case string(String)
  case array([JSON])
  case object(JSONObject)

  package init(_ text: String?) { self = text.map(JSON.string) ?? .null }
  package init(_ number: Int?) { self = number.map { .number(String($0)) } ?? .null }
  package init(_ time: Timestamp?) { self.init(time?.description) }
  package init(_ id: RecordID) { self = .string(id.description) }
  package init(_ texts: [String]) { self = .array(texts.map(JSON.string)) }

  /// An object with its keys sorted.
  package init(_ pairs: [String: JSON]) {
    self = .object(JSONObject(pairs.sorted { $0.key.precedes($1.key) }.map { JSONObject.Member($0.key, $0.value) }))
  }

  package var string: String? { if case .string(let text) = self { text } else { nil } }
  package var bool: Bool? { if case .bool(let flag) = self { flag } else { nil } }
  package var array: [JSON]? { if case .array(let items) = self { items } else { nil } }
  package var object: JSONObject? { if case .object(let object) = self { object } else { nil } }

  /// The value of a number without a fractional part, however it is spelled.
  package var integer: Int? {
    guard case .number(let text) = self else { return nil }
    return Int(text) ?? Double(text).flatMap { Int(exactly: $0) }
  }

  /// The member of an object; null if there is none.
  package subscript(key: String) -> JSON { object?[key] ?? .null }

  /// An object with more members.
  package func adding(_ more: JSONObject) -> JSON { .object(JSONObject((object?.members ?? []) + more.members)) }

  /// The kind of value, as a message names it.
  package var kindName: String {
    switch self {
    case .null: "null"
    case .bool: "a boolean"
    case .number: "a number"
    case .string: "a string"
    case .array: "an array"
    case .object: "an object"
    }
  }

  /// The same value with the keys of every object sorted, and each once.
  package var normalized: JSON {
    switch self {
    case .array(let items): .array(items.map(\.normalized))
    case .object(let object): JSON(object.dictionary.mapValues(\.normalized))
    default: self
    }
  }
}

extension JSON: ExpressibleByStringInterpolation, ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral,
  ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
  package init(stringLiteral value: String) { self = .string(value) }
  package init(booleanLiteral value: Bool) { self = .bool(value) }
  package init(integerLiteral value: Int) { self = .number(String(value)) }
  package init(arrayLiteral elements: JSON...) { self = .array(elements) }
  package init(dictionaryLiteral elements: (String, JSON)...) {
    self = .object(JSONObject(elements.map { JSONObject.Member($0.0, $0.1) }))
  }
}

/// The members of a JSON object, in order.
package struct JSONObject: Sendable, Hashable, ExpressibleByDictionaryLiteral {
  package struct Member: Sendable, Hashable {
    package let key: String
    package var value: JSON
    /// The line of the key in the parsed text; 0 for a member built in code.
    package let line: Int

    package init(_ key: String, _ value: JSON, line: Int = 0) {
      self.key = key
      self.value = value
      self.line = line
    }

    package static func == (a: Member, b: Member) -> Bool { a.key == b.key && a.value == b.value }

    package func hash(into hasher: inout Hasher) {
      hasher.combine(key)
      hasher.combine(value)
    }
  }

  package var members: [Member]

  package init(_ members: [Member] = []) { self.members = members }
  package init(dictionaryLiteral elements: (String, JSON)...) { members = elements.map { Member($0.0, $0.1) } }

  /// The last value of a key. Setting a new key adds it at the end.
  package subscript(key: String) -> JSON? {
    get { members.last { $0.key == key }?.value }
    set {
      guard let newValue else { return members.removeAll { $0.key == key } }
      if let index = members.lastIndex(where: { $0.key == key }) {
        members[index].value = newValue
      } else {
        members.append(Member(key, newValue))
      }
    }
  }

  package var dictionary: [String: JSON] { Dictionary(members.map { ($0.key, $0.value) }) { $1 } }
}
