import TransitAPI
import TransitKit
import TransitTerminal

private let attachment = Option(
  "attachment", value: "NAME", "Take out this attachment; a TASK in place of TEXT says whose")
private let yes = Option("yes", short: "y", "Rewrite a shared board's history without asking")

extension Command {
  static let redact = Command(
    name: "redact", summary: "Take a secret out of every task",
    details: "A text of - reads standard input, which keeps it out of the shell's history. Letter case counts. "
      + "On a shared board it asks, rewrites the board's history and pushes that. Other clones then stop, until they sync with --accept. "
      + "Beside the code it makes a commit, and names the commits that still hold the secret.",
    operands: [Operand(name: "TEXT", count: 0...1)], options: [attachment, yes], writes: true,
    example: "redact hunter2secret"
  ) { call in
    let operation = RedactSecret(try call.redactionTarget()) {
      [console = call.console, isSure = call.has(yes)] question in
      if !isSure { try console.confirm(question, otherwise: "") }
    }
    try call.run(operation, text: \.lines)
  }
}

extension Invocation {
  fileprivate func redactionTarget() throws -> RedactionTarget {
    guard let name = self[attachment] else {
      guard let given = operands.first else {
        throw arguments.failure("TEXT is missing. Give the secret, - or --attachment NAME.")
      }
      return .text(try Secret(text(given, as: "secret")))
    }
    guard let other = operands.first else { return .attachment(name, of: nil) }
    // The two can come in either order.
    let isTaskFirst =
      (try? store.task(TaskReference(parsing: name))) != nil && (try? store.task(TaskReference(parsing: other))) == nil
    return .attachment(isTaskFirst ? other : name, of: try TaskReference(parsing: isTaskFirst ? name : other))
  }
}

extension RedactionReport {
  fileprivate var lines: [Line] {
    guard hasFoundAny else { return ["No task holds that, and no commit of one. Letter case and spaces count."] }
    var lines = [files.isEmpty ? "No task holds that now." : Line("Took it out of \(files.count.counted("file")).")]
    if rewrittenCommits > 0 {
      lines.append(
        Line("Rewrote \(rewrittenCommits.counted("commit")) of the board\(remote.map { ", here and on " + $0 } ?? "").")
      )
      if remote != nil { lines.append("In every other clone, run: transit sync --accept") }
      lines.append("To drop the old commits from a clone at once, run: git gc --prune=now")
    }
    if !remainingCommits.isEmpty {
      lines.append(
        "These commits still hold it. They are on branches that are yours to rewrite, as with git filter-repo:")
      lines += table(remainingCommits.map { [Line(String($0.commit.prefix(12)), .bold), Line($0.subject)] }, indent: 2)
    }
    return lines + [Line(RedactSecret.advice, .bold)]
  }
}
