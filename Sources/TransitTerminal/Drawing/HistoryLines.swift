import TransitKit

extension StoreDiff {
  /// The changes in words, under a heading for each record.
  package var lines: [Line] {
    let others = otherChanges.map {
      (Line("\($0.latest.kind.title) \($0.latest.referenceName ?? "")", .bold), happenings(in: $0))
    }
    let tasks = tasks.map {
      (Line($0.task.handle, .bold) + " " + Line($0.task.name) + mark(of: $0.id), happenings(to: $0))
    }
    return mentions.flatMap { $0.lines(marked: mark(of: $0.id)) } + changedViews.map { Line("View " + $0, .bold) }
      + (workflowChange?.lines ?? [])
      + (others + tasks).flatMap { heading, happenings in
        [heading] + happenings.flatMap(\.lines).map { "  " + $0 }
      }
  }

  private func mark(of task: RecordID) -> Line { verified[task].map { "  " + Theme.mark($0) } ?? "" }
}

extension StorePath.Kind {
  package var title: String {
    switch self {
    case .task: "Task"
    case .project: "Project"
    case .milestone: "Milestone"
    case .sprint: "Sprint"
    case .comment: "Comment"
    }
  }
}

extension StoreDiff.Mention {
  fileprivate func lines(marked mark: Line) -> [Line] {
    let heading = Line(closes ? "Closes " : "Mentions ") + Line(task.handle, .bold) + " " + Line(task.name)
    let items = task.checklist.map { Line("  [\($0.isDone ? "x" : " ")] \($0.text)") }
    let commits = commits.map {
      "  " + Line(String($0.commit.prefix(7)), Style(color: .amber)) + " " + Line($0.subject, .dim)
    }
    return [heading + Line(" (\(task.status.rawValue))", .dim) + mark] + items + commits
  }
}

extension HistoryEntry {
  /// One row of a table of the code's commits.
  package var codeCells: [Line] {
    [Line(String(commit.prefix(7)), Style(color: .amber)), Line(date.local.dateText, .dim), Line(subject)]
  }

  /// One row of a table.
  ///
  /// - Parameter prefix: What the subject of each of Transit's commits starts with.
  package func cells(withoutPrefix prefix: String?) -> [Line] {
    let start = prefix.flatMap(subject.removingPrefix) ?? subject
    let summary = (start.removingSuffix("[skip ci]") ?? start).trimmed
    return [
      Line(String(commit.prefix(7)), Style(color: .amber)), Line(date.localText, .dim),
      Line(actor ?? author, Style(color: .cyan)),
      (diff == nil ? Line("code: ", .dim) : "") + Line(summary),
    ]
  }

  /// - Parameter namingTasks: Whether to say which task each change is to.
  package func lines(namingTasks: Bool) -> [Line] {
    let heading =
      Line(String(commit.prefix(7)), Style(color: .amber)) + Line("  \(date.localText)  ", .dim)
      + Line(author + (actor.map { $0 == author ? "" : " as " + $0 } ?? ""), Style(color: .cyan))
    guard let diff else { return [heading, "  " + Line("code: ", .dim) + Line(subject)] }
    return [heading]
      + (namingTasks ? diff.lines : diff.tasks.flatMap(diff.happenings(to:)).flatMap(\.lines)).map { "  " + $0 }
  }
}

extension Happening {
  fileprivate var lines: [Line] {
    let gone = Style(color: .red)
    let new = Style(color: .green)
    switch self {
    case .added: return [Line(phrase, new)]
    case .removed: return [Line(phrase, gone)]
    case .value(let label, let from, let to):
      let before = from.map { Line($0.shortened(to: 200), gone) } ?? Line("none", .dim)
      return [
        Line(label + ": ", .dim) + before + " → " + (to.map { Line($0.shortened(to: 200), new) } ?? Line("none", .dim))
      ]
    case .text(let label, let lines):
      return [Line(label + ":", .dim)]
        + lines.map { Line("  " + $0, $0.utf8.first == .plus ? new : $0.utf8.first == .hyphen ? gone : .dim) }
    case .comment(_, _, let text): return [Line(phrase + ":", .dim)] + text.lines.map { Line("  " + $0) }
    }
  }
}
