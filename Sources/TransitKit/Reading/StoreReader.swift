import TransitCore

/// The way to a store's working files.
package struct StoreReader {
  private let store: StoreRepository
  private let monitor: Monitor
  /// Answers the queries that keep to what a claim could take.
  var offers: StoreView.Offers?
  var awaiting: ((StoreView) throws -> Set<RecordID>)?
  /// Gives the name that `me` stands for.
  package var actor: (() throws -> String)?
  var code: CodeRepository?
  /// Whether answers may tell of commits and files of the code.
  var showsCode = true
  /// What a program that goes on running keeps between its calls.
  package var memory: ListingMemory?
  let overlay = OutboxOverlay()
  private let lookElsewhere: (TaskReference) throws -> Void

  /// - Parameters:
  ///   - store: What to read.
  ///   - monitor: Is told of damaged files.
  ///   - lookElsewhere: Throws an error that says where a missing task is, if it can.
  package init(_ store: StoreRepository, monitor: Monitor, lookElsewhere: @escaping (TaskReference) throws -> Void) {
    self.store = store
    self.monitor = monitor
    self.lookElsewhere = lookElsewhere
  }

  /// The files as they are at this moment.
  package func files() -> WorkingFiles {
    // A sync can have brought another workflow since the call began.
    store.location.adoptWorkflow()
    return WorkingFiles(store.location, overlay: overlay.files, skip: monitor.report, lookElsewhere: lookElsewhere)
  }

  /// The files, for showing.
  package func view() throws -> StoreView {
    store.location.adoptWorkflow()
    let files = WorkingFiles(
      store.location, overlay: overlay.files, caching: .quickest(memory), skip: monitor.report,
      lookElsewhere: lookElsewhere)
    return try view(of: files, over: files)
  }

  package func view(of source: any TaskSource, over files: WorkingFiles, branches: [RecordID: String] = [:]) throws
    -> StoreView
  {
    let view = try StoreView(
      source, over: files, time: store.surroundings.now(), branches: branches, warn: monitor.warnOnce)
    view.offers = offers
    view.awaiting = awaiting
    view.code = code
    view.showsCode = showsCode
    view.openCode = { [code, store, monitor] in
      try code.flatMap { try CodeView(of: $0, in: store.surroundings, monitor: monitor) }
    }
    if let actor { view.actor = actor }
    return view
  }
}
