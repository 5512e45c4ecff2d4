/// Git's configuration as git itself sees it, with includes and the environment applied.
package struct GitConfig: Sendable {
  private var values: [String: String] = [:]
  /// The names of the remotes that have a URL, in order.
  package private(set) var remotes: [String] = []

  package init(reading git: GitCommand) throws {
    let result = try git.plainProcess(["config", "--list", "-z"]).run()
    guard result.succeeded else { throw GitCommand.failure(["config"], result) }
    for entry in result.output.split(separator: 0) {
      let key = String(decoding: entry.prefix { $0 != 10 }, as: UTF8.self)
      // A key without a value is git's shortest way to say true.
      values[key] = entry.contains(10) ? String(decoding: entry.drop { $0 != 10 }.dropFirst(), as: UTF8.self) : "true"
      guard key.hasPrefix("remote."), key.hasSuffix(".url") else { continue }
      let name = String(key.dropFirst(7).dropLast(4))
      if !name.isEmpty, !remotes.contains(name) { remotes.append(name) }
    }
  }

  /// The last value of a key. Only the subsection, between the first and the last dot, has letter case.
  package subscript(key: String) -> String? {
    guard let first = key.firstIndex(of: "."), let last = key.lastIndex(of: ".") else { return nil }
    return values[key[..<first].lowercased() + key[first..<last] + key[last...].lowercased()]
  }

  package func flag(_ key: String) -> Bool? { self[key].flatMap(Self.flag(from:)) }

  /// Reads a boolean as git spells them.
  package static func flag(from text: String) -> Bool? {
    switch text.lowercased() {
    case "true", "yes", "on": true
    case "false", "no", "off", "": false
    default: Int(text).map { $0 != 0 }
    }
  }

  package func url(of remote: String) -> String? { self["remote.\(remote).url"] }

  /// Whether objects may be missing until git fetches them.
  package var isPartialClone: Bool {
    self["extensions.partialClone"] != nil || remotes.contains { flag("remote.\($0).promisor") == true }
  }
}
