extension TaskStore {
  /// Opens the store of the repository that `path` is in, first creating the store, and the repository if need be.
  ///
  /// If the remote has a shared board, that is joined and nothing is created.
  @discardableResult
  public static func create(at path: String, options: StoreOptions = StoreOptions()) throws -> TaskStore {
    try initialize(at: path, mode: .branch, options: options).store
  }

  /// Opens the shared board of the repository that `path` is in, first starting and publishing one if there is none.
  ///
  /// It makes no commit on a code branch. Where a branch has a store already it fails: see ``share()``.
  @discardableResult
  public static func createShared(at path: String, options: StoreOptions = StoreOptions()) throws -> TaskStore {
    try initialize(at: path, mode: .shared, options: options).store
  }

  /// A store, with what had to be made for it.
  package struct Creation {
    package let store: TaskStore
    package let madeStore: Bool
    package let madeRepository: Bool
  }

  package static func initialize(at path: String, mode: StoreMode, options: StoreOptions) throws -> Creation {
    try translatingErrors {
      let (layout, isNew) = try StoreCreator.repository(at: path, in: options.surroundings)
      let parts = Parts(StoreLocation(layout), options: options)
      try parts.recover()
      let finder = options.finder
      var found = try finder.store(around: layout.workTree) ?? finder.fetchedStore(around: layout.workTree)
      if found?.location.kind == .besideCode, try parts.store.settings.syncs {
        found = try finder.newlySharedStore(beside: parts.store) ?? found
      }
      if let found, found.location.kind == .sharedBoard {
        if found.lease == nil { try parts.writer.prepareClone() }
        return Creation(store: try TaskStore(found, options: options), madeStore: false, madeRepository: isNew)
      }
      let other = found == nil ? try finder.branchWithStore(in: layout) : try parts.store.branch ?? "HEAD"
      guard mode == .branch else {
        return Creation(
          store: try startBoard(with: parts, unlessStoreOn: other, options: options), madeStore: true,
          madeRepository: isNew)
      }
      let madeStore = try StoreCreator(parts.writer).createStore()
      if madeStore, let other {
        parts.monitor.warn(
          "\(other.printable) has a store too. Merging the two keeps the projects of both, so do not add those again here."
        )
      }
      return Creation(
        store: try TaskStore(at: layout.workTree, options: options), madeStore: madeStore, madeRepository: isNew)
    }
  }

  private static func startBoard(with parts: Parts, unlessStoreOn branch: String?, options: StoreOptions) throws
    -> TaskStore
  {
    if let branch {
      throw TransitError(
        .preconditionFailed,
        advising:
          "\(branch.printable) has a store already. To move it to a shared board, on the default branch \(step: .share)"
      )
    }
    let store = try TaskStore(StoreLocator.Found(Sharer(parts.writer).startEmpty()), options: options)
    do {
      guard !options.isOffline, try parts.store.settings.syncs else { return store }
      for notice in try store.sync(SyncOptions { $0.isAutomatic = true }).leftUndone {
        parts.monitor.inform(notice.message)
      }
    } catch let error as TransitError {
      parts.monitor.warn("The board is not published yet. \(error.message)")
    }
    return store
  }
}
