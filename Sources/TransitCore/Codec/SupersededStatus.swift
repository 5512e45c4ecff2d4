/// How a file holds the statuses that lost a merge: under `status@` and the date of the status that won.
///
/// They count only while that is the task's status date. So they lapse at the next status change, even one made by a
/// writer that leaves `superseded` as it is.
enum SupersededStatus {
  private static let prefix = "status@"

  static func read(_ stored: [String: [String]], statusDate: Timestamp) -> [String: [String]] {
    var superseded = stored
    for (key, statuses) in stored {
      guard let date = key.removingPrefix(prefix) else { continue }
      superseded[key] = nil
      if Timestamp(date) == statusDate {
        superseded["status"] = (superseded["status", default: []] + statuses).sortedSet
      }
    }
    return superseded
  }

  static func write(_ superseded: [String: [String]], statusDate: Timestamp) -> [String: [String]] {
    var stored = superseded
    stored[prefix + statusDate.description] = stored.removeValue(forKey: "status")
    return stored
  }
}
