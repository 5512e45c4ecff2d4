/// A reading of the Gregorian calendar and a 24-hour clock, in no particular zone.
package struct CivilTime: Equatable, Sendable {
  package var year: Int
  package var month: Int
  package var day: Int
  package var hour = 0
  package var minute = 0
  package var second = 0
  package var millisecond = 0

  package init(year: Int, month: Int, day: Int) {
    self.year = year
    self.month = month
    self.day = day
  }

  /// What a clock in UTC reads at an instant.
  init(_ instant: Timestamp) {
    let sinceYearZero = Int(instant.milliseconds) + Self.daysBefore(year: 1970) * 86_400_000
    var (days, rest) = sinceYearZero.quotientAndRemainder(dividingBy: 86_400_000)
    year = days * 400 / 146_097 + 1
    while Self.daysBefore(year: year) > days { year -= 1 }
    days -= Self.daysBefore(year: year)
    month = 1
    while days >= Self.length(ofMonth: month, in: year) {
      days -= Self.length(ofMonth: month, in: year)
      month += 1
    }
    day = days + 1
    (hour, rest) = rest.quotientAndRemainder(dividingBy: 3_600_000)
    (minute, rest) = rest.quotientAndRemainder(dividingBy: 60_000)
    (second, millisecond) = rest.quotientAndRemainder(dividingBy: 1000)
  }

  /// The instant at which a clock in UTC reads this, or nil if there is no such date or time.
  package var instant: Timestamp? {
    guard (0...9999).contains(year), (1...12).contains(month), day >= 1, day <= Self.length(ofMonth: month, in: year),
      (0..<24).contains(hour) || (hour, minute, second) == (24, 0, 0), (0..<60).contains(minute),
      (0...60).contains(second)
    else { return nil }
    let seconds = daysSince1970 * 86400 + hour * 3600 + minute * 60 + second
    return Timestamp(milliseconds: Int64(seconds * 1000 + millisecond))
  }

  /// 0 for Monday to 6 for Sunday.
  package var weekday: Int { ((daysSince1970 + 3) % 7 + 7) % 7 }

  package var dateText: String { "\(String(year, width: 4))-\(String(month, width: 2))-\(String(day, width: 2))" }
  package var clockText: String { "\(String(hour, width: 2)):\(String(minute, width: 2))" }

  private var daysSince1970: Int {
    let inYear = (1..<month).reduce(day - 1) { $0 + Self.length(ofMonth: $1, in: year) }
    return Self.daysBefore(year: year) - Self.daysBefore(year: 1970) + inYear
  }

  private static func daysBefore(year: Int) -> Int {
    year * 365 + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400
  }

  private static func length(ofMonth month: Int, in year: Int) -> Int {
    switch month {
    case 2: year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28
    case 4, 6, 9, 11: 30
    default: 31
    }
  }
}
