import TransitEditing
import TransitHistory
import TransitNumbering
import TransitReading
import TransitStorage
import TransitSync
import TransitWriting

/// The parts that serve one call on a store, each handed what it needs. It is never shared between threads.
struct Parts {
  let store: StoreRepository
  let code: CodeRepository
  let monitor: Monitor
  let reader: StoreReader
  let writer: Writer
  let allocator: Allocator
  let transactor: Transactor

  init(_ location: StoreLocation, options: StoreOptions) {
    store = StoreRepository(location, in: options.surroundings)
    code = CodeRepository(beside: store)
    monitor = Monitor(onNotice: options.onNotice, onProgress: options.onProgress, onCheckpoint: options.checkpoint)
    reader = StoreReader(store, monitor: monitor, lookElsewhere: BranchChanges(of: store).refuseIfElsewhere)
    writer = Writer(store, monitor: monitor, commits: options.commits, driverProgram: options.mergeDriver)
    allocator = Allocator(store, monitor: monitor)
    let context = ChangeSet.Context(store: store, code: code, reader: reader, actor: options.actor)
    transactor = Transactor(context, writer: writer, allocator: allocator, random: options.random)
  }

  var log: TaskLog { TaskLog(of: store, code: code, reader: reader, monitor: monitor) }
  var survey: StatusSurvey { StatusSurvey(store, counter: allocator.memory) }

  /// Clears up behind any command that was killed.
  func recover() throws {
    try writer.recoverIfNeeded()
    try allocator.recoverIfNeeded()
  }
}
