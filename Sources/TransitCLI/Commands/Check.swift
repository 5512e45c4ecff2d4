import TransitAPI
import TransitKit
import TransitTerminal

private let base = Option("base", value: "REV", kind: .branch, "Also refuse what must not be merged into REV")
private let format = Option("format", value: "FORMAT", choices: ["text", "github"], "text, or github for annotations")
private let fix = Option("fix", "Mend what can be mended")

extension Command {
  static let check = Command(
    name: "check", summary: "Validate the files, for CI",
    details:
      "It is offline and read-only. With --base it also fails on a deleted task, a changed id, and a number that collides with the base "
      + "or contradicts the counter.",
    options: [base, format], staysLocal: true, example: "check --base origin/main"
  ) { call in
    let isGitHub = try call.choice(format) == "github"
    let report = try call.store.check(against: call[base])
    let problems =
      report.errors.map { (level: "error", problem: $0) } + report.warnings.map { (level: "warning", problem: $0) }
    let counts =
      "\(report.taskCount.counted("task")), \(report.projectCount.counted("project")) and \(report.commentCount.counted("comment"))"
    let verdict =
      report.errors.isEmpty
      ? "Checked \(counts): all valid." : "Checked \(counts): \(report.errors.count.counted("problem"))."
    var json: JSONObject = [
      "ok": .bool(report.errors.isEmpty),
      "problems": .array(
        problems.map {
          [
            "level": .string($0), "path": .string($1.path), "line": JSON($1.line),
            "message": .string($1.message.commandLineText),
          ]
        }),
    ]
    if let first = report.errors.first {
      json.members +=
        TransitError(.damagedFile, advising: "\(verdict) The first is \(first.placed).").json.object?.members ?? []
    }
    let lines = problems.map { level, problem in
      guard !isGitHub else { return Line(annotation(level, problem)) }
      return Line("\(problem.path):\(problem.line): ")
        + Line(level + ": ", Style(.bold, color: level == "error" ? .red : .amber))
        + Line(problem.message.commandLineText)
    }
    try call.console.print(json: .object(json), text: lines + [Line(verdict)])
    if !report.errors.isEmpty { throw QuietFailure() }
  }

  static let doctor = Command(
    name: "doctor", summary: "Diagnose and repair this clone",
    details:
      "It looks at locks, git's set-up, twin files and the counter. It never removes a lock that is not Transit's.",
    options: [fix],
    writes: true, example: "doctor --fix"
  ) { call in
    let findings = try call.store.doctor(fixing: call.has(fix))
    let open = findings.filter { !$0.isFixed }
    var lines = findings.flatMap { finding in
      let mark =
        finding.isFixed ? Line("fixed: ", Style(.bold, color: .green)) : Line("problem: ", Style(.bold, color: .red))
      return [mark + Line(finding.diagnosis.commandLineText), Line("  " + finding.treatment.commandLineText, .dim)]
    }
    if open.contains(where: \.isFixable) { lines.append("To have Transit mend what it can, run: transit doctor --fix") }
    let json = findings.map { finding -> JSON in
      [
        "problem": .string(finding.diagnosis.commandLineText), "remedy": .string(finding.treatment.commandLineText),
        "fixable": .bool(finding.isFixable),
        "fixed": .bool(finding.isFixed),
      ]
    }
    try call.console.print(
      json: ["ok": .bool(open.isEmpty), "findings": .array(json)],
      text: findings.isEmpty ? ["Nothing is wrong."] : lines)
    if !open.isEmpty { throw QuietFailure() }
  }

  /// A GitHub Actions workflow command, escaped so that a file's name or text cannot add another.
  private static func annotation(_ level: String, _ problem: FileProblem) -> String {
    let path = problem.path.replacing("%", with: "%25").replacing(",", with: "%2C").replacing(":", with: "%3A")
    return
      "::\(level) file=\(path),line=\(problem.line)::\(problem.message.commandLineText.replacing("%", with: "%25"))"
  }
}
