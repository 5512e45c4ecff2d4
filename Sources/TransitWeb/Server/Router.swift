import TransitAPI
import TransitKit
import TransitSystem

/// Answers one request.
struct Router: Sendable {
  let gate: Gate
  let live: LiveStore

  func answer(_ request: HTTPRequest) -> HTTPResponse {
    var response = route(request)
    let always = [
      "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer",
      "Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin",
      "Content-Security-Policy": Self.policy,
    ]
    response.headers.merge(always) { own, _ in own }
    return response
  }

  private static let policy = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

  private func route(_ request: HTTPRequest) -> HTTPResponse {
    guard gate.isFromHere(request) else {
      return .refusal(403, "This server answers only its own page, at 127.0.0.1 or localhost.")
    }
    let isPage = request.method == .get && request.path == "/"
    guard gate.hasToken(request) || (isPage && gate.hasPass(request)) else { return unauthorized(isPage: isPage) }
    if isPage { return page }
    if request.method == .get, request.path == "/api/events" { return live.stream }
    let intent = request.path.removingPrefix("/api/intent/")
    guard let name = intent ?? request.path.removingPrefix("/api/page/") else {
      return .refusal(404, "There is nothing at \(request.path.quoted). Expected /api/intent/NAME or /api/events.")
    }
    guard request.method == .post else {
      return .refusal(405, "An intent takes a POST, with its input as JSON.", adding: ["Allow": "POST"])
    }
    do {
      let work =
        try intent == nil
        ? PageCall.work(named: name, input: input(of: request), live: live)
        : work(ofIntent: name, input: input(of: request))
      guard !(work.writes && live.isReadOnly) else {
        return .refusal(403, "This board is read-only. To change it, serve it without --read-only.")
      }
      let (result, change) = try live.perform(work)
      var response = HTTPResponse.json(200, result)
      response.headers["Transit-Change"] = change
      return response
    } catch {
      let failure = TransitError(wrapping: error)
      return .json(Self.status(of: failure.code), failure.json)
    }
  }

  private func work(ofIntent name: String, input: JSON) throws -> Work {
    let step = try Intent.named(name).step(for: input)
    return Work(writes: step.writes, run: step.run(on:))
  }

  private func input(of request: HTTPRequest) throws -> JSON {
    request.body.isEmpty ? [:] : try Intent.input(parsing: request.body)
  }

  private func unauthorized(isPage: Bool) -> HTTPResponse {
    let advice = "Open the whole address that transit serve printed, with its token."
    guard !isPage else { return HTTPResponse(401, type: "text/plain; charset=utf-8", body: (advice + "\n").bytes) }
    return .refusal(
      401, "The token is missing or wrong. Send the one that transit serve printed, as Authorization: Bearer TOKEN.",
      adding: ["WWW-Authenticate": "Bearer"])
  }

  /// It holds no task data.
  private var page: HTTPResponse {
    let scripts = [
      PackageResources.api_js, PackageResources.state_js, PackageResources.dialogs_js, PackageResources.editing_js,
      PackageResources.changes_js, PackageResources.querybox_js, PackageResources.dragging_js,
      PackageResources.cards_js,
      PackageResources.planning_js, PackageResources.sprints_js, PackageResources.taskfields_js,
      PackageResources.taskpage_js,
      PackageResources.commands_js,
      PackageResources.shell_js,
    ]
    let nonce = Gate.secret()
    var document = PageDocument(kind: "served", data: ["readOnly": .bool(live.isReadOnly)], scripts: scripts)
    document.styles = [PackageResources.serve_css]
    document.nonce = nonce
    var response = HTTPResponse(200, type: "text/html; charset=utf-8", body: document.html.bytes)
    let permits = "script-src 'nonce-\(nonce)'; style-src 'nonce-\(nonce)'; connect-src 'self'; img-src data:"
    response.headers["Content-Security-Policy"] = "\(Self.policy); \(permits)"
    response.headers["Set-Cookie"] = gate.cookie
    return response
  }

  private static func status(of code: TransitError.Code) -> Int32 {
    switch code {
    case .taskNotFound, .projectNotFound, .milestoneNotFound, .sprintNotFound: 404
    case .invalidInput, .invalidStatus, .invalidType, .ambiguousTask, .ambiguousProject, .ambiguousMilestone: 400
    case .preconditionFailed, .gateFailed, .taskClaimed, .claimLost, .needsGit: 409
    case .repositoryBusy, .syncFailed: 503
    default: 500
    }
  }
}

/// What a request asks of the store.
struct Work {
  let writes: Bool
  let run: (TaskStore) throws -> JSON
}

extension HTTPResponse {
  fileprivate static func json(_ status: Int32, _ json: JSON) -> HTTPResponse {
    HTTPResponse(status, type: "application/json", body: json.line())
  }

  fileprivate static func refusal(_ status: Int32, _ hint: String, adding headers: [String: String] = [:])
    -> HTTPResponse
  {
    var response = json(status, TransitError(.invalidInput, hint).json)
    response.headers.merge(headers) { $1 }
    return response
  }
}
