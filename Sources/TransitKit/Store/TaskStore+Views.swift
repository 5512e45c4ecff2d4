extension TaskStore {
  /// The saved views, by name.
  public func views() throws -> [SavedView] { try read { try $0.savedViews() } }

  /// Keeps a query under a name, for everyone who has the store. It replaces a view of that name.
  @discardableResult
  public func saveView(_ name: String, query: String) throws -> SavedView {
    try write { try $0.saveView(name, query: query) }
  }

  /// Removes a view, and returns it.
  @discardableResult
  public func removeView(_ name: String) throws -> SavedView { try write { try $0.removeView(name) } }

  /// Every label that a task has, by name.
  public func labels() throws -> [LabelCount] { try read { try $0.labelCounts() } }

  /// Who comments and claims, and whom `me` stands for in a query.
  public func actor() throws -> String { try withParts { try $0.store.actor(named: options.actor) } }
}

extension Transaction {
  /// Keeps a query under a name, as ``TaskStore/saveView(_:query:)`` does.
  @discardableResult
  public func saveView(_ name: String, query: String) throws -> SavedView {
    try use { try $0.saveView(name, query: query) }
  }

  /// Removes a view, and returns it.
  @discardableResult
  public func removeView(_ name: String) throws -> SavedView { try use { try $0.removeView(name) } }

  /// Gives every task that has one label another in its place, ended tasks too, and returns those tasks.
  @discardableResult
  public func renameLabel(_ old: String, to new: String) throws -> [RecordID] {
    try use { try $0.renameLabel(old, to: new) }
  }
}
