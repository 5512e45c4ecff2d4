import TransitCore
import TransitGit

/// The sync of a store beside code that jj keeps. It numbers the tasks, and leaves the commits for jj to exchange.
struct JujutsuRoute: SyncRoute {
  let sync: Sync

  func open() throws -> Transport? {
    guard sync.options.destination == nil, sync.options.source == nil else {
      throw TransitError(.needsGit, "Here jj makes the commits, so move task changes between bookmarks with jj.")
    }
    guard let remote = try sync.store.settings.remote(preferring: nil) else { return nil }
    if sync.store.surroundings.isOffline { throw TransitError.syncWhileOffline }
    sync.report.remote = remote
    sync.leave(
      "Here jj exchanges the task files, with your code. \(step: .runJujutsu, "git", "fetch") and \(step: .runJujutsu, "git", "push") as usual.",
      quietly: sync.options.isAutomatic)
    return nil
  }

  func bringIn(round: Int) -> ObjectID? { nil }
  func numbersTasks(round: Int) -> Bool { sync.options.publishes }
  func publish(onto tip: ObjectID?) -> String? { nil }
  func stop(for error: TransitError) throws { throw error }
  func stop(for obstacle: NumberingObstacle) throws { throw TransitError(.syncFailed, advising: obstacle.message) }
}
