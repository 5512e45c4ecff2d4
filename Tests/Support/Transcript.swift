import TransitKit
import TransitSystem

/// Commands after `$ `, each with its output, its errors after `! `, and an exit status other than 0.
struct Transcript {
  struct Step {
    let command: String
    var output = ""
    var errors = ""
    var status: Int32 = 0

    var text: String {
      let marked = errors.lines.dropLast().map { "! \($0)\n" }.joined()
      return "$ \(command)\n\(output)\(marked)\(status == 0 ? "" : "[exit \(status)]\n")"
    }
  }

  private(set) var steps: [Step] = []

  var text: String { steps.map(\.text).joined() }

  init(file: String) throws {
    guard let bytes = try Files.read(file) else { throw Failure(description: "\(file) is missing") }
    for line in String(bytes: bytes).lines.dropLast() {
      let last = steps.count - 1
      if let command = line.removingPrefix("$ ") {
        steps.append(Step(command: command))
      } else if let status = line.removingPrefix("[exit ")?.removingSuffix("]").flatMap({ Int32($0) }) {
        steps[last].status = status
      } else if let error = line.removingPrefix("! ") {
        steps[last].errors += error + "\n"
      } else {
        steps[last].output += line + "\n"
      }
    }
  }

  /// What the commands give now, in an empty folder, a minute apart and with a seed each.
  ///
  /// - Parameter skipped: Commands that are not run, and keep their results.
  func replayed(skipping skipped: Set<String> = []) throws -> Transcript {
    let sandbox = try Sandbox()
    var replay = self
    for (index, step) in steps.enumerated() where !skipped.contains(step.command) {
      let clone = try sandbox.folder("a").at(index * 60).setting(["HARNESS_SEED": String(index), "COLUMNS": "110"])
      let result = try clone.attempt(step.command)
      replay.steps[index] = Step(
        command: step.command, output: result.text.replacing(sandbox.root, with: "~"),
        errors: result.errorText.replacing(sandbox.root, with: "~"), status: Int32(result.status))
    }
    return replay
  }
}
