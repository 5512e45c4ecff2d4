import TransitCore
import TransitStorage

/// The way to a store's working files.
package struct StoreReader {
  private let store: StoreRepository
  private let monitor: Monitor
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
    WorkingFiles(store.location, skip: monitor.report, lookElsewhere: lookElsewhere)
  }

  package func view() throws -> StoreView {
    let files = files()
    return try StoreView(files, over: files, time: store.surroundings.now(), warn: monitor.warnOnce)
  }
}
