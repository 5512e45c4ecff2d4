import TransitCore

/// Gives new tasks the numbers that their source had for them.
package struct KeptNumbers {
  /// The counter follows no number that is further ahead.
  private static let highest = 1_000_000

  private var issued: Set<Int>
  private var wishes: [(task: ImportSummary.Renumbering, wanted: Int?)] = []

  /// - Parameter issued: The numbers that this clone knows the counter to have given out.
  package init(issued: Set<Int>) { self.issued = issued }

  /// The counter has the last word, since another clone may have issued a number meanwhile.
  mutating func propose(for tasks: inout [ImportedTask], from items: [SourceItem], in changes: ChangeSet) throws {
    let stored = try changes.files.summaries(.all)
    let existing = Set(stored.map(\.id))
    issued.formUnion(stored.compactMap(\.number))
    for (index, item) in items.enumerated() {
      guard let name = item.ownID == nil ? item.id : item.ownNumber.map({ "T-\($0)" }) else { continue }
      let id = tasks[index].record.id
      let wanted = Self.number(in: name)
      wishes.append((ImportSummary.Renumbering(oldName: name, taskID: id), wanted))
      if let wanted, !existing.contains(id), issued.insert(wanted).inserted { tasks[index].record.number = wanted }
    }
  }

  /// The tasks that have ended up with another number.
  package func renumbered(in changes: ChangeSet) throws -> [ImportSummary.Renumbering] {
    try wishes.compactMap { wish in
      var task = wish.task
      task.number = try changes.existingTask(task.taskID)?.number
      return task.number != nil && task.number == wish.wanted ? nil : task
    }
  }

  /// The 222 of BACK-222, #222 or 222. A subtask's BACK-222.1 has none.
  private static func number(in name: String) -> Int? {
    guard let last = name.split(whereSeparator: { "-# ".contains($0) }).last, last.utf8.allSatisfy(\.isDigit) else {
      return nil
    }
    return Int(last).flatMap { (1...highest).contains($0) ? $0 : nil }
  }
}
