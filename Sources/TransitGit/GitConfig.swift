/// Git's configuration as git itself sees it, with includes and the environment applied.
package struct GitConfig: Sendable {
  private var values: [String: [String]] = [:]
  /// The names of the remotes that have a URL, in order.
  package private(set) var remotes: [String] = []

  /// Asks git, and does some other work while that starts.
  init(reading git: GitCommand, meanwhile work: () -> Void = {}) throws {
    let result = try git.plainProcess(["config", "--list", "-z"]).run(meanwhile: work)
    guard result.succeeded else { throw GitCommand.failure(["config"], result) }
    for entry in result.output.split(separator: 0) {
      let parts = entry.split(separator: .lineFeed, maxSplits: 1, omittingEmptySubsequences: false)
      let key = String(decoding: parts[0], as: UTF8.self)
      // A key without a value is git's shortest way to say true.
      values[key, default: []].append(parts.count == 2 ? String(decoding: parts[1], as: UTF8.self) : "true")
      if let name = Self.subsection(of: key, section: "remote", name: "url"), !remotes.contains(name) {
        remotes.append(name)
      }
    }
  }

  /// The last value of a key.
  package subscript(key: String) -> String? { all(key).last }

  /// Every value of a key, in order. Only the subsection, between the first and the last dot, has letter case.
  package func all(_ key: String) -> [String] {
    guard let first = key.firstIndex(of: "."), let last = key.lastIndex(of: ".") else { return [] }
    return values[key[..<first].lowercased() + key[first..<last] + key[last...].lowercased()] ?? []
  }

  /// The subsections of a section that set a key: `origin` for `remote` and `url`.
  package func subsections(of section: String, setting name: String) -> [String] {
    values.keys.compactMap { Self.subsection(of: $0, section: section, name: name.lowercased()) }.sorted()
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

  /// Whether objects may be missing until git fetches them.
  package var isPartialClone: Bool {
    self["extensions.partialClone"] != nil || remotes.contains { flag("remote.\($0).promisor") == true }
  }

  /// Whether new files in the git directory must get a group's permissions.
  var isSharedWithGroup: Bool {
    guard let sharing = self["core.sharedRepository"] else { return false }
    return Self.flag(from: sharing) != false && sharing != "umask"
  }

  /// Whether a write must reach the disk before it is reported. Git's own default would leave commits in memory.
  package var waitsForDisk: Bool {
    let components = (self["core.fsync"] ?? "").split { $0 == "," || $0.isWhitespace }
    return components != ["none"]
  }

  /// Whether `git pull` on a branch insists on a good signature.
  package func verifiesSignatures(onBranch branch: String) -> Bool {
    let option = mergeOptions(of: branch).last { $0.hasSuffix("-verify-signatures") }
    return option.map { $0 == "--verify-signatures" } ?? flag("merge.verifySignatures") ?? false
  }

  /// Whether `git pull` on a branch refuses to make a merge commit.
  package func forbidsMergeCommits(onBranch branch: String) -> Bool {
    if let pull = self["pull.ff"] { return pull == "only" }
    let option = mergeOptions(of: branch).last(where: ["--ff", "--no-ff", "--ff-only"].contains)
    return option.map { $0 == "--ff-only" } ?? (self["merge.ff"] == "only")
  }

  private func mergeOptions(of branch: String) -> [String] {
    (self["branch.\(branch).mergeOptions"] ?? "").split(whereSeparator: \.isWhitespace).map(String.init)
  }

  private static func subsection(of key: String, section: String, name: String) -> String? {
    guard key.hasPrefix(section + "."), key.hasSuffix("." + name) else { return nil }
    let middle = key.dropFirst(section.count + 1).dropLast(name.count + 1)
    return middle.isEmpty ? nil : String(middle)
  }
}
