import TransitKit

extension Digest {
  /// A stand-up has no use for a whole backlog.
  private static let mostLines = 25

  var markdown: String {
    let sections = [
      section("Finished", finished.map { line($0, $0.status.category == .done ? nil : $0.status.rawValue) }),
      section("Started", started.map { line($0, nil) }),
      section("Blocked", blocked.map { line($0, "waits for \(context.waiting[$0.id]?.handles ?? "")") }),
      section("Waiting", waiting.map { line($0, reasonToWait($0)) }),
      section("Standing still", still.map { line($0, "\($0.status.rawValue), unchanged for \(age(of: $1))") }),
    ].joined()
    return "# Since \(since.localText)\n"
      + (sections.nonEmpty ?? "\nNothing has finished or started, and nothing is held up.\n")
  }

  private func age(of date: Timestamp) -> String { max(0, until.seconds - date.seconds).span }

  private func reasonToWait(_ task: TaskSummary) -> String {
    guard context.awaitsPerson(task) else { return "\(task.status.rawValue) for \(age(of: task.lastStatusChangeDate))" }
    return task.openQuestion.map { "asks: " + $0 } ?? "waits for a person"
  }

  private func line(_ task: TaskSummary, _ remark: String?) -> String {
    let who = task.assignee.map { " (\(Markdown.inline($0)))" } ?? ""
    return "- \(task.handle) \(Markdown.inline(task.name))\(who)\(remark.map { ": " + Markdown.inline($0) } ?? "")\n"
  }

  private func section(_ title: String, _ lines: [String]) -> String {
    guard !lines.isEmpty else { return "" }
    let rest = lines.count > Self.mostLines ? "- and \(lines.count - Self.mostLines) more\n" : ""
    return "\n## \(title)\n\n" + lines.prefix(Self.mostLines).joined() + rest
  }
}
