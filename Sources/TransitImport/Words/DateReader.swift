import TransitCore

/// Which comes first in a date such as 03/04/2026.
package enum DateOrder: String, Vocabulary {
  case dmy, mdy

  package static var noun: String { "date order" }
  package static var errorCode: TransitError.Code { .invalidInput }
}

/// Reads dates however a tracker, a spreadsheet or a person spelled them. One without a zone is in UTC, so that every
/// clone reads a file alike.
package struct DateReader {
  package enum Failure: Error, Equatable { case unreadable, ambiguous }

  private var order: DateOrder?

  /// Without a given order, it takes the one that the file's own dates prove, if they do.
  package init(order: DateOrder?, samples: some Sequence<String>) {
    self.order = order
    guard order == nil else { return }
    var proven: Set<DateOrder> = []
    for sample in samples where !sample.utf8.prefix(4).allSatisfy(\.isDigit) {
      guard let parts = Parts(sample), parts.month == nil, parts.numbers.count == 3 else { continue }
      if parts.numbers[0].value > 12 { proven.insert(.dmy) } else if parts.numbers[1].value > 12 { proven.insert(.mdy) }
    }
    self.order = proven.count == 1 ? proven.first : nil
  }

  var knowsOrder: Bool { order != nil }

  package func read(_ text: String) throws(Failure) -> Timestamp { try read(text, applyingZone: true) }

  /// The day and time as they are written, taken as UTC whatever zone the text names.
  func clockTime(of text: String) -> Timestamp? { ISO8601(text)?.clockTime ?? (try? read(text, applyingZone: false)) }

  private func read(_ text: String, applyingZone: Bool) throws(Failure) -> Timestamp {
    if let date = text.utf8.count < 8 ? nil : Timestamp(text) { return date }
    if let number = Double(text.replacing(",", with: ".")) {
      // A spreadsheet's count of days since 1900, or Unix seconds, or milliseconds.
      if (20000..<80000).contains(number) { return Timestamp(seconds: Int64(((number - 25569) * 86400).rounded())) }
      if (1e8..<1e14).contains(number) { return Timestamp(milliseconds: Int64(number < 1e11 ? number * 1000 : number)) }
    }
    guard let parts = Parts(text), parts.numbers.count == (parts.month == nil ? 3 : 2) else { throw .unreadable }
    var numbers = parts.numbers
    let isYearFirst = numbers[0].digits > 2
    let year = isYearFirst ? numbers.removeFirst() : numbers.removeLast()
    var month = parts.month ?? numbers[0].value
    var day = numbers[numbers.count - 1].value
    if parts.month == nil, !isYearFirst {
      // Only day-first countries write dots.
      guard let order = order ?? (month > 12 || parts.hasDots || month == day ? .dmy : day > 12 ? .mdy : nil) else {
        throw .ambiguous
      }
      if order == .dmy { swap(&month, &day) }
    }
    var time = CivilTime(
      year: year.digits > 2 ? year.value : year.value + (year.value < 70 ? 2000 : 1900), month: month, day: day)
    (time.hour, time.minute, time.second, time.millisecond) = parts.clock
    guard let instant = time.instant else { throw .unreadable }
    return applyingZone ? instant.adding(seconds: -parts.offset) : instant
  }

  /// A date in pieces, before it is known which number is which.
  private struct Parts {
    var numbers: [(value: Int, digits: Int)] = []
    var month: Int?
    var clock = (0, 0, 0, 0)
    var offset = 0
    var hasDots = false
    private var isMonthAWeekday = false

    init?(_ text: String) {
      guard text.utf8.count <= 100 else { return nil }
      let (outside, remark) = text.lowercased().cut(at: "(") ?? (text.lowercased(), "")
      // A zone in brackets counts only if there is no other: "GMT+0100 (CET)" has both.
      offset = remark.removingSuffix(")").flatMap(Self.offset(ofZone:)) ?? 0
      var date = outside.replacing("a. m.", with: "am").replacing("p. m.", with: "pm")
      if let colon = date.firstIndex(of: ":") {
        let start = date[..<colon].lastIndex { !$0.isNumber }.map(date.index(after:)) ?? date.startIndex
        let digits = date[start...].prefix { $0.isNumber || $0 == ":" || $0 == "." }
        let fields = digits.split { !$0.isNumber }
        guard (2...4).contains(fields.count), case let values = fields.prefix(3).compactMap({ Int($0) }),
          values.count == min(3, fields.count)
        else { return nil }
        clock = (
          values[0], values[1], values.dropFirst(2).first ?? 0,
          fields.dropFirst(3).first.flatMap { Int(($0 + "00").prefix(3)) } ?? 0
        )
        var after = ""
        for word in date[digits.endIndex...].split(whereSeparator: \.isWhitespace).map({ $0.filter { $0 != "." } }) {
          if word == "am" || word == "pm" {
            guard clock.0 <= 12 else { return nil }
            clock.0 = clock.0 % 12 + (word == "pm" ? 12 : 0)
          } else if let seconds = Self.offset(ofZone: word) {
            offset = seconds
          } else {
            after += " " + word
          }
        }
        date = date[..<start] + after
      }
      hasDots = date.contains(".")
      for token in date.split(whereSeparator: { !$0.isNumber && !$0.isLetter }).map({ String($0).folded }) {
        let digits = token.prefix(while: \.isNumber)
        if let value = Int(digits), digits.count <= 4, Self.ordinalEndings.contains(token.dropFirst(digits.count)) {
          numbers.append((value, digits.count))
        } else if let number = Meanings.months[token], month == nil || isMonthAWeekday {
          // "mar." is Tuesday as well as March, so a second month takes its place.
          isMonthAWeekday = month == nil && Meanings.dateWords.contains(token)
          month = number
        } else if !Meanings.dateWords.contains(token) {
          return nil
        }
      }
    }

    private static let ordinalEndings: Set<Substring> = ["", "st", "nd", "rd", "th", "t", "er", "o", "e"]
    /// The hours east of UTC of the zones whose short names mean only one.
    private static let namedZones = [
      "cet": 1, "cest": 2, "mez": 1, "mesz": 2, "eet": 2, "eest": 3, "jst": 9, "est": -5, "edt": -4, "cdt": -5,
      "mst": -7,
      "mdt": -6, "pst": -8, "pdt": -7,
    ]

    /// Reads `z`, `utc`, `gmt+1`, `+05:30` or `cet`, as seconds east of UTC.
    private static func offset(ofZone word: String) -> Int? {
      if let hours = namedZones[word] { return hours * 3600 }
      var zone = word.removingPrefix("gmt") ?? word.removingPrefix("utc") ?? word
      guard !word.isEmpty, zone.first?.isNumber != true else { return nil }
      if zone.dropFirst().prefix(while: \.isNumber).count == 1 {
        zone.insert("0", at: zone.index(after: zone.startIndex))
      }
      return ISO8601("2000-01-01T00:00:00" + zone).map { $0.offset ?? 0 }
    }
  }
}
