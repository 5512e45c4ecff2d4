import TransitCore
import TransitGit

/// The settings of one repository, typed.
package struct Settings {
  private let config: GitConfig

  package init(_ config: GitConfig) throws {
    self.config = config
    for setting in Setting.allCases { try config[setting.key].map(setting.verify) }
  }

  package subscript(setting: Setting) -> String? { config[setting.key] ?? setting.defaultValue }

  package var syncs: Bool { self[.sync].flatMap(GitConfig.flag(from:)) == true }
  package var commits: Bool { self[.autoCommit].flatMap(GitConfig.flag(from:)) == true }
  package var timeout: Duration { .seconds(seconds(.timeout)) }

  /// For a command that is of no use without the remote's answer.
  var longTimeout: Duration { config[Setting.timeout.key] == nil ? .seconds(30) : timeout }

  var attempts: Int { self[.attempts].flatMap { Int($0) } ?? 0 }
  var pushInterval: Duration { .seconds(min(seconds(.pushInterval), 120)) }
  var refreshSeconds: Int { Int(min(seconds(.refresh), 1e12)) }

  private func seconds(_ setting: Setting) -> Double { self[setting].flatMap(Setting.seconds) ?? 0 }

  /// The remote to use: the configured one, else `preferred` if it exists, else `origin`, else the only one.
  package func remote(preferring preferred: String?) throws(TransitError) -> String? {
    if let named = self[.remote]?.nonEmpty {
      guard config.remotes.contains(named) else {
        throw TransitError(
          .syncFailed,
          advising: "transit.remote is \(GitError.redacted(named).quoted), but there is no such remote. "
            + "\(step: .configure, "remote", "NAME")")
      }
      return named
    }
    if let usual = [preferred, "origin"].compactMap({ $0 }).first(where: config.remotes.contains) { return usual }
    guard config.remotes.count <= 1 else {
      let names = config.remotes.joined(separator: ", ").printable
      throw TransitError(
        .syncFailed,
        advising:
          "There are several remotes (\(names)) and no origin, so transit.remote must name one. \(step: .configure, "remote", "NAME")"
      )
    }
    return config.remotes.first
  }

  /// The remote that a branch is pulled from. It can be a URL.
  package func remote(ofBranch branch: String) throws(TransitError) -> String? {
    guard self[.remote]?.nonEmpty == nil, let own = config.pullRemote(ofBranch: branch) else {
      return try remote(preferring: nil)
    }
    return own
  }

  /// The remote that a branch is pushed to. It can be a URL.
  package func pushRemote(ofBranch branch: String) throws(TransitError) -> String? {
    guard self[.remote]?.nonEmpty == nil, let own = config.pushRemote(ofBranch: branch) else {
      return try remote(ofBranch: branch)
    }
    return own
  }
}

extension Setting {
  /// A number of seconds, or a time with a unit.
  fileprivate static func seconds(in value: String) -> Double? {
    value.utf8.allSatisfy { $0.isDigit || $0 == .period }
      ? Double(value) : value.trimmed.nonEmpty.flatMap { try? ClaimOptions.lease(parsing: $0) / .seconds(1) }
  }

  /// Refuses a value that the setting cannot take.
  package func verify(_ value: String) throws(TransitError) {
    let expected: String? =
      switch kind {
      case .flag: GitConfig.flag(from: value) == nil ? "true or false" : nil
      case .seconds:
        Self.seconds(in: value).map { $0 > 0 && $0 <= 3600 } == true ? nil : "a time such as 5, 30s or 2m, up to 1h"
      case .interval: Self.seconds(in: value).map { $0 >= 0 } == true ? nil : "a time such as 60, 90s or 5m"
      case .count: Int(value).map { $0 >= 0 } == true ? nil : "a whole number"
      case .lease: (try? ClaimOptions.lease(parsing: value)) == nil ? "a time such as 90s, 30m, 2h or 1d" : nil
      case .line: value.contains(where: \.isNewline) ? "one line" : nil
      }
    guard let expected else { return }
    throw .invalid("\(key) cannot be \(value.quoted). Expected \(expected). \(step: .configure, rawValue, "VALUE")")
  }
}
