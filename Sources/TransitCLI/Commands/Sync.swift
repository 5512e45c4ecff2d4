import TransitAPI
import TransitKit
import TransitTerminal

private let destination = Option(
  "to", value: "BRANCH", kind: .branch, "Publish the task commits on this branch, for a pull request")
private let source = Option(
  "from", value: "BRANCH", kind: .branch, "First take another branch's task changes, and none of its code")
private let restoring = Option("restore", "Put back what a shared board has lost on the remote")
private let accepting = Option("accept", "Follow a shared board that was rewound, rewritten or deleted on the remote")

extension Command {
  static let sync = Command(
    name: "sync", summary: "Exchange tasks with the remote",
    details:
      "Commits pending task edits, brings in the remote branch, numbers waiting tasks and pushes where git would. "
      + "Unpublished task commits are replayed on the remote's tip. "
      + "It never pushes code: where code is involved it does what it safely can, and names the git command for the rest.\n\n"
      + "On a shared board it does in the foreground what happens by itself, and takes in task changes that have reached the default branch. "
      + "If the remote has lost commits of the board, it stops and publishes nothing, until you give --restore or --accept.",
    options: [destination, source, restoring, accepting], writes: true, example: "sync"
  ) { call in
    guard !call.has(.noCommit) else {
      throw call.arguments.failure("A sync makes commits, so it cannot go with --no-commit.")
    }
    let store = try call.store
    let report = try SyncStore(
      to: call[destination], from: call[source], restoring: call.has(restoring), accepting: call.has(accepting)
    ).run(on: store)
    var lines = report.numbered.map { numbering in
      let start =
        numbering.formerNumber.map {
          "\(numbering.task.workflow.handle($0)) belongs to another task, so this one is now "
        } ?? "Numbered "
      return Line(start) + Line(numbering.task.handle, .bold) + " " + Line(numbering.task.name)
    }
    lines.append(Line(report.summary))
    if let branch = call[destination], report.proposal == .open {
      lines.append(
        Line(
          "Open a pull request from \(branch)\(store.mode == .shared ? " into " + SharedBoard.branch : ""), and sync again once it is merged."
        ))
    }
    try call.console.print(json: report.json, text: lines)
  }

  static let commit = Command(
    name: "commit", summary: "Commit pending task edits, and nothing else",
    details: "These are hand edits, and changes made with --no-commit.",
    writes: true, example: "commit"
  ) { call in
    try call.run(CommitEdits()) { paths in
      paths.isEmpty
        ? ["There are no task edits to commit."]
        : [Line("Committed \(paths.count.counted("file")):")] + paths.map { Line("  " + $0) }
    }
  }

  static let resolve = Command(
    name: "resolve", summary: "Settle task files that git left conflicted",
    details: "It merges them field by field and stages them. It does not commit.",
    writes: true, example: "resolve"
  ) { call in
    try call.run(ResolveConflicts()) { resolution in
      let committer = try call.store.mode == .shared ? "git" : "transit"
      let next =
        try resolution.operation.map { "When any other conflicts are settled, run: git \($0) --continue" }
        ?? (call.store.isKeptByJujutsu
          ? "They are in jj's working change." : "To commit them, run: \(committer) commit")
      let lines = resolution.resolved.map { Line("Resolved " + $0) }
      return lines.isEmpty ? ["No task file is conflicted."] : lines + [Line(next)]
    }
  }

  static let mergeDriver = Command(
    name: "merge-driver", summary: "Merge one file for git",
    operands: ["BASE", "OURS", "THEIRS", "PATH"].map { Operand(name: $0, kind: .file) },
    example: "merge-driver -- %O %A %B %P"
  ) { call in
    let versions = MergeDriver.Versions(base: call.operands[0], ours: call.operands[1], theirs: call.operands[2])
    let isClean = try TaskStore.merge(versions, of: call.operands[3], in: ".", options: call.options)
    if !isClean { throw QuietFailure() }
  }
}
