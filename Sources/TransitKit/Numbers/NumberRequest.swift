import TransitCore
import TransitGit

/// What an allocation wants from the counter, and how to get it from whichever tip the authority turns out to have.
struct NumberRequest {
  /// The tasks to number, in order.
  let wanted: [RecordID]
  /// Numbers that some of them had in another store, and keep if those are free.
  var preferred: [Grant] = []
  /// Whether to also settle every task file: number those without, and renumber those that contradict a grant.
  let settlesFiles: Bool
  let files: WorkingFiles
  var counterEdit: CounterEdit?
  /// The new tasks, if they can go in the same push.
  var tasksPush: NewTasksPush?

  /// A number in a task file this far past the counter is a mistake or an attack, and must not use up the counter.
  static let longestJump = 1_000_000

  /// Whether any task file has a number, in which case a counter must have existed.
  var filesAreNumbered: Bool { get throws { try files.haveNumbers() } }

  /// The counter that grants the request on top of `tip`, and the numbers that tasks must take.
  ///
  /// Grants only grow: whatever `known` counters or the task files hold and `tip` has lost is put back.
  func grant(on tip: ObjectID?, known: [Counter], in objects: any ObjectStore) throws -> (
    counter: Counter, numbers: [RecordID: Int]
  ) {
    var counter = try Counter(at: tip, in: objects)
    let nextAtTip = counter.next
    for var other in known where other.commit != tip {
      try counter.restore(other.grants(missingFrom: &counter).sorted { ($0.number, $0.id) < ($1.number, $1.id) })
      counter.advance(to: other.next)
    }
    let ceiling = min(counter.next + Self.longestJump, Limits.numbers.upperBound - 2)
    let highest = try files.highestNumber(atMost: ceiling)
    var unsettled: [TaskSummary] = []
    // A counter that is ahead of every file cannot repeat one's number, so an ordinary add need not read them all.
    if settlesFiles || highest >= nextAtTip {
      unsettled = try tasksContradicting(&counter)
      try counter.restore(unsettled.compactMap { Grant($0, atMost: ceiling) })
      counter.advance(to: highest + 1)
    }
    try counter.restore(preferred.filter { $0.number <= ceiling })
    var numbers: [RecordID: Int] = [:]
    for task in unsettled where settlesFiles {
      let number = try counter.grant(task.id)
      if number != task.number { numbers[task.id] = number }
    }
    for id in wanted { numbers[id] = try counter.grant(id) }
    counter.otherEdits = try counterEdit?.edits(tip) ?? [:]
    return (counter, numbers)
  }

  /// The tasks whose file and grant do not agree, or that have neither, oldest first.
  private func tasksContradicting(_ counter: inout Counter) throws -> [TaskSummary] {
    let granted = Dictionary(try counter.grants().map { ($0.id, $0.number) }) { first, _ in first }
    let tasks = try files.summaries { id, number in number == nil || granted[id] != number }
    return tasks.sorted { ($0.creationDate, $0.id) < ($1.creationDate, $1.id) }
  }
}

extension WorkingFiles {
  func haveNumbers() throws -> Bool { try highestNumber(atMost: Limits.numbers.upperBound) > 0 }
}

/// Other files of the counter branch, to be changed under the same compare-and-swap as numbers are.
package struct CounterEdit {
  /// A branch of the authority's to fetch in the same exchange.
  let companion: (Transport) throws -> String?
  /// Whether to try a remote that failed a moment ago.
  let insists: Bool
  /// The changes to make on top of the authority's tip. It is asked again after each lost race.
  let edits: (ObjectID?) throws -> [String: Tree.Item?]

  package init(
    insisting: Bool, companion: @escaping (Transport) throws -> String?,
    edits: @escaping (ObjectID?) throws -> [String: Tree.Item?]
  ) {
    insists = insisting
    self.companion = companion
    self.edits = edits
  }
}
