import Testing
import TransitKit

@testable import TransitTestSupport
@testable import TransitWeb

@Suite struct GateTests {
  let gate = Gate(port: 8123)

  private func request(_ method: HTTPRequest.Method = .post, _ headers: [String: String], token: String? = nil)
    -> HTTPRequest
  {
    HTTPRequest(method: method, path: "/", parameters: token.map { ["token": $0] } ?? [:], headers: headers, body: [])
  }

  @Test func onlyItsOwnPageMayAsk() {
    #expect(gate.isFromHere(request(.post, ["host": "localhost:8123", "origin": "http://localhost:8123"])))
    #expect(!gate.isFromHere(request(.post, ["host": "localhost:8123", "origin": "http://localhost:9"])))
    #expect(!gate.isFromHere(request(.get, ["host": "example.com:8123"])))
    #expect(!gate.isFromHere(request(.get, [:])))
  }

  @Test func aTokenInTheAddressOnlyReads() {
    #expect(gate.hasToken(request(.post, ["authorization": "Bearer " + gate.token])))
    #expect(gate.hasToken(request(.get, [:], token: gate.token)))
    #expect(!gate.hasToken(request(.post, [:], token: gate.token)))
    #expect(!gate.hasToken(request(.post, ["authorization": "Bearer " + Gate.secret()])))
  }

  @Test func theCookieIsNoToken() {
    let asking = request(.get, ["cookie": gate.cookie])
    #expect(gate.hasPass(asking))
    #expect(!gate.hasToken(asking))
  }
}
