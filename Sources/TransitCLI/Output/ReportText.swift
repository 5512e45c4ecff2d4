import TransitAPI
import TransitKit
import TransitTerminal

extension ProgressReport {
  private var title: String {
    let done = tasks.count { $0.status.category == .done }
    return "\(done) done and \(tasks.count - done) abandoned since \(since.local.dateText)"
  }

  private var byProject: [(name: String, id: RecordID, tasks: [TaskSummary])] {
    Dictionary(grouping: tasks, by: \.projectID).map { (projects.name(of: $0), $0, $1) }.sorted {
      ($0.name, $0.id) < ($1.name, $1.id)
    }
  }

  /// The workflow's, and then those that it no longer has.
  private var statuses: [TaskStatus] {
    let current = context.workflow.statuses
    return current + Set(durations.values.flatMap(\.keys)).subtracting(current).sorted { $0.rawValue < $1.rawValue }
  }

  /// The median time that the done tasks spent in each status that any of them had.
  private var medians: [(status: TaskStatus, seconds: Int, count: Int)] {
    statuses.compactMap { status in
      let times = tasks.filter { $0.status.category == .done }.compactMap { durations[$0.id]?[status] }.sorted()
      return times.isEmpty ? nil : (status, (times[times.count / 2] + times[(times.count - 1) / 2]) / 2, times.count)
    }
  }

  private func bar(_ count: Int, most: Int) -> String {
    String(repeating: "█", count: most <= 40 ? count : (count * 40 + most - 1) / most)
  }

  private func times(of task: TaskSummary, in statuses: [TaskStatus]) -> String {
    statuses.compactMap { status in
      durations[task.id]?[status].map { "\(status.rawValue) \(Self.span($0))" }
    }.joined(separator: ", ")
  }

  private static func span(_ seconds: Int) -> String {
    let days = seconds / 86400
    let hours = seconds % 86400 / 3600
    let minutes = seconds % 3600 / 60
    return days > 0 ? "\(days)d \(hours)h" : hours > 0 ? "\(hours)h \(minutes)m" : minutes > 0 ? "\(minutes)m" : "<1m"
  }

  var lines: [Line] {
    var lines = [Line(title, .bold)]
    let statuses = statuses
    guard !tasks.isEmpty else {
      return lines + ["Look further back with --since, for example --since 52w."] + planLines
    }
    for (name, id, tasks) in byProject {
      let rows = tasks.map {
        [
          Line($0.handle, .bold), Line($0.status.rawValue, Theme.style(of: $0.status)),
          Line($0.name) + Line("  " + times(of: $0, in: statuses), .dim),
        ]
      }
      lines += ["", Line(name, Theme.style(of: projects.color(of: id)).adding(.bold))] + table(rows, indent: 2)
    }
    let rows = medians.map {
      [Line($0.status.rawValue), Line(Self.span($0.seconds)), Line($0.count.counted("task"), .dim)]
    }
    if !rows.isEmpty { lines += ["", Line("Median time in each status", .bold)] + table(rows, indent: 2) }
    let most = weeks.map(\.done).max() ?? 0
    let chart = weeks.map {
      [Line($0.monday, .dim), Line(String($0.done)), Line(bar($0.done, most: most), Style(color: .green))]
    }
    return lines + ["", Line("Done each week", .bold)] + table(chart, indent: 2) + planLines
  }

  private var planLines: [Line] {
    let rows = milestones.map { context.row(of: $0.milestone, progress: $0.progress, estimate: $0.tasks.estimate) }
    return burnUp.lines + (rows.isEmpty ? [] : ["", Line("Milestones", .bold)] + table(rows, indent: 2))
  }

  private var planMarkdown: String {
    let rows = milestones.map { detail in
      let milestone = detail.milestone
      let cells = [milestone.name, projects.name(of: milestone.projectID), milestone.status.rawValue].map(
        Markdown.inline)
      return "| \(cells.joined(separator: " | ")) | \(milestone.dueDate?.description ?? "") | \(detail.progress) |\n"
    }
    let heading = "\n### Milestones\n\n| Milestone | Project | Status | Due | Done |\n|---|---|---|---|---:|\n"
    return burnUp.markdown + (rows.isEmpty ? "" : heading + rows.joined())
  }

  var markdown: String {
    var text = "## \(title)\n"
    let statuses = statuses
    for (name, _, tasks) in byProject {
      text += "\n### \(Markdown.inline(name))\n\n| Task | Outcome | Ended | Time in each status |\n|---|---|---|---|\n"
      for task in tasks {
        let cells = [
          "**\(task.handle)** \(Markdown.inline(task.name))", task.status.rawValue, task.endDate.local.dateText,
          Markdown.inline(times(of: task, in: statuses)),
        ]
        text += "| \(cells.joined(separator: " | ")) |\n"
      }
    }
    guard !tasks.isEmpty else { return text + planMarkdown }
    text += "\n### Median time in each status\n\n| Status | Time | Tasks |\n|---|---|---|\n"
    text += medians.map { "| \($0.status.rawValue) | \(Markdown.inline(Self.span($0.seconds))) | \($0.count) |\n" }
      .joined()
    let most = weeks.map(\.done).max() ?? 0
    return text + "\n### Done each week\n\n| Week of | Done | |\n|---|---:|---|\n"
      + weeks.map { "| \($0.monday) | \($0.done) | \(bar($0.done, most: most)) |\n" }.joined() + planMarkdown
  }
}
