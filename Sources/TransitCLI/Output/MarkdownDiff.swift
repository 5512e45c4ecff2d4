import TransitKit

/// A diff as a pull-request comment.
enum MarkdownDiff {
  /// Forges refuse a comment of more than 65,536 characters.
  private static let mostBytes = 60_000

  static func text(_ diff: StoreDiff) -> String {
    guard !diff.isEmpty else { return "### Task changes\n\nNo tasks changed.\n" }
    let groups = ["Added", "Moved", "Edited", "Removed"].map { title in
      (title: title, tasks: diff.tasks.filter { kind(of: $0) == title })
    }
    let others = [(noun: "project", changes: diff.projectChanges), (noun: "milestone", changes: diff.milestoneChanges)]
    var counts: [String] = []
    var sections: [(title: String, items: [String])] = []
    for (title, tasks) in groups where !tasks.isEmpty {
      counts.append("\(tasks.count) \(title.lowercased())")
      sections.append(
        (title, tasks.map { item("**\($0.task.handle)** \(Markdown.inline($0.task.name))", diff.happenings(to: $0)) }))
    }
    for (title, mentions) in [
      ("Closes", diff.mentions.filter(\.closes)), ("Mentions", diff.mentions.filter { !$0.closes }),
    ] where !mentions.isEmpty {
      counts.append("\(title.lowercased()) \(mentions.count.counted("task"))")
      sections.append((title, mentions.map { item(mentioning: $0.task) }))
    }
    for (noun, changes) in others where !changes.isEmpty {
      counts.append(changes.count.counted(noun) + " changed")
      let items = changes.map { item("**\(Markdown.inline($0.latest.referenceName ?? ""))**", diff.happenings(in: $0)) }
      sections.append((noun.prefix(1).uppercased() + noun.dropFirst() + "s", items))
    }
    var text = "### Task changes\n\n\(counts.joined(separator: " · "))\n"
    var left = sections.map(\.items.count).reduce(0, +)
    for (title, items) in sections where !items.isEmpty {
      text += "\n#### \(title)\n\n"
      for item in items {
        guard text.utf8.count + item.utf8.count < mostBytes else {
          return text + "\n… and \(left) more. See them all with `transit diff`.\n"
        }
        text += item
        left -= 1
      }
    }
    return text
  }

  private static func item(mentioning task: TaskRecord) -> String {
    let items = task.checklist.prefix(100).map {
      "  - [\($0.isDone ? "x" : " ")] \(Markdown.inline($0.text.shortened(to: 200)))\n"
    }
    return "- **\(task.handle)** \(Markdown.inline(task.name)) (\(task.status.rawValue))\n" + items.joined()
  }

  private static func kind(of task: StoreDiff.TaskChange) -> String {
    guard let before = task.before else { return "Added" }
    guard let after = task.after else { return "Removed" }
    return before.status == after.status ? "Edited" : "Moved"
  }

  private static func item(_ heading: String, _ happenings: [Happening]) -> String {
    "- \(heading)\n"
      + happenings.prefix(30).map { happening in
        switch happening {
        case .added, .removed: "  - \(Markdown.inline(happening.phrase))\n"
        case .value(let label, let from, let to):
          "  - \(Markdown.inline(label)): \(from.map { Markdown.inline($0.shortened(to: 200)) + " → " } ?? "")"
            + (to.map { "**\(Markdown.inline($0.shortened(to: 200).trimmed))**" } ?? "_none_") + "\n"
        case .text(let label, let lines):
          "  - \(Markdown.inline(label)):\n" + Markdown.block(abridged(lines), language: "diff", indent: 4)
        case .comment(_, _, let text):
          "  - \(Markdown.inline(happening.phrase)):\n"
            + Markdown.block(abridged(text.lines), language: "text", indent: 4)
        }
      }.joined()
  }

  private static func abridged(_ lines: [String]) -> [String] {
    lines.prefix(40).map { $0.shortened(to: 400) }
      + (lines.count > 40 ? ["… \((lines.count - 40).counted("more line"))"] : [])
  }
}
