/// How some tasks have grown in number, and how many of them were done, over time.
///
/// A task counts from the day that it joined them, until the day that it was abandoned.
public struct BurnUp: Sendable, Hashable {
  /// The progress at the end of one day.
  public struct Point: Sendable, Hashable {
    /// The day, in local time.
    public let day: CalendarDay
    /// How many tasks were done, and how many there were.
    public let progress: TaskProgress
  }

  /// At most 15 evenly spaced days, earliest first; none if there are no tasks.
  public private(set) var points: [Point] = []

  private static let mostSteps = 14

  /// - Parameters:
  ///   - tasks: What to count.
  ///   - first: The earliest day of interest.
  ///   - last: The day of the last point.
  ///   - joined: When each task joined the others, if that was not when it was added.
  ///   - dayOf: Gives the day of an instant.
  package init(
    of tasks: [TaskSummary], from first: CalendarDay, to last: CalendarDay, joined: [RecordID: Timestamp] = [:],
    dayOf: (Timestamp) -> CalendarDay
  ) {
    guard !tasks.isEmpty else { return }
    let span = max(0, Int(last.ordinal - first.ordinal))
    let weeksInStep = (span + Self.mostSteps * 7 - 1) / (Self.mostSteps * 7)
    let step = span <= Self.mostSteps ? 1 : weeksInStep * 7
    let stepCount = (span + step - 1) / step
    let days = (0...stepCount).reversed().map { max(min(first, last), last.adding(days: -$0 * step)) }

    var counts = days.map { _ in TaskProgress() }
    for task in tasks {
      let end = task.status.isTerminal ? min(dayOf(task.endDate), last) : nil
      let start = min(dayOf(joined[task.id] ?? task.creationDate), end ?? last)
      for (index, day) in days.enumerated() where day >= start {
        let hasEnded = end.map { $0 <= day } ?? false
        counts[index].count(hasEnded ? task.status : task.workflow.start)
      }
    }
    points = zip(days, counts).map(Point.init)
  }

  package var json: JSON {
    .array(
      points.map {
        ["date": .string($0.day.description), "done": JSON($0.progress.done), "total": JSON($0.progress.total)]
      })
  }
}

/// A milestone with its tasks.
public struct MilestoneDetail: Sendable, Hashable, Identifiable {
  /// The milestone.
  public let milestone: Milestone
  /// Its tasks, ended ones included, in board order.
  public let tasks: [TaskSummary]
  /// How they have got on.
  public let burnUp: BurnUp

  /// The milestone's id.
  public var id: RecordID { milestone.id }
  /// How many of its tasks are done.
  public var progress: TaskProgress { TaskProgress(of: tasks.lazy.map(\.status)) }

  package init(_ milestone: Milestone, tasks: [TaskSummary], burnUp: BurnUp) {
    self.milestone = milestone
    self.tasks = tasks
    self.burnUp = burnUp
  }
}
