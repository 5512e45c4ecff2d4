import TransitAPI
import TransitKit
import TransitTerminal

private let base = Option("base", value: "REV", kind: .branch, "Also refuse what must not be merged into REV")
private let format = Option("format", value: "FORMAT", choices: ["text", "github"], "text, or github for annotations")
private let withTodos = Option("todos", "Also refuse a TODO(T-42) in the code whose task has ended or does not exist")
private let fix = Option("fix", "Mend what can be mended")

extension Command {
  static let check = Command(
    name: "check", summary: "Validate the files, for CI",
    details:
      "It is offline and read-only. With --base it also fails on a deleted task, a changed id, and a number that collides with the base "
      + "or contradicts the counter.",
    options: [base, withTodos, format], staysLocal: true, example: "check --base origin/main"
  ) { call in
    let isGitHub = try call.choice(format) == "github"
    let report = try call.run(CheckStore(against: call[base], withTodos: call.has(withTodos))) { report in
      report.problems.map { level, problem in
        guard !isGitHub else { return Line(annotation(level, problem)) }
        return Line("\(problem.path):\(problem.line): ")
          + Line(level + ": ", Style(.bold, color: level == "error" ? .red : .amber))
          + Line(problem.message.commandLineText)
      } + [Line(report.verdict)]
    }
    if !report.errors.isEmpty { throw QuietFailure() }
  }

  static let doctor = Command(
    name: "doctor", summary: "Diagnose and repair this clone",
    details:
      "It looks at locks, git's set-up, twin files and the counter. It never removes a lock that is not Transit's.",
    options: [fix],
    writes: true, example: "doctor --fix"
  ) { call in
    let findings = try call.run(DiagnoseClone(fixing: call.has(fix)), text: lines(of:))
    if !findings.allSatisfy(\.isFixed) { throw QuietFailure() }
  }

  private static func lines(of findings: [DoctorFinding]) -> [Line] {
    guard !findings.isEmpty else { return ["Nothing is wrong."] }
    let lines = findings.flatMap { finding in
      let mark =
        finding.isFixed ? Line("fixed: ", Style(.bold, color: .green)) : Line("problem: ", Style(.bold, color: .red))
      return [mark + Line(finding.diagnosis.commandLineText), Line("  " + finding.treatment.commandLineText, .dim)]
    }
    let canMendMore = findings.contains { $0.isFixable && !$0.isFixed }
    return lines + (canMendMore ? ["To have Transit mend what it can, run: transit doctor --fix"] : [])
  }

  /// A GitHub Actions workflow command, escaped so that a file's name or text cannot add another.
  private static func annotation(_ level: String, _ problem: FileProblem) -> String {
    let path = problem.path.replacing("%", with: "%25").replacing(",", with: "%2C").replacing(":", with: "%3A")
    return
      "::\(level) file=\(path),line=\(problem.line)::\(problem.message.commandLineText.replacing("%", with: "%25"))"
  }
}
