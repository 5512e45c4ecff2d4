import Testing
import TransitKit
import TransitSystem

@testable import TransitTestSupport

@Suite struct SetupTests {
  private static let files = [
    "claude": [".claude/settings.json", ".mcp.json", "CLAUDE.md"],
    "codex": [".codex/config.toml", ".codex/hooks.json", "AGENTS.md"],
    "cursor": [".cursor/hooks.json", ".cursor/mcp.json", "AGENTS.md"],
    "gemini": [".gemini/settings.json", "GEMINI.md"],
    "vscode": [".github/hooks/transit.json", ".vscode/mcp.json", "AGENTS.md"],
  ]

  let sandbox: Sandbox
  let project: Clone

  init() throws {
    sandbox = try Sandbox()
    project = try sandbox.repository()
  }

  private var changes: [String] {
    get throws { try project.sh("git ls-files --others --modified").split(separator: "\n").map(String.init) }
  }

  @Test(arguments: files.keys) func itAddsOnceAndRemovesAll(host: String) throws {
    try project.sh("transit setup \(host) --dry-run")
    #expect(try changes == [])
    try project.sh("mkdir deep && cd deep && transit setup \(host) && cd .. && rmdir deep")
    let files = try #require(Self.files[host])
    #expect(try changes == files)
    try project.sh("git add -A && transit setup \(host) && transit setup && transit setup --remove --dry-run")
    #expect(try changes == [])
    let commands = try project.sh(
      "cat \(files.filter { $0.hasSuffix(".json") }.joined(separator: " ")) | jq -r '.. | .command? // empty'")
    let hook = try project.sh(#require(commands.lines.first { $0.contains("prime") }))
    let path = [
      "cursor": ".additional_context", "gemini": ".hookSpecificOutput.additionalContext",
      "vscode": ".hookSpecificOutput.additionalContext",
    ][host]
    #expect(try (path.map { try project.sh("jq -r " + $0, input: hook) } ?? hook) == project.sh("transit prime"))
    try project.sh("git reset -q && transit setup \(host) --remove")
    #expect(try project.sh("ls -A") == ".git\n.transit\ncode.txt")
  }

  @Test(arguments: [
    "{\n\t\"mcpServers\": {\n\t\t\"other\": {\"url\": \"http://x/*y*/\"} // Ours\n\t},\n\t\"n\": 1.50\n}",
    "\u{FEFF}{\r\n  // Theme\r\n  \"theme\": \"a\\\"b\",\r\n}\r\n",
    #"{"theme":"dark","hooks":{"SessionStart":[{"matcher":"startup","hooks":[{"type":"command","command":"make"}]}]}}"#,
    "/* Nothing yet */\n{\n}\n",
  ]) func allElseInAFileStays(text: String) throws {
    try project.write(".gemini/settings.json", text)
    try project.write("GEMINI.md", "# Rules\r\n\r\nBe kind.\r\n")
    try project.sh("chmod 600 .gemini/settings.json && transit setup")
    let written = try project.read(".gemini/settings.json")
    var rest = written.utf8[...]
    #expect(
      text.utf8.allSatisfy { byte in rest.firstIndex(of: byte).map { rest = rest[$0...].dropFirst() } != nil },
      "\(written)")
    #expect(
      try written.contains("\"transit\"") && written.contains("--hook gemini")
        && project.sh("stat -c %a .gemini/settings.json") == "600")
    if !text.contains("/") { #expect(try JSON(parsing: written.bytes)["hooks"]["SessionStart"].array?.count == 2) }
    try project.sh("transit setup gemini --remove")
    #expect(
      try project.read(".gemini/settings.json") == text.replacing("{\n}", with: "{}")
        && project.read("GEMINI.md") == "# Rules\r\n\r\nBe kind.\r\n")
  }

  @Test func anAdaptedEntryIsLeftAndOtherTablesStay() throws {
    let own =
      "model = 'x'\n\n[mcp_servers.\"transit\"]\ncommand = '/opt/transit'\nargs = [\n  'mcp',\n]\n\n[mcp_servers.transit.env]\nA = '1'\n"
    let other = "\n# Another\n[mcp_servers.transit-two]\ncommand = 'y'\n"
    try project.write(".codex/config.toml", own + other)
    try project.sh("transit setup codex")
    #expect(try project.read(".codex/config.toml") == own + other)
    try project.sh("transit setup codex --remove")
    #expect(try project.read(".codex/config.toml") == "model = 'x'\n" + other)
  }

  @Test(arguments: ["echo @AGENTS.md > CLAUDE.md", "ln -s AGENTS.md CLAUDE.md"]) func hostsShareOneGuide(script: String)
    throws
  {
    try project.sh("echo Rules > AGENTS.md && \(script) && transit setup claude codex cursor")
    for host in ["codex", "cursor", "claude"] {
      #expect(try project.sh("grep -c '^## Tasks' AGENTS.md") == "1")
      try project.sh("transit setup --remove " + host)
    }
    #expect(try project.read("AGENTS.md") == "Rules\n" && changes == ["AGENTS.md", "CLAUDE.md"])
  }

  @Test(arguments: [
    ("echo '{\"a\": }' > .mcp.json", ".mcp.json:1"),
    ("echo '{\"mcpServers\": []}' > .mcp.json", "where an object belongs"),
    ("echo '<!-- transit:begin -->' > CLAUDE.md", "CLAUDE.md:1"), ("ln -s ../.gitconfig CLAUDE.md", "link"),
    ("ln -s .git/config CLAUDE.md", "link"),
    ("ln -s .. .claude", "link"),
  ]) func aFileThatCannotBeKeptStopsAll(script: String, cause: String) throws {
    try project.sh(script + " && git add -A")
    #expect(try project.json("setup cursor claude")["hint"].string?.contains(cause) == true)
    #expect(try changes == [])
  }

  @Test(arguments: [
    ("claude", ".mcp.json", #"{"mcpServers": {"transit": {"command": "npx", "args": ["bus-times-mcp"]}}}"#),
    ("codex", ".codex/config.toml", "[mcp_servers.transit]\ncommand = 'buses'\nargs = ['mcp']\n"),
  ]) func anotherServerOfThatNameIsLeftAlone(host: String, path: String, text: String) throws {
    try project.write(path, text)
    #expect(try project.json("setup " + host)["hint"].string?.contains("another program's server") == true)
    try project.sh("transit setup --remove " + host)
    #expect(try project.read(path) == text)
  }

  @Test func marksInACodeFenceAreText() throws {
    let text = "```\n<!-- transit:begin -->\nMine\n<!-- transit:end -->\n```\n"
    try project.write("GEMINI.md", text)
    try project.sh("transit setup && grep -q '## Tasks' GEMINI.md && transit setup --remove")
    #expect(try project.read("GEMINI.md") == text)
  }

  @Test func withoutSignsAHostMustBeNamed() throws {
    try project.write("AGENTS.md", "Rules\n")
    #expect(
      try project.json("setup")["error"] == "INVALID_INPUT"
        && project.json("setup claud")["hint"].string?.contains("claude") == true)
  }
}
