import TransitKit

/// A program that runs a coding agent, and where it looks in a project.
enum AgentHost: String, CaseIterable {
  case claude, codex, cursor, gemini, vscode

  static var names: [String] { allCases.map(\.rawValue) }

  var title: String {
    switch self {
    case .claude: "Claude Code"
    case .codex: "Codex"
    case .cursor: "Cursor"
    case .gemini: "Gemini CLI"
    case .vscode: "VS Code"
    }
  }

  /// Paths that show that a project uses it. `AGENTS.md` is none, since so many read it.
  var signs: [String] {
    switch self {
    case .claude: [".claude", "CLAUDE.md", ".mcp.json"]
    case .codex: [".codex"]
    case .cursor: [".cursor", ".cursorrules"]
    case .gemini: [".gemini", "GEMINI.md"]
    case .vscode: [".vscode", ".github/copilot-instructions.md"]
    }
  }

  /// The file of instructions that it reads.
  var instructions: String {
    switch self {
    case .claude: "CLAUDE.md"
    case .gemini: "GEMINI.md"
    case .codex, .cursor, .vscode: "AGENTS.md"
    }
  }

  var server: (path: String, part: any FilePart) {
    let plain: JSON = ["command": "transit", "args": ["mcp"]]
    // An editor may start its servers in any folder.
    let placed: JSON = ["type": "stdio", "command": "transit", "args": ["-C", "${workspaceFolder}", "mcp"]]
    return switch self {
    case .claude: (".mcp.json", ServerEntry(list: "mcpServers", value: plain))
    case .codex: (".codex/config.toml", ServerTable())
    case .cursor: (".cursor/mcp.json", ServerEntry(list: "mcpServers", value: placed))
    case .gemini: (".gemini/settings.json", ServerEntry(list: "mcpServers", value: plain))
    case .vscode: (".vscode/mcp.json", ServerEntry(list: "servers", value: placed))
    }
  }

  var hook: (path: String, part: any FilePart) {
    let command = "transit prime" + (hookOutput("") == nil ? "" : " --hook " + rawValue)
    let item: JSON = ["type": "command", "command": .string(command)]
    let grouped = HookEntry(event: "SessionStart", value: ["hooks": [item]])
    return switch self {
    case .claude: (".claude/settings.json", grouped)
    case .codex: (".codex/hooks.json", grouped)
    case .cursor:
      (
        ".cursor/hooks.json",
        HookEntry(event: "sessionStart", value: ["command": .string(command)], version: 1)
      )
    case .gemini: (".gemini/settings.json", grouped)
    case .vscode: (".github/hooks/transit.json", HookEntry(event: "SessionStart", value: item))
    }
  }

  /// What a hook must print for the agent to see a text; nil if that is the text itself.
  func hookOutput(_ text: String) -> JSON? {
    switch self {
    case .claude, .codex: nil
    case .cursor: ["additional_context": .string(text)]
    case .gemini, .vscode:
      ["hookSpecificOutput": ["hookEventName": "SessionStart", "additionalContext": .string(text)]]
    }
  }
}
