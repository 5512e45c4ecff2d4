/// A date, or date and time, in any ISO 8601 spelling: basic or extended, and calendar, ordinal or week dates.
package struct ISO8601 {
  /// The reading taken as UTC.
  package let clockTime: Timestamp
  /// Seconds east of UTC, or nil if the text names no zone.
  package let offset: Int?
  package let hasTime: Bool

  package init?(_ text: String) {
    var scanner = Scanner(rest: (text.utf8.first == .space || text.utf8.last == .space ? text.trimmed : text).utf8[...])
    guard var time = scanner.date() else { return nil }
    hasTime = scanner.skip("Tt ")
    var fraction = 0
    if hasTime {
      guard let hour = scanner.digits(2) else { return nil }
      let minute = scanner.part()
      let second = minute == nil ? nil : scanner.part()
      time.hour = hour
      time.minute = minute ?? 0
      time.second = second ?? 0
      if scanner.skip(".,") {
        guard let nanoseconds = scanner.nanoseconds() else { return nil }
        fraction = nanoseconds * (second != nil ? 1 : minute != nil ? 60 : 3600) / 1_000_000
      }
      _ = scanner.skip(" ")
    }
    offset = scanner.zone()
    guard scanner.rest.isEmpty, let instant = time.instant else { return nil }
    clockTime = Timestamp(milliseconds: instant.milliseconds + Int64(fraction))
  }

  private struct Scanner {
    var rest: Substring.UTF8View

    mutating func skip(_ characters: String) -> Bool {
      guard let first = rest.first, characters.utf8.contains(first) else { return false }
      rest = rest.dropFirst()
      return true
    }

    mutating func digits(_ count: Int) -> Int? {
      var value = 0
      var index = rest.startIndex
      for _ in 0..<count {
        guard index < rest.endIndex, rest[index].isDigit else { return nil }
        value = value * 10 + Int(rest[index] - UInt8(ascii: "0"))
        index = rest.index(after: index)
      }
      rest = rest[index...]
      return value
    }

    /// Two digits, after an optional colon.
    mutating func part() -> Int? {
      let before = rest
      _ = skip(":")
      if let value = digits(2) { return value }
      rest = before
      return nil
    }

    mutating func nanoseconds() -> Int? {
      var value = 0
      var scale = 1_000_000_000
      while let digit = digits(1) {
        scale /= 10
        value += digit * scale
      }
      return scale == 1_000_000_000 ? nil : value
    }

    mutating func date() -> CivilTime? {
      guard let year = digits(4) else { return nil }
      _ = skip("-")
      let january = CivilTime(year: year, month: 1, day: 1)
      if skip("W") {
        guard let week = digits(2), (1...53).contains(week) else { return nil }
        _ = skip("-")
        guard let day = digits(1), (1...7).contains(day) else { return nil }
        let firstMonday = 3 - CivilTime(year: year, month: 1, day: 4).weekday
        return january.instant?.adding(seconds: (firstMonday + (week - 1) * 7 + day - 1) * 86400).civil
      }
      if rest.prefix(while: \.isDigit).count == 3, let ordinal = digits(3) {
        let date = january.instant?.adding(seconds: (ordinal - 1) * 86400).civil
        return date?.year == year ? date : nil
      }
      guard let month = digits(2) else { return nil }
      _ = skip("-")
      return digits(2).map { CivilTime(year: year, month: month, day: $0) }
    }

    /// Takes a zone if one follows. A malformed one is left unread.
    mutating func zone() -> Int? {
      if skip("Zz") { return 0 }
      let before = rest
      if rest.elementsEqual("UTC".utf8) {
        rest = rest.dropFirst(3)
        return 0
      }
      let sign = rest.first == .hyphen ? -1 : 1
      if skip("+-"), let hours = digits(2), hours < 24, case let minutes = part() ?? 0, minutes < 60 {
        return sign * (hours * 3600 + minutes * 60)
      }
      rest = before
      return nil
    }
  }
}
