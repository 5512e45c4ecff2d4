import TransitKit
import TransitTerminal

/// How the result of an import is printed.
extension ImportSummary {

  /// A row for each field, and then one for all that went to metadata.
  private var columnLines: [Line] {
    guard !columns.isEmpty else { return [] }
    var seen: Set<String> = []
    let fields = columns.map(\.field).filter { $0 != "metadata" && seen.insert($0).inserted } + ["metadata"]
    let rows = fields.compactMap { field -> [Line]? in
      var named: Set<String> = []
      let feeding = columns.filter { $0.field == field && named.insert($0.header).inserted }
      let headers = feeding.map { ($0.header.nonEmpty ?? "(no header)") + ($0.isGuess ? " (a guess)" : "") }
      return headers.isEmpty ? nil : [Line(field), Line("← " + headers.joined(separator: ", ").abridged())]
    }
    return ["", Line("Columns (change one with --map-column 'HEADER=FIELD')", .bold)] + table(rows, indent: 2)
  }

  private var renumberedLines: [Line] {
    let rows = renumbered.map {
      [Line($0.oldName), Line("→ " + ($0.number.map(Workflow.current.handle) ?? "a new number"))]
    }
    return rows.isEmpty ? [] : ["", Line("Could not keep their numbers", .bold)] + table(rows, indent: 2)
  }

  private var statusTallies: [String: Int] {
    statuses.reduce(into: [:]) { tallies, entry in
      let note = entry.key.isInferred ? " (not known)" : ""
      tallies["\(entry.key.word ?? "(none)") → \(entry.key.meaning.rawValue)\(note)", default: 0] += entry.value
    }
  }

  private var typeTallies: [String: Int] {
    types.reduce(into: [:]) { tallies, entry in
      let word = entry.key.word ?? (entry.key.isInferred ? "(by label)" : "(none)")
      tallies["\(word) → \(entry.key.meaning.rawValue)", default: 0] += entry.value
    }
  }

  func lines(isRehearsal: Bool) -> [Line] {
    func section(_ title: String, _ tallies: [String: Int]) -> [Line] {
      let rows = tallies.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.map {
        [Line(String($0.value)), Line($0.key.abridged(toBytes: 200))]
      }
      return rows.isEmpty ? [] : ["", Line(title, .bold)] + table(rows, indent: 2)
    }
    let totals =
      "\(created) created, \(updated) updated, \(unchanged) unchanged, \(skipped) skipped."
    var lines = [Line("\(isRehearsal ? "Would import" : "Imported") from \(format.title): ", .bold) + Line(totals)]
    lines += columnLines
    lines +=
      section("Statuses (change one with --map-status 'WORD=STATUS')", statusTallies) + section("Types", typeTallies)
      + section("Not tasks", passedOver)
    if let workflow {
      lines +=
        ["", Line("Workflow (change it later with transit workflow edit)", .bold)] + workflow.lines.map { "  " + $0 }
    }
    if !invalid.isEmpty { lines += ["", Line("Invalid", .bold)] + invalid.map { Line("  " + $0.abridged()) } }
    let loose = [
      (looseLinks, "blocker", "the metadata import.blockedBy"), (looseParents, "parent", "the import metadata"),
    ]
    for (count, noun, place) in loose where count > 0 {
      lines += [
        "", Line("\(count.counted(noun)) led outside the export and the store, or into a cycle; see \(place)."),
      ]
    }
    if looseDates > 0 {
      let advice = "see the import metadata. For dates like 03/04/2026, give --date-order."
      lines += ["", Line("\(looseDates.counted("due or start date")) could not be read for certain; \(advice)")]
    }
    lines += renumberedLines
    for note in notes { lines += ["", Line(note.abridged())] }
    if contested > 0 {
      lines += [
        "",
        Line(
          "\(contested.counted("field")) changed both here and there. Yours stand; show lists theirs as superseded, except for a status."
        ),
      ]
    }
    return lines + (isRehearsal ? ["", "Nothing was changed. Run it without --dry-run to import."] : [])
  }
}
