import TransitSystem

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
    let fraction = (instant.milliseconds % 1000 + 1000) % 1000
    var seconds = time_t((instant.milliseconds - fraction) / 1000)
    var fields = tm()
    gmtime_r(&seconds, &fields)
    self.init(year: Int(fields.tm_year) + 1900, month: Int(fields.tm_mon) + 1, day: Int(fields.tm_mday))
    (hour, minute, second) = (Int(fields.tm_hour), Int(fields.tm_min), Int(fields.tm_sec))
    millisecond = Int(fraction)
  }

  /// The instant at which a clock in UTC reads this, or nil if there is no such date or time.
  package var instant: Timestamp? {
    guard (0...9999).contains(year), (1...12).contains(month), (1...31).contains(day),
      case (let start, let fields) = midnight,
      fields.tm_mday == day, (0..<24).contains(hour) || (hour, minute, second) == (24, 0, 0), (0..<60).contains(minute),
      (0...60).contains(second)
    else { return nil }
    return Timestamp(milliseconds: Int64((start + hour * 3600 + minute * 60 + second) * 1000 + millisecond))
  }

  /// 0 for Monday to 6 for Sunday.
  package var weekday: Int { Int(midnight.fields.tm_wday + 6) % 7 }

  package var dateText: String { "\(String(year, width: 4))-\(String(month, width: 2))-\(String(day, width: 2))" }
  package var clockText: String { "\(String(hour, width: 2)):\(String(minute, width: 2))" }

  /// The start of the day. A day that its month lacks is carried into the next.
  private var midnight: (seconds: Int, fields: tm) {
    var fields = tm()
    (fields.tm_year, fields.tm_mon, fields.tm_mday) = (Int32(year - 1900), Int32(month - 1), Int32(day))
    return (timegm(&fields), fields)
  }
}
