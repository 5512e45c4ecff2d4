/// An instant, to the millisecond, in the years 0000 to 9999.
public struct Timestamp: Hashable, Comparable, Sendable, LosslessStringConvertible {
  /// Milliseconds since the start of 1970, UTC.
  public let milliseconds: Int64

  /// Creates an instant. One outside the years 0000 to 9999 becomes the nearest one inside.
  public init(milliseconds: Int64) {
    self.milliseconds = min(max(milliseconds, -62_167_219_200_000), 253_402_300_799_999)
  }

  /// Reads an ISO 8601 date, or date and time. One without a zone is in UTC.
  public init?(_ text: String) {
    guard let reading = ISO8601(text) else { return nil }
    self = reading.clockTime.adding(seconds: -(reading.offset ?? 0))
  }

  /// The form that files and JSON use: `2026-02-08T10:30:00.000Z`.
  public var description: String {
    let time = civil
    return String(unsafeUninitializedCapacity: 24) { buffer in
      var position = 0
      func put(_ value: Int, _ width: Int, _ after: Unicode.Scalar) {
        var rest = value
        for index in (0..<width).reversed() {
          buffer[position + index] = UInt8(digit: UInt8(rest % 10))
          rest /= 10
        }
        buffer[position + width] = UInt8(ascii: after)
        position += width + 1
      }
      put(time.year, 4, "-")
      put(time.month, 2, "-")
      put(time.day, 2, "T")
      put(time.hour, 2, ":")
      put(time.minute, 2, ":")
      put(time.second, 2, ".")
      put(time.millisecond, 3, "Z")
      return 24
    }
  }

  /// Whether `a` is earlier than `b`.
  public static func < (a: Timestamp, b: Timestamp) -> Bool { a.milliseconds < b.milliseconds }

  package init(seconds: Int64) {
    self.init(milliseconds: min(max(seconds, -1 << 40), 1 << 40) * 1000)
  }

  package var seconds: Int64 { milliseconds / 1000 }

  package func adding(seconds: Int) -> Timestamp { Timestamp(milliseconds: milliseconds + Int64(seconds) * 1000) }

  package var civil: CivilTime { CivilTime(self) }
}
