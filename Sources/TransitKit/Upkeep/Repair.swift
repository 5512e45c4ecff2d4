import TransitCore

/// A fault in the files that can be mended with no choice to make.
struct Repair {
  let problem: Message
  let treatment: Message
  let changes: [FileChange]

  /// Every repair that some files need. No file is in two of them.
  static func all(in inventory: Inventory) throws -> [Repair] {
    var repairs = try inventory.twins.compactMap(joining)
    var handled = Set(inventory.twins.joined().map(\.file.path))
    for entry in inventory.entries where !entry.repeats.isEmpty && handled.insert(entry.file.path).inserted {
      repairs.append(try rewriting(entry))
    }
    let cuts = try cutting(in: inventory, sparing: handled)
    repairs += cuts
    handled.formUnion(cuts.flatMap(\.changes).map(\.path))
    repairs += try inventory.entries.filter { $0.hasMisplacedKeys && !handled.contains($0.file.path) }.map(reordering)
    return repairs + inventory.strayComments.filter { !handled.contains($0.entry.file.path) }.compactMap(moving)
  }

  /// Takes out the ids that close a cycle, name nothing or name another project's milestone. Each stays as superseded.
  private static func cutting(in inventory: Inventory, sparing handled: Set<String>) throws -> [Repair] {
    typealias Cut = (entry: Inventory.Entry, field: TaskField, target: RecordID, problem: Message)
    let loose = inventory.looseReferences.filter(\.isMendable).map { loose -> Cut in
      (loose.entry, loose.field, loose.target, "The \(loose.noun) of \(loose.entry.record.title) is missing.")
    }
    let cyclic = inventory.cycles.map { cycle -> Cut in
      (cycle.entry, cycle.cut.field, cycle.cut.target, "Some tasks wait for each other in a cycle (\(cycle.path)).")
    }
    let foreign = inventory.foreignMilestones.map { entry, milestone -> Cut in
      (
        entry, .milestone, milestone.id,
        "\(entry.record.title) is in another project's milestone \(milestone.name.quoted)."
      )
    }
    let byPath = Dictionary(grouping: loose + cyclic + foreign, by: \.entry.file.path).filter {
      !handled.contains($0.key)
    }
    return try byPath.sorted { $0.key < $1.key }.compactMap { path, cuts in
      guard let old = cuts[0].entry.record.task else { return nil }
      var task = old
      for cut in cuts {
        task.values[cut.field] = FieldValue(task.values[cut.field].ids.filter { $0 != cut.target })
        task.losers.add(cut.target.description, to: cut.field.key)
      }
      let nouns = cuts.map { $0.field == .blockedBy ? "blocker" : $0.field.entry.noun }.sortedSet.joined(
        separator: " and ")
      return Repair(
        problem: Message(joining: cuts.map(\.problem)),
        treatment: "Take that \(nouns) off \(task.handle), and keep it as superseded.",
        changes: try FileChange.storing(task.stamped(since: old, at: .derived), in: [cuts[0].entry.file], orAt: path))
    }
  }

  private static func joining(_ twins: [Inventory.Entry]) throws -> Repair? {
    let entries = twins.sorted { $0.file.path.precedes($1.file.path) }
    guard let joined = try AnyRecord.joining(entries.map(\.record)) else { return nil }
    return Repair(
      problem: "\(entries.count) files hold \(joined.title).", treatment: "Join them into one.",
      changes: try FileChange.storing(joined.record, in: entries.map(\.file), orAt: joined.uniquePath))
  }

  private static func rewriting(_ entry: Inventory.Entry) throws -> Repair {
    Repair(
      problem: "\(entry.file.path.printable) has a key twice.",
      treatment: "Keep the value that shows, and any other as superseded.",
      changes: try FileChange.storing(entry.record.record, in: [entry.file], orAt: entry.file.path))
  }

  private static func reordering(_ entry: Inventory.Entry) throws -> Repair {
    Repair(
      problem: "\(entry.file.path.printable) has its planning keys after the id, where edits conflict on a forge.",
      treatment: "Put them back in their places.",
      changes: try FileChange.storing(entry.record.record, in: [entry.file], orAt: entry.file.path))
  }

  private static func moving(_ stray: Inventory.StrayComment) -> Repair? {
    guard let taskPath = stray.taskPath else { return nil }
    let file = stray.entry.file
    let home = StorePath.of(stray.comment, taskPath: taskPath, inFull: true)
    return Repair(
      problem: "\(file.path.printable) is not in its task's folder.", treatment: "Move it there.",
      changes: FileChange.removing([file]) + [FileChange(path: home, old: nil, new: stray.comment.file)])
  }
}
