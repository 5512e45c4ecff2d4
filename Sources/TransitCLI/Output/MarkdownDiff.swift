import TransitKit
import TransitTerminal

/// A diff as a pull-request comment.
enum MarkdownDiff {
  /// Forges refuse a comment of more than 65,536 characters.
  private static let mostBytes = 60_000

  private struct Section {
    let title: String
    /// What the line at the top says of it, such as "2 added".
    let tally: String
    let items: [String]
  }

  static func text(_ diff: StoreDiff) -> String {
    guard !diff.isEmpty else { return "### Task changes\n\nNo tasks changed.\n" }
    let workflow = Section(
      title: "Workflow", tally: "the workflow changed",
      items: diff.workflowChange.map { [item("**workflow.json**", [$0])] } ?? [])
    let all = [workflow] + taskSections(of: diff) + mentionSections(of: diff) + planSections(of: diff)
    let sections = all.filter { !$0.items.isEmpty }
    var text = "### Task changes\n\n\(sections.map(\.tally).joined(separator: " · "))\n"
    var left = sections.map(\.items.count).reduce(0, +)
    for section in sections {
      text += "\n#### \(section.title)\n\n"
      for item in section.items {
        guard text.utf8.count + item.utf8.count < mostBytes else {
          return text + "\n… and \(left) more. See them all with `transit diff`.\n"
        }
        text += item
        left -= 1
      }
    }
    return text
  }

  private static func taskSections(of diff: StoreDiff) -> [Section] {
    ["Added", "Moved", "Edited", "Removed"].map { title in
      let changes = diff.tasks.filter { kind(of: $0) == title }
      let items = changes.map {
        item(
          "**\($0.task.handle)** \(Markdown.inline($0.task.name))\(proof(of: $0.task, in: diff))",
          diff.happenings(to: $0))
      }
      return Section(title: title, tally: "\(items.count) \(title.lowercased())", items: items)
    }
  }

  private static func mentionSections(of diff: StoreDiff) -> [Section] {
    [("Closes", true), ("Mentions", false)].map { title, closes in
      let items = diff.mentions.filter { $0.closes == closes }.map { item(mentioning: $0.task, in: diff) }
      return Section(title: title, tally: "\(title.lowercased()) \(items.count.counted("task"))", items: items)
    }
  }

  private static func planSections(of diff: StoreDiff) -> [Section] {
    [StorePath.Kind.project, .milestone, .sprint].map { kind in
      let changes = diff.otherChanges.filter { $0.latest.kind == kind }
      let items = changes.map { item("**\(Markdown.inline($0.latest.referenceName ?? ""))**", diff.happenings(in: $0)) }
      return Section(
        title: kind.title + "s", tally: items.count.counted(kind.title.lowercased()) + " changed", items: items)
    }
  }

  private static func proof(of task: TaskRecord, in diff: StoreDiff) -> String {
    guard let state = diff.verified[task.id], let verification = task.verification else { return "" }
    return
      " · verified: **\(state.rawValue)** (\(Markdown.inline(verification.command.shortened(to: 120))), by \(Markdown.inline(verification.actor)))"
  }

  private static func item(mentioning task: TaskRecord, in diff: StoreDiff) -> String {
    let items = task.checklist.prefix(100).map {
      "  - [\($0.isDone ? "x" : " ")] \(Markdown.inline($0.text.shortened(to: 200)))\n"
    }
    return "- **\(task.handle)** \(Markdown.inline(task.name)) (\(task.status.rawValue))\(proof(of: task, in: diff))\n"
      + items.joined()
  }

  private static func kind(of task: StoreDiff.TaskChange) -> String {
    guard let before = task.before else { return "Added" }
    guard let after = task.after else { return "Removed" }
    return before.status == after.status ? "Edited" : "Moved"
  }

  private static func item(_ heading: String, _ happenings: [Happening]) -> String {
    "- \(heading)\n" + happenings.prefix(30).map(subitem).joined()
  }

  private static func subitem(_ happening: Happening) -> String {
    switch happening {
    case .added, .removed:
      return "  - \(Markdown.inline(happening.phrase))\n"
    case .value(let label, let from, let to):
      let old = from.map { Markdown.inline($0.shortened(to: 200)) + " → " } ?? ""
      let new = to.map { "**\(Markdown.inline($0.shortened(to: 200).trimmed))**" } ?? "_none_"
      return "  - \(Markdown.inline(label)): \(old)\(new)\n"
    case .text(let label, let lines):
      return "  - \(Markdown.inline(label)):\n" + Markdown.block(abridged(lines), language: "diff", indent: 4)
    case .comment(_, _, let text):
      let block = Markdown.block(abridged(text.lines), language: "text", indent: 4)
      return "  - \(Markdown.inline(happening.phrase)):\n" + block
    }
  }

  private static func abridged(_ lines: [String]) -> [String] {
    lines.prefix(40).map { $0.shortened(to: 400) }
      + (lines.count > 40 ? ["… \((lines.count - 40).counted("more line"))"] : [])
  }
}
