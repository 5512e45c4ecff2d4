import TransitCore
import TransitWriting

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
    return repairs + inventory.strayComments.filter { !handled.contains($0.entry.file.path) }.compactMap(moving)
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
      treatment: "Keep the last value, and the other as superseded.",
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
