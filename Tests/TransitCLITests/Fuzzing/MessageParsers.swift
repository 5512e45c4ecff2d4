import TransitKit

@testable import TransitAPI
@testable import TransitBridge
@testable import TransitCLI
@testable import TransitGit

/// The parsers of what other programs send: a shell, an MCP host, git and a forge.
extension FuzzedParser {
  static let messages = FuzzedParser(name: "messages") {
    [
      "add\0--project=Web\0-tbug\0-C\0x\0--\0name",
      #"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_task","arguments":{}}}"#,
      "100644 a\0aaaaaaaaaaaaaaaaaaaa40000 b\0bbbbbbbbbbbbbbbbbbbb",
      "tree \(String(repeating: "a", count: 40))\nauthor A <a@b> 1 +0100\n\nhttps://u:p@h/x",
      "HTTP/1.1 429 No\r\nDate: Sun, 08 Feb 2026 10:30:00 GMT\r\nX-RateLimit-Reset: 9\r\nLink: <a>; rel=\"next\"\r\n",
      "https://forge.example:8443/api/v3",
      "packet: push< \(String(repeating: "a", count: 40)) refs/heads/main\\0atomic\npacket: push< 0000\n",
    ].map(\.bytes)
  } check: { bytes in
    let text = String(bytes: bytes)
    if let arguments = try? Arguments(text.pieces(separatedBy: "\0")) {
      try promise("arguments name a command", !arguments.command.name.isEmpty)
    }
    let server = MCPServer(version: "1", app: "") { throw TransitError(.notAStore, "none") }
    if let reply = server.reply(to: bytes) { try promise("a reply is JSON-RPC", reply["jsonrpc"] == "2.0") }
    try checkAsGitOutput(bytes)
    try checkAsForgeAnswer(text)
  }

  private static func checkAsGitOutput(_ bytes: [UInt8]) throws {
    try promise("a listing has an end", RefListing(trace: bytes) == nil || bytes.firstRange(of: "0000".utf8) != nil)
    if let tree = try? Tree(content: bytes, idLength: 20) {
      let written = try Tree(content: tree.content, idLength: 20)
      try promise("a tree keeps its entries", written.items.count == tree.items.count)
    }
    if let commit = try? Commit(ObjectID(bytes: [1]), content: bytes) {
      try promise("a commit has a tree", commit.tree.bytes.count >= 20)
    }
    try promise("git's message holds no escape sequence", !GitError.tidy(String(bytes: bytes)).utf8.contains(escape))
  }

  private static func checkAsForgeAnswer(_ text: String) throws {
    let response = HTTPResponse(head: text, body: text.bytes)
    if let seconds = response.rateLimitSeconds(at: Timestamp(seconds: 0)) {
      try promise("a rate limit asks for a wait", seconds > 0)
    }
    if let link = response.nextLink { try promise("a link ends at its bracket", !link.contains(">")) }
    if let endpoint = try? Endpoint(parsing: text) {
      try promise("a token stays with its host", !endpoint.holds(endpoint.origin + ".example/"))
    }
  }
}
