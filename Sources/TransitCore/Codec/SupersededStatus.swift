/// How a file holds the superseded statuses that have no stamps: under `status@` and the date of the status that won.
///
/// They count only while that is the task's status date, since format 1 left them in the file at a status change.
enum SupersededStatus {
  private static let prefix = "status@"

  static func read(_ stored: Losers, statusDate: Timestamp) -> Losers {
    var superseded = stored
    for (key, statuses) in stored {
      guard let date = key.removingPrefix(prefix) else { continue }
      superseded[key] = nil
      if Timestamp(date) == statusDate {
        for status in statuses { superseded.add(status, to: "status") }
      }
    }
    return superseded
  }

  static func write(_ superseded: Losers, statusDate: Timestamp) -> Losers {
    var stored = superseded
    stored[prefix + statusDate.description] = stored.removeValue(forKey: "status")
    return stored
  }
}
