import TransitKit
import TransitSystem

/// `transit mcp`, past its handshake.
struct RunningAgentServer {
  private let process: RunningProcess

  init(in fixture: Fixture) throws {
    process = try Subprocess("transit", ["mcp", "-C", fixture.path], variables: fixture.variables).start()
    let client: JSON = ["name": "bench", "version": "1"]
    _ = try call("initialize", ["protocolVersion": "2025-06-18", "capabilities": [:], "clientInfo": client])
  }

  func time(query: String) throws -> Double {
    var result = JSON.null
    let elapsed = try milliseconds {
      result = try call("tools/call", ["name": "query_tasks", "arguments": ["query": .string(query)]])
    }
    guard result["structuredContent"]["tasks"].array?.count == 50 else {
      throw Failure(description: "mcp answered \(String(bytes: result.line().prefix(500)))")
    }
    return elapsed
  }

  func stop() { process.stop() }

  private func call(_ method: String, _ parameters: JSON) throws -> JSON {
    let request: JSON = ["jsonrpc": "2.0", "id": 1, "method": .string(method), "params": parameters]
    return try JSON(parsing: process.line(after: request.line()))["result"]
  }
}

/// `transit serve`, listening on loopback.
struct RunningWebServer {
  private let process: RunningProcess
  private let fixture: Fixture
  private let address: String
  private let token: String

  init(in fixture: Fixture) throws {
    self.fixture = fixture
    let arguments = ["serve", "--port", "0", "--offline", "--json", "-C", fixture.path]
    process = try Subprocess("transit", arguments, variables: fixture.variables).start()
    let announcement = try process.exchange([]) { output in (try? JSON(parsing: output)).map { _ in output.count } }
    guard let parts = try JSON(parsing: announcement ?? [])["url"].string?.pieces(separatedBy: "?"),
      let token = parts.last?.removingPrefix("token=")
    else { throw Failure(description: "serve gave no address") }
    address = parts[0]
    self.token = token
  }

  /// The time of the list view's request, as curl measures it.
  func time(query: String) throws -> Double {
    let input: JSON = ["query": .string(query)]
    let headers = "-H 'Authorization: Bearer \(token)' -H 'Content-Type: application/json'"
    let script = "curl -fsS --noproxy '*' \(headers) -d @- -o /dev/null -w %{time_total} \(address)api/page/list"
    return (Double(try fixture.sh(script, input: input.line())) ?? .infinity) * 1000
  }

  func stop() { process.stop() }
}

extension RunningProcess {
  fileprivate func line(after request: [UInt8]) throws -> [UInt8] {
    try exchange(request) { output in output.firstIndex(of: UInt8(ascii: "\n")).map { $0 + 1 } } ?? []
  }
}
