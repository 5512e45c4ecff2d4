import TransitGit

/// A setting. Settings live in git config, under `transit.`, because a cloned store is untrusted.
package enum Setting: String, Vocabulary {
  case sync, remote, project, dir, autoCommit, commitPrefix, timeout

  package static var noun: String { "setting" }
  package static var errorCode: TransitError.Code { .invalidInput }

  package var key: String { "transit." + rawValue }

  package var defaultValue: String? {
    switch self {
    case .sync, .autoCommit: "true"
    case .commitPrefix: "chore(tasks):"
    case .timeout: "5"
    case .remote, .project, .dir: nil
    }
  }

  package var summary: String {
    switch self {
    case .sync: "Whether commands other than sync may use the network"
    case .remote: "The remote to sync with, which also keeps the counter"
    case .project: "The project for a new task when none is named"
    case .dir: "The store to use from a repository that has none"
    case .autoCommit: "Whether a change is committed, or only written and staged"
    case .commitPrefix: "The start of each commit subject"
    case .timeout: "Seconds to wait for a silent remote"
    }
  }

  /// Refuses a value that the setting cannot take.
  func verify(_ value: String) throws(TransitError) {
    let expected: String? =
      switch self {
      case .sync, .autoCommit: GitConfig.flag(from: value) == nil ? "true or false" : nil
      case .timeout: Double(value).map { $0 > 0 && $0 <= 3600 } == true ? nil : "a number of seconds, up to 3600"
      default: value.contains(where: \.isNewline) ? "one line" : nil
      }
    guard let expected else { return }
    throw .invalid(
      "\(key) cannot be \(value.quoted). Expected \(expected). Set it with: transit config \(rawValue) VALUE")
  }
}

/// The settings of one repository, typed.
struct Settings {
  private let config: GitConfig

  init(_ config: GitConfig) throws {
    self.config = config
    for setting in Setting.allCases { try config[setting.key].map(setting.verify) }
  }

  subscript(setting: Setting) -> String? { config[setting.key] ?? setting.defaultValue }

  var syncs: Bool { self[.sync].flatMap(GitConfig.flag(from:)) == true }
  var commits: Bool { self[.autoCommit].flatMap(GitConfig.flag(from:)) == true }
  var timeout: Duration { .seconds(self[.timeout].flatMap { Double($0) } ?? 0) }

  /// The remote to use: the configured one, else `preferred` if it exists, else `origin`, else the only one.
  func remote(preferring preferred: String?) throws(TransitError) -> String? {
    if let named = self[.remote]?.nonEmpty {
      guard config.remotes.contains(named) else {
        throw TransitError(
          .syncFailed,
          "transit.remote is \(GitError.redacted(named).quoted), but there is no such remote. "
            + "Name one with: transit config remote NAME")
      }
      return named
    }
    if let usual = [preferred, "origin"].compactMap({ $0 }).first(where: config.remotes.contains) { return usual }
    guard config.remotes.count <= 1 else {
      let names = config.remotes.joined(separator: ", ").printable
      throw TransitError(
        .syncFailed, "There are several remotes (\(names)) and no origin. Choose with: transit config remote NAME")
    }
    return config.remotes.first
  }

  /// The remote that a branch is pulled from. It can be a URL.
  func remote(ofBranch branch: String) throws(TransitError) -> String? {
    guard self[.remote]?.nonEmpty == nil, let own = config.pullRemote(ofBranch: branch) else {
      return try remote(preferring: nil)
    }
    return own
  }

  /// The remote that a branch is pushed to. It can be a URL.
  func pushRemote(ofBranch branch: String) throws(TransitError) -> String? {
    guard self[.remote]?.nonEmpty == nil, let own = config.pushRemote(ofBranch: branch) else {
      return try remote(ofBranch: branch)
    }
    return own
  }
}
