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
  /// Only day-first countries write dots, so dates without dots prove nothing about those with them.
  private var dottedOrder: DateOrder

  /// Without a given order, it takes the one that the file's own dates prove, if they do.
  package init(order: DateOrder?, samples: some Sequence<String>) {
    self.order = order
    dottedOrder = order ?? .dmy
    guard order == nil else { return }
    var provenByDots: Set<DateOrder> = []
    var proven: Set<DateOrder> = []
    for sample in samples where !sample.utf8.prefix(4).allSatisfy(\.isDigit) {
      guard let parts = Parts(sample), parts.month == nil, parts.numbers.count == 3 else { continue }
      guard parts.numbers[0].value > 12 || parts.numbers[1].value > 12 else { continue }
      let shown: DateOrder = parts.numbers[0].value > 12 ? .dmy : .mdy
      proven.insert(shown)
      if parts.hasDots { provenByDots.insert(shown) }
    }
    if provenByDots == [.mdy] { dottedOrder = .mdy }
    self.order = proven.count == 1 ? proven.first : nil
  }

  var knowsOrder: Bool { order != nil }

  /// Whether text is a date in either order of day and month.
  static func isDate(_ text: String) -> Bool {
    [DateOrder.dmy, .mdy].contains { (try? DateReader(order: $0, samples: [String]()).read(text)) != nil }
  }

  /// The zone that a time names in brackets, if it cannot be applied.
  static func unknownZone(in text: String) -> String? {
    guard text.utf8.last == UInt8(ascii: ")"), Parts(text)?.hasUnknownZone == true else { return nil }
    return text.cut(at: "(")?.after.removingSuffix(")")
  }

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
      let known = parts.hasDots ? dottedOrder : order
      guard let order = known ?? (month > 12 || month == day ? .dmy : day > 12 ? .mdy : nil) else {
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
    var hasUnknownZone = false
    private var isMonthAWeekday = false

    init?(_ text: String) {
      guard text.utf8.count <= 100 else { return nil }
      let plain = String(text.lowercased().map { $0 == "\u{2212}" || $0 == "–" ? "-" : $0 })
      let (outside, remark) = plain.cut(at: "(") ?? (plain, "")
      // A zone in brackets counts only if there is no other: "GMT+0100 (CET)" has both.
      let bracketed = remark.removingSuffix(")").flatMap(Self.offset(ofZone:))
      offset = bracketed ?? 0
      var date = Self.withColonInTime(outside).replacing("a. m.", with: "am").replacing("p. m.", with: "pm")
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
        hasUnknownZone = bracketed == nil && !remark.isEmpty && !Meanings.dateWords.contains(remark.folded)
        var after = ""
        for word in date[digits.endIndex...].split(whereSeparator: \.isWhitespace).map({ $0.filter { $0 != "." } }) {
          if let hours = Self.halvesOfDay[word.folded] {
            guard clock.0 <= 12 else { return nil }
            let isMidnight = clock.0 == 12 && Self.nights.contains(word)
            clock.0 = isMidnight ? 0 : clock.0 % 12 + hours
          } else if let seconds = Self.offset(ofZone: word) {
            offset = seconds
            hasUnknownZone = false
          } else if !Self.wordsBeforeHalfOfDay.contains(word) {
            after += " " + word
          }
        }
        date = date[..<start] + after
      }
      hasDots = date.contains(".") && !date.contains("/")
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

    /// Turns the French 14h30, 14 h 30 and 14h into 14:30 and 14:00.
    private static func withColonInTime(_ text: String) -> String {
      guard text.utf8.contains(UInt8(ascii: "h")) else { return text }
      let words = text.replacing(" h ", with: "h").split(whereSeparator: \.isWhitespace).map { word -> String in
        guard let (hour, minute) = String(word).cut(at: "h"), (1...2).contains(hour.count),
          (hour + minute).allSatisfy(\.isNumber)
        else { return String(word) }
        return hour + ":" + (minute.nonEmpty ?? "00")
      }
      return words.joined(separator: " ")
    }

    /// The hour at which the half of the day that a word names begins.
    private static let halvesOfDay = [
      "am": 0, "vorm": 0, "vormittags": 0, "morgens": 0, "matin": 0, "manana": 0, "manha": 0, "madrugada": 0,
      "mattina": 0, "pm": 12, "nachm": 12, "nachmittags": 12, "abends": 12, "soir": 12, "tarde": 12, "noche": 12,
      "noite": 12, "pomeriggio": 12, "sera": 12,
    ]
    private static let nights: Set = ["noche", "noite"]
    private static let wordsBeforeHalfOfDay: Set = ["da", "du", "la"]
    private static let ordinalEndings: Set<Substring> = ["", "st", "nd", "rd", "th", "t", "er", "o", "e"]
    /// The hours east of UTC of the zones whose short names mean only one.
    private static let namedZones: [String: Double] = [
      "cet": 1, "cest": 2, "mez": 1, "mesz": 2, "eet": 2, "eest": 3, "jst": 9, "est": -5, "edt": -4, "cdt": -5,
      "mst": -7,
      "mdt": -6, "pst": -8, "pdt": -7, "aest": 10, "aedt": 11, "acst": 9.5, "acdt": 10.5, "awst": 8, "nzst": 12,
      "nzdt": 13, "wet": 0, "west": 1, "msk": 3, "kst": 9, "hkt": 8, "sgt": 8, "sast": 2, "brt": -3, "hst": -10,
      "akst": -9, "akdt": -8,
    ]

    /// Reads `z`, `utc`, `gmt+1`, `+05:30` or `cet`, as seconds east of UTC.
    private static func offset(ofZone word: String) -> Int? {
      if let hours = namedZones[word] { return Int(hours * 3600) }
      var zone = word.removingPrefix("gmt") ?? word.removingPrefix("utc") ?? word
      guard !word.isEmpty, zone.first?.isNumber != true else { return nil }
      if zone.dropFirst().prefix(while: \.isNumber).count == 1 {
        zone.insert("0", at: zone.index(after: zone.startIndex))
      }
      return ISO8601("2000-01-01T00:00:00" + zone).map { $0.offset ?? 0 }
    }
  }
}
