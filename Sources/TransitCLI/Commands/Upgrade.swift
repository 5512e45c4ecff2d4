import TransitAPI
import TransitKit
import TransitTerminal

extension Command {
  static let upgrade = Command(
    name: "upgrade", summary: "Bring the store to the latest format",
    details:
      "The first write to a store of an earlier format does this by itself. Earlier releases cannot open it afterwards. It is one "
      + "commit, the same in every clone, and harmless to repeat. Branches made before it still merge.",
    options: [.dryRun], writes: true, example: "upgrade --dry-run"
  ) { call in
    try call.run(UpgradeStore(isDryRun: call.has(.dryRun))) { $0.lines(isRehearsal: call.has(.dryRun)) }
  }
}

extension UpgradeReport {
  private var leftLines: [Line] {
    let left = [
      (parentsLeft, "parent", "missing, ambiguous or in a cycle"),
      (dueDatesLeft, "due date", "ambiguous or unreadable"),
    ]
    return left.filter { $0.0 > 0 }.map { count, noun, cause in
      Line("Left in imported metadata as \(cause): \(count.counted(noun)).")
    }
  }

  fileprivate func lines(isRehearsal: Bool) -> [Line] {
    guard changedFiles > 0 else { return [Line("The store already has format \(format).")] + leftLines }
    let subject = formerFormat < format ? "the store from format \(formerFormat)" : "the tasks of older branches"
    var lines = [
      Line(
        "\(isRehearsal ? "Would upgrade" : "Upgraded") \(subject) to format \(format): \(changedFiles.counted("file"))."
      )
    ]
    let promoted = [(parents, "parent"), (milestones, "milestone"), (dueDates, "due date")].filter { $0.0 > 0 }
    if !promoted.isEmpty {
      lines.append(Line("From imported metadata: \(promoted.map { $0.counted($1) }.joined(separator: ", "))."))
    }
    lines += leftLines
    if keptValues > 0 {
      lines.append(
        Line(
          "Kept as metadata under \"\(TaskRecord.keptPrefix)\": \(keptValues.counted("value")) of your own keys that Transit now has a use for."
        ))
    }
    if isRehearsal { return lines + ["Nothing was changed. Run it without --dry-run to upgrade."] }
    return lines
      + (formerFormat < format
        ? ["Earlier releases cannot open it now, so everyone who shares it needs this one."] : [])
  }
}
