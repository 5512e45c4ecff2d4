import TransitCore
import TransitGit
import TransitReading
import TransitStorage

/// The clone's worktrees, as places where work goes on.
struct Worktrees {
  private let clone: String?
  private var locations: [Place: StoreLocation] = [:]

  init(of code: RepositoryLayout, store: StoreLocation, isBesideStore: Bool) {
    clone = Place.cloneName(of: code)
    for layout in code.worktrees {
      if let place = Place(layout) { locations[place] = isBesideStore ? StoreLocation(layout) : store }
    }
  }

  /// A place of another clone is taken to exist.
  func exists(_ place: Place?) -> Bool { place.map { $0.clone != clone || locations[$0] != nil } ?? true }

  /// What has become of a claim of this clone without the authority being told: by a kill, a hand edit or a removal.
  func news(of record: ClaimRecord) throws -> ClaimNews? {
    guard let place = record.place, place.clone == clone else { return nil }
    func news(_ change: ClaimNews.Change) -> ClaimNews {
      ClaimNews(task: record.task, change: change, seen: record.since)
    }
    guard let location = locations[place] else { return news(.release) }
    guard let task = try WorkingFiles(location).task(withID: record.task)?.record,
      task.lastStatusChangeDate > record.statusDate,
      task.status == .readyForReview || task.status.isTerminal
    else { return nil }
    return news(.status(task.status, task.lastStatusChangeDate))
  }
}
