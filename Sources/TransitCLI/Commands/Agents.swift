import TransitAPI
import TransitKit

private let hook = Option(
  "hook", value: "HOST", choices: AgentHost.names, "Print it as that host wants it from a session's first hook")

extension Command {
  static let prime = Command(
    name: "prime", summary: "Print what a fresh agent needs: how to work here, its claims and what is ready",
    details:
      "It is under 2 KB for a store of any size, and asks the remote only in a fresh clone, for the claims. Give --as the name that the agent claims under.",
    options: [hook], example: "prime --as builder"
  ) { call in
    let host = try call.choice(hook).flatMap(AgentHost.init)
    let guide = Guide(to: try call.store.workflow())
    let briefing = try Briefing(
      of: call.store, guide: call.options.taskOfRun.map(guide.lines(forRunOf:)) ?? guide.brief)
    if let output = host?.hookOutput(briefing.text) { return try call.console.print(asItIs: output) }
    try call.console.isJSON ? call.console.print(briefing.json) : call.console.print(document: briefing.text)
  }

  static let agentGuide = Command(
    name: "agent-guide", summary: "Print a short guide for AGENTS.md", example: "agent-guide >> AGENTS.md"
  ) { call in try call.console.print(document: "\n" + Guide(to: (try? call.store.workflow()) ?? .standard).document) }
}
