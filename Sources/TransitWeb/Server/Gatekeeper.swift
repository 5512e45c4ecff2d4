import TransitAPI
import TransitKit

/// Decides who may ask.
protocol Gatekeeper: Sendable {
  func admit(_ request: HTTPRequest) -> Admission
}

enum Admission {
  case visitor(Visitor)
  /// A refusal, or the end of a sign-in.
  case answered(HTTPResponse)
}

/// Someone who may use the board.
struct Visitor: Sendable {
  /// Nil for the clone's own user.
  var guest: Guest?
  var isViewer = false
  var isAdmitted: @Sendable () -> Bool = { true }
  /// Counts a write, and says whether it may be made now.
  var mayWrite: @Sendable () -> Bool = { true }
  /// What to set with the page.
  var cookie: String?
}

extension HTTPRequest {
  var isForPage: Bool { method == .get && path == "/" }
}

extension HTTPResponse {
  static func json(_ status: Int32, _ json: JSON) -> HTTPResponse {
    HTTPResponse(status, type: "application/json", body: json.line())
  }

  static func refusal(_ status: Int32, _ hint: String, adding headers: [String: String] = [:]) -> HTTPResponse {
    var response = json(status, TransitError(.invalidInput, hint).json)
    response.headers.merge(headers) { $1 }
    return response
  }

  /// For a person, in place of the page.
  static func advice(_ status: Int32, _ text: String) -> HTTPResponse {
    HTTPResponse(status, type: "text/plain; charset=utf-8", body: (text + "\n").bytes)
  }
}
