import TransitAPI
import TransitKit

extension Command {
  static let prime = Command(
    name: "prime", summary: "Print what a fresh agent needs: how to work here, its claims and what is ready",
    details:
      "It is under 2 KB for a store of any size, and asks the remote only in a fresh clone, for the claims. Give --as the name that the agent claims under.",
    example: "prime --as builder"
  ) { call in
    let workflow = try call.store.workflow()
    let task = workflow.handle(42)
    let guide =
      [
        "Tasks are tracked with `transit`. Pass --as NAME to every command, with a name that no other agent has.",
        "- Take work: transit next --claim --resume --lease 30m. If there is none, stop.",
        "- Keep it: transit renew. On CLAIM_LOST, stop work on that task.",
        "- Read: transit show \(task). Note: transit comment \(task) TEXT",
        "- Notes on a task that has an issue become public there, except with comment --no-bridge.",
        "- Other work that you find: transit add NAME --discovered-from \(task)",
        "- Finish: commit with \"Fixes \(task)\", then transit move \(task) \(workflow.handover) -m SUMMARY",
        "- Give up: transit release \(task). Short JSON: --fields displayId,name,status",
      ] + workflow.adviceOnGates.map { "- " + $0 }
    let briefing = try Briefing(of: call.store, guide: guide)
    if call.console.isJSON {
      try call.console.print(briefing.json)
    } else {
      try call.console.print(document: briefing.text)
    }
  }

  static let agentGuide = Command(
    name: "agent-guide", summary: "Print a short guide for AGENTS.md", example: "agent-guide >> AGENTS.md"
  ) { call in
    let workflow = (try? call.store.workflow()) ?? .standard
    let task = workflow.handle(42)
    let type = workflow.types.first { $0 == .bug } ?? workflow.usualType
    let ending = workflow.handover.isTerminal ? "" : " A person moves it to `\(workflow.first(near: .done))`."
    try call.console.print(
      document: """

        ## Tasks

        Tasks are tracked with Transit. Change them with `transit` or its MCP tools, not by hand. Each change is
        committed by itself. Pass `--as NAME` to every command, with a name that no other agent has: agents with one
        name share their claims. Add `--json` for JSON, or `--fields displayId,name,status` for less of it.

        - Start with `transit prime`. It shows your claims, and what is ready.
        - Take work: `transit next --claim --resume --lease 30m`. If there is no task, stop.
        - Read it: `transit show \(task)`. Look around: `transit list`, `transit search WORDS`.
        - Leave notes: `transit comment \(task) "What you found or decided"`.
        - Keep the task: run `transit renew` before the lease runs out.
        - If `show` names an issue, notes become public there, those of `-m` too, except with `comment --no-bridge`.
        - If a command fails with `CLAIM_LOST`, or says that you have lost your claim, stop work on that task.
        - Record other work that you find: `transit add "Its name" -t \(type) -d "Details" --discovered-from \(task)`.
        - Split large work: `transit add "A step" --parent \(task)`. Tick what you finish: `transit tick \(task) 1`.
        - If you must wait: `transit edit \(task) --blocked-by \(workflow.handle(7))`.
        - Write `Fixes \(task)` in the commit that finishes the task.
        - Hand over: `transit move \(task) \(workflow.handover) -m "What you did"`.\(ending)\(workflow.adviceOnGates.map { "\n- " + $0 }.joined())
        - Give it back: `transit release \(task)`.

        """)
  }
}
