import TransitAPI
import TransitKit

/// How an agent works with the command line.
struct Guide {
  private let workflow: Workflow

  init(to workflow: Workflow) { self.workflow = workflow }

  private var task: String { workflow.handle(42) }
  private var gates: [String] { workflow.adviceOnGates.map { "- " + $0 } }

  /// The shortest form, for the start of a session.
  var brief: [String] {
    [
      "Tasks are tracked with `transit`. Pass --as NAME to every command, with a name that no other agent has.",
      "- Take work: transit next --claim --resume --lease 30m. If there is none, stop.",
      "- " + workflow.adviceOnReadiness,
      "- Keep it: transit renew. On CLAIM_LOST, stop work on that task.",
      "- Read: transit show \(task). Note: transit comment \(task) TEXT",
      "- Notes on a task that has an issue become public there, except with comment --no-bridge.",
      "- Other work that you find: transit add NAME --discovered-from \(task)",
      "- Finish: commit with \"Fixes \(task)\", then transit move \(task) \(workflow.handover) -m SUMMARY",
      "- Stuck: transit ask \(task) QUESTION, or transit release \(task) --failed -m WHY",
      "- Short JSON: --fields displayId,name,status",
    ] + gates
  }

  /// For a command that a run has started on one task.
  func lines(forRunOf task: String) -> [String] {
    [
      "\(task) is claimed for you, and its lease is renewed. Work only on it, in this folder. Claim nothing, and pass no --as.",
      "- Read: transit show \(task). Note: transit comment \(task) TEXT",
      "- Notes on a task that has an issue become public there, except with comment --no-bridge.",
      "- Other work that you find: transit add NAME --discovered-from \(task)",
      "- Finish: commit with \"Fixes \(task)\" if git lets you, leave a note on what you did, and exit. That hands it over.",
      "- Stuck: transit ask \(task) QUESTION, or transit release \(task) --failed -m WHY. Then exit.",
      "- Leave .transit alone: git clean would remove notes that wait there.",
    ] + gates
  }

  /// For a file of instructions, in Markdown.
  var document: String {
    let type = workflow.types.first { $0 == .bug } ?? workflow.usualType
    let ending = workflow.handover.isTerminal ? "" : " A person moves it to `\(workflow.first(near: .done))`."
    return """
      ## Tasks

      Tasks are tracked with Transit. Change them with `transit` or its MCP tools, not by hand. Each change is
      committed by itself. Pass `--as NAME` to every command, with a name that no other agent has: agents with one
      name share their claims. Add `--json` for JSON, or `--fields displayId,name,status` for less of it.

      - Start with `transit prime`. It shows your claims, and what is ready.
      - If `TRANSIT_TASK` is set, that task is claimed for you. Work only on it, claim nothing, and pass no `--as`.
      - Take work: `transit next --claim --resume --lease 30m`. If there is no task, stop.
      - \(workflow.adviceOnReadiness)
      - Read it: `transit show \(task)`. Look around: `transit list`, `transit search WORDS`.
      - Leave notes: `transit comment \(task) "What you found or decided"`.
      - Keep the task: run `transit renew` before the lease runs out.
      - If `show` names an issue, notes become public there, those of `-m` too, except with `comment --no-bridge`.
      - If a command fails with `CLAIM_LOST`, or says that you have lost your claim, stop work on that task.
      - Record other work that you find: `transit add "Its name" -t \(type) -d "Details" --discovered-from \(task)`.
      - Split large work: `transit add "A step" --parent \(task)`. Tick what you finish: `transit tick \(task) 1`.
      - If you must wait: `transit edit \(task) --blocked-by \(workflow.handle(7))`, and give the task back.
      - If a person must decide: `transit ask \(task) "Your question"`. That frees the task.
      - Write `Fixes \(task)` in the commit that finishes the task.
      - Hand over: `transit move \(task) \(workflow.handover) -m "What you did"`.\(ending)\(gates.map { "\n" + $0 }.joined())
      - Give it back: `transit release \(task)`. If you tried and failed, add `--failed -m "Why"`.

      """
  }
}
