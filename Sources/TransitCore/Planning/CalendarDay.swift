/// A day of the calendar, which is the same in every time zone.
public struct CalendarDay: Hashable, Comparable, Sendable, LosslessStringConvertible {
  /// Days since the start of 1970.
  package let ordinal: Int32

  package init(ordinal: Int32) { self.ordinal = ordinal }

  /// The day with a date in the years 0000 to 9999; nil if there is none.
  public init?(year: Int, month: Int, day: Int) {
    guard let start = CivilTime(year: year, month: month, day: day).instant else { return nil }
    self.init(inUTC: start)
  }

  /// Reads exactly `2026-03-01`.
  public init?(_ text: String) {
    let parts = text.pieces(separatedBy: "-")
    guard parts.map(\.utf8.count) == [4, 2, 2], parts.allSatisfy({ $0.utf8.allSatisfy(\.isDigit) }) else { return nil }
    let numbers = parts.compactMap { Int($0) }
    self.init(year: numbers[0], month: numbers[1], day: numbers[2])
  }

  package init(inUTC instant: Timestamp) {
    let (days, rest) = instant.milliseconds.quotientAndRemainder(dividingBy: Self.milliseconds)
    ordinal = Int32(rest < 0 ? days - 1 : days)
  }

  /// The year.
  public var year: Int { civil.year }
  /// The month, from 1.
  public var month: Int { civil.month }
  /// The day of the month, from 1.
  public var day: Int { civil.day }
  /// The day as `2026-03-01`.
  public var description: String { civil.dateText }

  /// Whether `a` is earlier than `b`.
  public static func < (a: CalendarDay, b: CalendarDay) -> Bool { a.ordinal < b.ordinal }

  /// A later day, or with a negative count an earlier one. It stays within the years 0000 to 9999.
  public func adding(days: Int) -> CalendarDay {
    let allYears = 10_000 * 366
    return CalendarDay(inUTC: start.adding(seconds: min(max(days, -allYears), allYears) * 86400))
  }

  private static var milliseconds: Int64 { 86_400_000 }
  private var start: Timestamp { Timestamp(milliseconds: Int64(ordinal) * Self.milliseconds) }
  private var civil: CivilTime { start.civil }
}

extension CalendarDay {
  package static let weekdays = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]

  /// Reads a day as a person types it. A weekday is the next one after today, and `3d` is three days from now.
  package init(parsing text: String, today: CalendarDay) throws(TransitError) {
    let word = text.trimmed.lowercased()
    if let day = CalendarDay(word) ?? Self.daysAhead(word, of: today).map(today.adding) {
      self = day
      return
    }
    let numbers = word.split { "/.-".contains($0) }
    let hasOnlyNumbers = (2...3).contains(numbers.count) && numbers.allSatisfy { Int($0) != nil }
    let isAmbiguous = hasOnlyNumbers && numbers[0].count < 4
    let cause = isAmbiguous ? "is ambiguous: countries order the day and the month differently" : "is not a day"
    throw .invalid("\(text.quoted) \(cause). Expected one like 2026-03-01, today, tomorrow, friday, 3d or 2w.")
  }

  private static func daysAhead(_ word: String, of today: CalendarDay) -> Int? {
    if let days = ["yesterday": -1, "today": 0, "tomorrow": 1][word] { return days }
    if word.count >= 3, let weekday = weekdays.firstIndex(where: { $0.hasPrefix(word) }) {
      return (weekday - today.civil.weekday + 6) % 7 + 1
    }
    let units: [Character: Int] = ["d": 1, "w": 7]
    guard let unit = word.last.flatMap({ units[$0] }), let count = Int(word.dropLast()), (0...99_999).contains(count)
    else {
      return nil
    }
    return count * unit
  }
}
