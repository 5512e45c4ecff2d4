import TransitAPI
import TransitKit
import TransitWeb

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
    try MCPServer(version: Program.version, app: BoardPage.app) { [options] in
      try Invocation.store(in: folder, options: options)
    }.serve()
  }
}
