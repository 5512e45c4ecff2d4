import TransitCore
import TransitGit

/// The clone's worktrees, as places where work goes on.
final class Worktrees {
  private let clone: String?
  private var locations: [Place: StoreLocation] = [:]
  private var openedFiles: [Place: WorkingFiles] = [:]
  /// For each that is out of sight, whether it is locked.
  private var absent: [Place: Bool] = [:]

  init(of code: RepositoryLayout, store: StoreLocation, isBesideStore: Bool) {
    clone = Place.cloneName(of: code)
    for layout in code.worktrees {
      if let place = Place(layout) { locations[place] = isBesideStore ? StoreLocation(layout) : store }
    }
    for (layout, isLocked) in code.absentWorktrees {
      if let place = Place(layout) { absent[place] = isLocked }
    }
  }

  /// Whether someone may yet work there, and so needs to hear of their claims.
  func isKnown(_ place: Place?) -> Bool {
    guard let place, place.clone == clone else { return true }
    return locations[place] != nil || absent[place] != nil
  }

  /// What has become of a claim of this clone without the authority being told: by a kill, a hand edit or a removal.
  func news(of record: ClaimRecord, at now: Timestamp) throws -> ClaimNews? {
    guard let place = record.place, place.clone == clone, absent[place] != true else { return nil }
    guard let location = locations[place] else {
      return ClaimNews(task: record.task, change: .release(now), seen: record.since)
    }
    // A shared board has everyone's changes, so it does not show what the holder did.
    guard location.kind.followsCode else { return nil }
    let files = openedFiles[place] ?? WorkingFiles(location)
    openedFiles[place] = files
    guard let task = try files.task(withID: record.task)?.record else { return nil }
    let isHandedOn = task.status.category == .review || task.status.isTerminal
    guard isHandedOn, task.lastStatusChangeDate > record.statusDate else { return nil }
    return ClaimNews(.status(task.status, task.lastStatusChangeDate), by: record)
  }
}
