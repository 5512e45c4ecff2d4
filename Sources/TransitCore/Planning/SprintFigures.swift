/// What was planned for a sprint, and what became of it.
public struct SprintFigures: Sendable, Hashable {
  /// Some tasks, counted and summed.
  public struct Tally: Sendable, Hashable {
    /// How many they are.
    public private(set) var tasks = 0
    package private(set) var amount = Amount.zero

    /// The sum of their estimates.
    public var estimate: Double { amount.double }

    fileprivate init(_ members: [Member]) {
      tasks = members.count
      amount = members.reduce(.zero) { $0 + ($1.task.values[.estimate].amount ?? .zero) }
    }

    fileprivate init(_ json: JSON) {
      tasks = max(0, json["tasks"].integer ?? 0)
      amount = Amount(json["estimate"].compactText) ?? .zero
    }

    fileprivate var json: JSONObject { ["tasks": JSON(tasks), "estimate": amount.json] }
  }

  /// What was left at the end of one day.
  public struct Day: Sendable, Hashable {
    /// The day, in local time.
    public let day: CalendarDay
    /// The tasks that were in the sprint and had not ended.
    public let remaining: Tally
  }

  /// A task that is in the sprint, or was.
  package struct Member {
    let task: TaskSummary
    let joined: CalendarDay
    /// The day on which it ended or was taken out.
    let gone: CalendarDay?
    let isStillIn: Bool

    package init(_ task: TaskSummary, joined: CalendarDay, gone: CalendarDay?, isStillIn: Bool) {
      (self.task, self.joined, self.gone, self.isStillIn) = (task, joined, gone, isStillIn)
    }
  }

  /// The tasks that were in it at the end of its first day.
  public let committed: Tally
  /// Those that joined later.
  public let added: Tally
  /// Those of either kind that are done.
  public let done: Tally
  /// Those that had not ended when it was closed. None while it is open.
  public let carriedOver: Tally
  /// Each day from its first, up to today or its close.
  public let burnDown: [Day]

  package init(of sprint: Sprint, with members: [Member], on today: CalendarDay, isClosing: Bool) {
    committed = Tally(members.filter { $0.joined <= sprint.startDate })
    added = Tally(members.filter { $0.joined > sprint.startDate })
    done = Tally(members.filter { $0.isStillIn && $0.task.status.category == .done })
    carriedOver = Tally(members.filter { isClosing && $0.isStillIn && !$0.task.status.isTerminal })
    burnDown = (0...max(0, min(Sprint.mostDays, Int(today.ordinal - sprint.startDate.ordinal)))).map { offset in
      let day = sprint.startDate.adding(days: offset)
      return Day(day: day, remaining: Tally(members.filter { $0.joined <= day && $0.gone.map { $0 <= day } != true }))
    }
  }

  init(_ json: JSON) {
    (committed, added) = (Tally(json["committed"]), Tally(json["added"]))
    (done, carriedOver) = (Tally(json["done"]), Tally(json["carriedOver"]))
    burnDown = (json["burnDown"].array ?? []).compactMap { point in
      point["date"].string.flatMap { CalendarDay($0) }.map { Day(day: $0, remaining: Tally(point)) }
    }
  }

  package var json: JSONObject {
    let days = burnDown.map {
      JSON.object(JSONObject([JSONObject.Member("date", .string($0.day.description))] + $0.remaining.json.members))
    }
    return [
      "committed": .object(committed.json), "added": .object(added.json), "done": .object(done.json),
      "carriedOver": .object(carriedOver.json), "burnDown": .array(days),
    ]
  }

  /// Whether its chart goes by estimates. Without any, it goes by the count of tasks.
  package var hasEstimates: Bool { committed.amount + added.amount != .zero }
}

/// A sprint with its tasks.
public struct SprintDetail: Sendable, Hashable, Identifiable {
  /// The sprint.
  public let sprint: Sprint
  /// The tasks that are in it now, ended ones included, in board order.
  public let tasks: [TaskSummary]
  /// Its figures: as they are, or as they were at its close.
  public let figures: SprintFigures
  /// Whether it is the one that is under way.
  public let isCurrent: Bool

  /// The sprint's id.
  public var id: RecordID { sprint.id }

  package init(_ sprint: Sprint, tasks: [TaskSummary], figures: SprintFigures, isCurrent: Bool) {
    (self.sprint, self.tasks, self.figures, self.isCurrent) = (sprint, tasks, figures, isCurrent)
  }

  /// `closed`, `current` or `open`.
  package var state: String { sprint.isClosed ? "closed" : isCurrent ? Sprint.current : "open" }
}

extension [SprintDetail] {
  /// The mean of what the last three closed sprints got done; nil if none is closed.
  package var velocity: (tasks: Amount, estimate: Amount, sprints: Int)? {
    let last = compactMap { $0.sprint.result?.done }.suffix(3)
    func mean(_ values: [Double]) -> Amount {
      Amount((values.reduce(0, +) / Double(last.count) * 10).rounded() / 10) ?? .zero
    }
    return last.isEmpty ? nil : (mean(last.map { Double($0.tasks) }), mean(last.map(\.estimate)), last.count)
  }
}
