import TransitCore
import TransitSystem

extension Timestamp {
  /// What the local clock reads at this instant.
  package var local: CivilTime { adding(seconds: Host.zoneOffset(atSeconds: seconds)).civil }

  /// The local day of this instant.
  var localDay: CalendarDay { CalendarDay(inUTC: adding(seconds: Host.zoneOffset(atSeconds: seconds))) }

  /// The instant as people see it: `2026-02-08 11:30`.
  package var localText: String { "\(local.dateText) \(local.clockText)" }

  /// The instant at which the local clock reads what a clock in UTC reads at this one.
  var takenAsLocal: Timestamp {
    adding(seconds: -Host.zoneOffset(atSeconds: adding(seconds: -Host.zoneOffset(atSeconds: seconds)).seconds))
  }

  package init(parsing text: String, now: Timestamp) throws(TransitError) {
    guard let date = Timestamp(typed: text, now: now) else {
      throw .invalid(
        "\(text.quoted) is not a date. Expected one like 2026-02-08, 2026-02-08T10:30, yesterday, 12h, 7d or 4w.")
    }
    self = date
  }

  /// Reads a date as a person types it: ISO 8601 in local time, `today`, `yesterday`, or an age such as `7d`.
  ///
  /// - Parameter dayEnds: Whether a day without a time means its end, and not its start.
  package init?(typed text: String, now: Timestamp, dayEnds: Bool = false) {
    let text = text.trimmed.lowercased()
    let units: [Character: Int] = ["h": 3600, "d": 86400, "w": 7 * 86400]
    if let unit = text.last.flatMap({ units[$0] }), let count = Int(text.dropLast()), (0...999_999).contains(count) {
      self = now.adding(seconds: -count * unit)
      return
    }
    let named = ["today": now, "yesterday": now.adding(seconds: -86400)][text]?.local.dateText
    guard let reading = ISO8601(named ?? text.uppercased()) else { return nil }
    let clock = reading.hasTime || !dayEnds ? reading.clockTime : reading.clockTime.adding(seconds: 86399)
    self = reading.offset.map { clock.adding(seconds: -$0) } ?? clock.takenAsLocal
  }
}
