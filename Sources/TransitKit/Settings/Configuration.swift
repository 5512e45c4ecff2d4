import TransitGit

/// The settings of the repository around a folder, which need not hold a store: `transit.dir` points elsewhere.
package struct Configuration {
  private let operation: Operation

  package init(around path: String, options: StoreOptions) throws {
    guard let layout = try TaskStore.repository(around: path, options: options) else {
      throw TransitError(
        .notAStore, "Settings live in a repository's git config, and this is not one. Run: transit init")
    }
    operation = Operation(TaskStore(root: layout.workTree, layout: layout, options: options))
  }

  /// The value that is set; nil if the default applies.
  package func value(of setting: Setting) throws -> String? {
    try translatingErrors { try operation.repository.config[setting.key] }
  }

  /// Sets a value for this clone, or with nil returns to the default.
  package func set(_ setting: Setting, to value: String?) throws {
    try value.map(setting.verify)
    try translatingErrors { try operation.repository.configure(setting.key, value) }
  }
}
