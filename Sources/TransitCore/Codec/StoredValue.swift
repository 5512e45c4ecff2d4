/// A stored value that is not what its key needs.
struct Mismatch: Error {
  let expected: String
}

/// Readers for each kind of stored value. Each gives nil for a value that stands for "none".
enum StoredValue {
  static func string(_ json: JSON) throws(Mismatch) -> String? {
    guard let text = json.string else { throw Mismatch(expected: "a string") }
    return text
  }

  static func nonEmptyString(_ json: JSON) throws(Mismatch) -> String? { try string(json)?.nonEmpty }

  /// A string, or a number or boolean that a person left unquoted.
  static func scalar(_ json: JSON) throws(Mismatch) -> String? {
    switch json {
    case .number, .bool: json.compactText
    default: try string(json)
    }
  }

  static func strings(_ json: JSON) throws(Mismatch) -> [String]? {
    if let text = json.string { return text.isEmpty ? [] : [text] }
    guard let items = json.array, case let texts = items.compactMap(\.string), texts.count == items.count else {
      throw Mismatch(expected: "an array of strings")
    }
    return texts
  }

  /// Strings, and null for a clearing.
  static func losers(_ json: JSON) throws(Mismatch) -> [String?]? {
    guard let items = json.array, items.contains(.null) else { return try strings(json) }
    return try [nil] + (strings(.array(items.filter { $0 != .null })) ?? [])
  }

  /// Text, as an array of lines or as one string.
  static func text(_ json: JSON) throws(Mismatch) -> String? { try strings(json)?.joined(separator: "\n").nonEmpty }

  static func object(_ json: JSON) throws(Mismatch) -> JSONObject? {
    guard let object = json.object else { throw Mismatch(expected: "an object") }
    return object
  }

  static func flag(_ json: JSON) throws(Mismatch) -> Bool? {
    guard let flag = json.bool else { throw Mismatch(expected: "true or false") }
    return flag
  }

  static func id(_ json: JSON) throws(Mismatch) -> RecordID? {
    guard let id = json.string.flatMap({ RecordID($0) }) else { throw Mismatch(expected: "a UUID") }
    return id
  }

  static func ids(_ json: JSON) throws(Mismatch) -> [RecordID]? {
    let texts = try strings(json) ?? []
    let ids = texts.compactMap { RecordID($0) }
    guard ids.count == texts.count else { throw Mismatch(expected: "an array of task ids, which are UUIDs") }
    return ids
  }

  static func date(_ json: JSON) throws(Mismatch) -> Timestamp? {
    if json == "" { return nil }
    guard let date = json.string.flatMap({ Timestamp($0) }) else {
      throw Mismatch(expected: "an ISO 8601 date such as \"2026-02-08T10:30:00.000Z\"")
    }
    return date
  }

  static func number(_ json: JSON) throws(Mismatch) -> Int? {
    let typed = json.string.flatMap { Int($0.uppercased().removingPrefix("T-") ?? $0) }
    guard let number = json.integer ?? typed, Limits.numbers.contains(number) else {
      throw Mismatch(expected: "a whole number from 1 to \(Limits.numbers.upperBound)")
    }
    return number
  }

  static func numbers(_ json: JSON) throws(Mismatch) -> [Int]? {
    try (json.array ?? [json]).map(number).compactMap { $0 }
  }

  static func color(_ json: JSON) throws(Mismatch) -> ProjectColor? {
    guard let color = json.string.flatMap({ ProjectColor($0) }) else {
      throw Mismatch(expected: "a colour like #3b82f6")
    }
    return color
  }

  static func word(_ json: JSON, among words: WordList) throws(Mismatch) -> FieldValue? {
    guard let text = json.string else { throw Mismatch(expected: "one of: " + words.names.joined(separator: ", ")) }
    return text.isEmpty ? nil : .word(words.reading(text))
  }

  static func amount(_ json: JSON) throws(Mismatch) -> Amount? {
    if json == "" { return nil }
    guard let amount = Amount(json.string ?? json.compactText), amount.millionths >= 0 else {
      throw Mismatch(expected: "a number that is not negative")
    }
    return amount
  }

  static func day(_ json: JSON) throws(Mismatch) -> CalendarDay? {
    if json == "" { return nil }
    guard let day = json.string.flatMap({ CalendarDay($0) }) else {
      throw Mismatch(expected: "a day such as \"2026-03-01\"")
    }
    return day
  }

  static func links(_ json: JSON) throws(Mismatch) -> [TaskLink] {
    let texts = try strings(json) ?? []
    let links = texts.compactMap { TaskLink(stored: $0) }
    guard links.count == texts.count else {
      throw Mismatch(expected: "an array of links, each a kind, a space and a task's id")
    }
    return links
  }

  static func rank(_ json: JSON) throws(Mismatch) -> String? {
    guard let text = json.string, text.isEmpty || Rank.isValid(text) else {
      throw Mismatch(expected: "a rank such as \"0.i\"")
    }
    return text
  }
}
