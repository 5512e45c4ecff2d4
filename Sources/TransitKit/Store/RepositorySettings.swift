import TransitGit

/// The settings of a repository, which need not hold a store: ``Setting/dir`` can point elsewhere.
public struct RepositorySettings: Sendable {
  private let location: StoreLocation
  private let options: StoreOptions

  /// The settings of the repository that `path` is in.
  public init(at path: String, options: StoreOptions = StoreOptions()) throws {
    guard let layout = try options.surroundings.finder.repository(around: path) else {
      throw TransitError(
        .notAStore, advising: "Settings live in a repository's git config, and this is not one. \(step: .createStore)")
    }
    self.init(StoreLocation(layout), options: options)
  }

  init(_ location: StoreLocation, options: StoreOptions) {
    self.location = location
    self.options = options
  }

  /// The value that is set; nil if the default applies.
  public func value(of setting: Setting) throws -> String? { try values()[setting] }

  /// Every value that is set.
  public func values() throws -> [Setting: String] {
    let config = try translatingErrors { try repository.config }
    return Setting.allCases.reduce(into: [:]) { $0[$1] = config[$1.key] }
  }

  /// Sets a value for this clone, or with nil returns to the default.
  public func set(_ setting: Setting, to value: String?) throws {
    try value.map(setting.verify)
    try translatingErrors { try repository.configure(setting.key, value) }
  }

  private var repository: Repository { get throws { try StoreRepository(location, in: options.surroundings).git } }
}

extension TaskStore {
  /// The settings of the store's repository.
  public var settings: RepositorySettings {
    RepositorySettings(location.host.map(StoreLocation.init) ?? location, options: options)
  }

  /// How long a board that stays open waits between fetches: `transit.refresh` if it is shared, and at least a second.
  ///
  /// Settings that cannot be read give the usual minute. The fetch itself reports what is wrong with them.
  package var refreshInterval: Duration { refreshInterval(unlessSet: .seconds(60)) }

  package func refreshInterval(unlessSet usual: Duration) -> Duration {
    let configured = mode == .shared ? try? settings.value(of: .refresh).flatMap { Int($0) } : nil
    return configured.map { .seconds(max(1, $0)) } ?? usual
  }

  /// Where this clone keeps who may use its server. It is no part of the store.
  package func teamFolder() throws -> String {
    try withParts { parts in
      guard mode == .shared else {
        throw TransitError(
          .preconditionFailed,
          advising: "A team needs a shared board, so that its changes reach no branch of the code. \(step: .share)")
      }
      guard !parts.store.isSandboxed else { throw TransitError.sandboxed("serve a team") }
      // Every commit of a guest's has this clone's user as its committer.
      _ = try parts.store.git.identity()
      return try parts.store.git.layout.sharedFolder + "/team"
    }
  }
}
