import TransitCore

/// What a batch asks of all the tasks again and again. It follows the drafts, so no item has to look at every task.
struct DraftIndex {
  private(set) var activeCounts: [RecordID: Int] = [:]
  private var tasks: [RecordID: TaskSummary] = [:]
  private var members: [RecordID: Set<RecordID>] = [:]
  /// In order, and once for each task that has it.
  private var ranks: [String]
  private var touchesSeen = 0

  init(_ stored: [TaskSummary]) {
    ranks = []
    for task in stored where tasks.updateValue(task, forKey: task.id) == nil {
      count(task, as: 1)
      if let rank = task.rank { ranks.append(rank) }
    }
    ranks.sort { $0.precedes($1) }
  }

  mutating func follow(_ drafts: Drafts<TaskRecord>) {
    for task in drafts.touched(since: touchesSeen).map(\.summary) {
      let old = tasks.updateValue(task, forKey: task.id)
      if let old { count(old, as: -1) }
      count(task, as: 1)
      guard old?.rank != task.rank else { continue }
      if let rank = old?.rank { ranks.remove(at: place(of: rank)) }
      if let rank = task.rank { ranks.insert(rank, at: place(of: rank)) }
    }
    touchesSeen = drafts.touchCount
  }

  func tasks(inMilestone id: RecordID) -> [TaskSummary] { members[id]?.compactMap { tasks[$0] } ?? [] }

  /// The last rank before a bound, or of all, of any task but one.
  func rank(before bound: String?, without id: RecordID) -> String? {
    first(of: ranks[..<(bound.map(place(of:)) ?? ranks.count)].reversed(), without: id)
  }

  /// The first rank after a bound, or of all, of any task but one.
  func rank(after bound: String?, without id: RecordID) -> String? {
    first(of: ranks[(bound.map(place(of:)) ?? 0)...].drop { $0 == bound }, without: id)
  }

  private func first(of ranks: some Collection<String>, without id: RecordID) -> String? {
    ranks.dropFirst(ranks.first == tasks[id]?.rank ? 1 : 0).first
  }

  /// How many ranks come before one.
  private func place(of rank: String) -> Int { ranks.prefixLength(where: { $0.precedes(rank) }) }

  private mutating func count(_ task: TaskSummary, as step: Int) {
    if !task.status.isTerminal { activeCounts[task.projectID, default: 0] += step }
    guard let milestone = task.milestoneID else { return }
    if step > 0 { members[milestone, default: []].insert(task.id) } else { members[milestone]?.remove(task.id) }
  }
}

extension ChangeSet {
  /// Do not keep it, or the next call has to copy it.
  var index: DraftIndex {
    get throws {
      var index = try knownIndex.take() ?? DraftIndex(files.summaries(.all))
      index.follow(tasks)
      knownIndex = index
      return index
    }
  }
}
