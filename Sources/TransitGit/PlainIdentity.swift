import TransitSystem

extension Signature {
  /// What `git var` would answer, where the settings leave no doubt. Nil leaves the question to git.
  ///
  /// - Parameters:
  ///   - role: `author` or `committer`.
  ///   - config: Git's configuration.
  ///   - variables: Git's environment.
  static func plain(_ role: String, config: GitConfig, variables: [String: String]) -> Signature? {
    let prefix = "GIT_\(role.uppercased())_"
    func setting(_ key: String) -> String? {
      let value = variables[prefix + key.uppercased()] ?? config["\(role).\(key)"] ?? config["user.\(key)"]
      return value.flatMap { isKeptByGit($0) ? $0 : nil }
    }
    let sharesOurZone = ["TZ", "TZDIR"].allSatisfy { variables[$0] == getenv($0).map { String(cString: $0) } }
    guard variables[prefix + "DATE"] == nil, sharesOurZone, let name = setting("name"), let email = setting("email")
    else { return nil }
    let now = Host.millisecondsSince1970 / 1000
    return Signature("\(name) <\(email)> \(now) \(zone(offset: Host.zoneOffset(atSeconds: now)))")
  }

  /// Git drops brackets and line ends, and trims punctuation in ways that differ between its versions.
  private static func isKeptByGit(_ text: String) -> Bool {
    guard let first = text.utf8.first, let last = text.utf8.last else { return false }
    let isTrimmed = { (byte: UInt8) in byte <= .space || ".,:;\"\\'".utf8.contains(byte) }
    let isDropped = { (byte: UInt8) in byte < .space || "<>".utf8.contains(byte) }
    return !isTrimmed(first) && !isTrimmed(last) && !text.utf8.contains(where: isDropped)
  }

  private static func zone(offset seconds: Int) -> String {
    let minutes = abs(seconds) / 60
    let digits = String(minutes / 60 * 100 + minutes % 60)
    return (seconds < 0 ? "-" : "+") + String(repeating: "0", count: max(0, 4 - digits.count)) + digits
  }
}
