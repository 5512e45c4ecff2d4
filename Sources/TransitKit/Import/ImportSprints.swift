import TransitCore

/// Puts imported tasks in their sprints, and adds those that the store lacks.
struct ImportSprints {
  private static let usualDays = 14

  private let changes: ChangeSet
  private let dates: DateReader

  init(in changes: ChangeSet, dates: DateReader) { (self.changes, self.dates) = (changes, dates) }

  /// Returns what to tell the user.
  func place(_ tasks: inout [ImportedTask], from items: [SourceItem]) throws -> [String] {
    let members = Dictionary(grouping: items.indices.filter { items[$0].sprint != nil }) {
      items[$0].sprint?.name.trimmed.lowercased() ?? ""
    }
    guard !members.isEmpty else { return [] }
    let directory = try changes.projects
    let stored = Dictionary(directory.sprints.map { ($0.name.lowercased(), $0.id) }) { first, _ in first }
    var guessed: [String] = []
    for (key, indices) in members.sorted(by: { $0.key < $1.key }) {
      let named = indices.compactMap { items[$0].sprint }
      guard let name = try? Limits.line(named[0].name, as: "name"), key != Sprint.current else {
        for index in indices { tasks[index].record.metadata[ImportKeys.prefix + "sprint"] = items[index].sprint?.name }
        continue
      }
      // It may be here under a new name, or have been named by its number alone.
      let id =
        try stored[key] ?? key.removingPrefix("sprint ").flatMap { stored[$0] }
        ?? RecordID(derivedFrom: ["sprint", key])
      for index in indices { tasks[index].record.values[.sprint] = .id(id) }
      guard directory.sprint(id) == nil else { continue }
      let (start, end) = (day(among: named.map(\.start)), day(among: named.map(\.end)))
      let latest = indices.map { tasks[$0].record.lastStatusChangeDate }.max() ?? changes.now
      let last = end ?? start?.adding(days: Self.usualDays - 1) ?? CalendarDay(inUTC: latest)
      let first = start.flatMap { (0..<Sprint.mostDays).contains(Int(last.ordinal - $0.ordinal)) ? $0 : nil }
      if first == nil || end == nil { guessed.append(name) }
      let begin = first ?? last.adding(days: 1 - Self.usualDays)
      changes.put(
        Sprint(
          id: id, name: name, startDate: begin, endDate: last,
          creationDate: Timestamp(seconds: Int64(begin.ordinal) * 86400)))
    }
    guard !guessed.isEmpty else { return [] }
    return [
      "The export does not say when these sprints were, so each has two weeks around its tasks' dates until you edit it: \(SheetHeader.listing(guessed))."
    ]
  }

  private func day(among texts: [String?]) -> CalendarDay? {
    texts.lazy.compactMap { $0.flatMap(dates.clockTime(of:)) }.first.map(CalendarDay.init(inUTC:))
  }
}
