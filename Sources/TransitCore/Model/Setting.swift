/// A setting. Settings live in git config, under `transit.`, because a cloned store is untrusted.
public struct Setting: Sendable, Hashable, RawRepresentable, CaseIterable {
  package enum Kind: Sendable { case flag, seconds, interval, count, lease, line }

  /// Its name, such as `autoCommit`.
  public let rawValue: String
  /// What it does, in a line.
  public let summary: String
  /// What applies while it is not set.
  public let defaultValue: String?
  package let kind: Kind

  /// Whether calls other than a sync may use the network.
  public static let sync = Setting("sync", .flag, "true", "Whether commands other than sync may use the network")
  /// The remote to sync with.
  public static let remote = Setting("remote", .line, nil, "The remote to sync with, which also keeps the counter")
  /// The project for a new task when none is named.
  public static let project = Setting("project", .line, nil, "The project for a new task when none is named")
  /// The store to use from a repository that has none.
  public static let dir = Setting("dir", .line, nil, "The store to use from a repository that has none")
  /// What a store that serves several repositories calls this one.
  public static let repo = Setting(
    "repo", .line, nil, "This repository's name on a board that serves several; else its remote's")
  /// Whether a change is committed.
  public static let autoCommit = Setting(
    "autoCommit", .flag, "true", "Whether a change is committed, or only written and staged")
  /// The start of each commit subject.
  public static let commitPrefix = Setting("commitPrefix", .line, "chore(tasks):", "The start of each commit subject")
  /// Seconds to wait for a silent remote.
  public static let timeout = Setting(
    "timeout", .seconds, "5", "Seconds to wait for a silent remote; a claim waits 30 unless this is set")

  /// Seconds after which a read refreshes a shared board in the background.
  public static let refresh = Setting("refresh", .interval, "60", "Seconds after which a read refreshes a shared board")

  /// Seconds that publishing in the background waits after the clone's last push.
  public static let pushInterval = Setting(
    "pushInterval", .interval, "12", "Seconds that publishing in the background waits after the last push")
  /// How long a claim lasts without renewal.
  public static let lease = Setting("lease", .lease, nil, "How long a claim lasts without renewal, such as 30m")

  /// After how many failed attempts a task waits for a person.
  public static let attempts = Setting(
    "attempts", .count, "3", "Failed attempts after which a task waits for a person; 0 for no limit")
  /// Every setting of this release.
  public static let allCases = [
    sync, remote, project, dir, repo, autoCommit, commitPrefix, timeout, refresh, pushInterval, lease, attempts,
  ]

  /// The setting with a name; nil if there is none.
  public init?(rawValue: String) {
    guard let setting = Self.allCases.first(where: { $0.rawValue == rawValue }) else { return nil }
    self = setting
  }

  private init(_ name: String, _ kind: Kind, _ defaultValue: String?, _ summary: String) {
    rawValue = name
    self.kind = kind
    self.defaultValue = defaultValue
    self.summary = summary
  }

  /// Its key in git config.
  public var key: String { "transit." + rawValue }
}

extension Setting: Vocabulary {
  package static var noun: String { "setting" }
  package static var errorCode: TransitError.Code { .invalidInput }
}
