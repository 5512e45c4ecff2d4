import TransitKit

@testable import TransitCLI

/// The parsers of the files in which an agent's host is set up.
extension FuzzedParser {
  static let hostFiles = FuzzedParser(name: "hosts") {
    [
      "{\r\n  // mine\r\n  \"mcpServers\": {\"a\": {\"command\": \"b\"}, /* x */},\r\n  \"hooks\": {\"SessionStart\": []}\r\n}",
      #"{"version": 1, "hooks": {"sessionStart": [{"matcher": "", "hooks": [{"command": "transit prime"}]}]}}"#,
      "model = \"\"\"\n[x]\n\"\"\"\n[mcp_servers.other] # mine\ncommand = 'a'\n",
      "# Notes\n```\n<!-- transit:begin -->\n```\n<!-- transit:begin -->\nold\n<!-- transit:end -->\n",
    ].map(\.bytes)
  } check: { bytes in
    let parts = [AgentHost.claude, .codex, .cursor].flatMap { [$0.server.part, $0.hook.part] }
    for part in parts + [GuideBlock(text: "Tasks are tracked with Transit.")] {
      _ = try? part.removing(from: bytes)
      guard let added = try? part.adding(to: bytes) else { continue }
      try promise("setting up twice is as setting up once", try part.adding(to: added) == added)
      _ = try part.removing(from: added)
    }
  }
}
