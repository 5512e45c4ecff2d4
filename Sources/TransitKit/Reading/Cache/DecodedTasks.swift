import Synchronization
import TransitCore

/// What a running program keeps of one listing's tasks. Each part is worked out when it is first wanted.
final class DecodedTasks: Sendable {
  private let listing: FolderListing
  private let knownActive = Mutex<[TaskSummary]?>(nil)
  private let knownAll = Mutex<[TaskSummary]?>(nil)
  private let knownProgress = Mutex<[RecordID: TaskProgress]?>(nil)

  init(of listing: FolderListing) { self.listing = listing }

  func summaries(_ indexFilter: IndexFilter) -> [TaskSummary] {
    guard indexFilter.ids == nil, indexFilter.metadata.isEmpty else { return listing.summaries(indexFilter) }
    let candidates =
      indexFilter.keepsToActive
      ? knownActive.value { listing.summaries(.active) } : knownAll.value { listing.summaries(.all) }
    return candidates.filter { indexFilter.accepts($0.status, $0.completionDate) }
  }

  /// What the tasks add to their parents' progress.
  var progress: [RecordID: TaskProgress] {
    knownProgress.value {
      var progress: [RecordID: TaskProgress] = [:]
      listing.visit { entry in
        guard entry.isTask, case let task = entry.task, let parent = task.parentID else { return }
        progress[parent, default: TaskProgress()].count(task.status)
      }
      return progress
    }
  }
}

extension FolderListing {
  func summaries(_ indexFilter: IndexFilter) -> [TaskSummary] {
    let passes = indexFilter.packedTest
    var summaries: [TaskSummary] = []
    visit { entry in
      if entry.isTask, case let task = entry.task, passes(task) { summaries.append(task.summary) }
    }
    return summaries
  }
}

extension Mutex {
  fileprivate func value<Kept: Sendable>(making make: () -> Kept) -> Kept where Value == Kept? {
    if let known = withLock({ $0 }) { return known }
    let made = make()
    withLock { $0 = made }
    return made
  }
}
