import TransitKit
import TransitMCP

extension Command {
  static let mcp = Command(
    name: "mcp", summary: "Serve the tasks to an agent, over MCP on standard input and output",
    details: "It writes to the worktree that it was started in, or the one that -C names.", writes: true,
    example: "mcp --as builder"
  ) { call in
    var options = call.options
    options.allowsPrompts = false
    options.watchFiles()
    let folder = call.namedFolder
    try Server(version: Program.version) { [options] in try Invocation.store(in: folder, options: options) }.serve()
  }
}
