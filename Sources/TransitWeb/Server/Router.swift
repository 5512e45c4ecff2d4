import TransitAPI
import TransitKit
import TransitSystem

/// Answers one request.
struct Router: Sendable {
  let gate: any Gatekeeper
  let live: LiveStore
  private let shared = SharedAnswers()

  init(gate: any Gatekeeper, live: LiveStore) { (self.gate, self.live) = (gate, live) }

  func answer(_ request: HTTPRequest) -> HTTPResponse {
    var response: HTTPResponse
    switch gate.admit(request) {
    case .answered(let answer): response = answer
    case .visitor(var visitor):
      visitor.isViewer = visitor.isViewer || live.isReadOnly
      do { response = try route(request, from: visitor) } catch {
        response = failure(TransitError(wrapping: error), for: visitor)
      }
    }
    let always = [
      "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer",
      "Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin",
      "Content-Security-Policy": HTTPResponse.policy,
    ]
    response.headers.merge(always) { own, _ in own }
    return response
  }

  private func route(_ request: HTTPRequest, from visitor: Visitor) throws -> HTTPResponse {
    if request.isForPage { return .page(for: visitor) }
    if request.method == .get, request.path == "/api/events" { return live.stream(to: visitor) }
    if request.method == .get, request.path == "/api/attachment" {
      let wanted = GetAttachment(
        named: request.parameters["name"] ?? "", on: try TaskReference(parsing: request.parameters["task"] ?? ""))
      return try live.store(for: visitor.guest, isHeard: false).answer(wanted) { output, _ in
        .file(output.content, named: output.attachment.name)
      }
    }
    let intent = request.path.removingPrefix("/api/intent/")
    guard let name = intent ?? request.path.removingPrefix("/api/page/") else {
      return .refusal(404, "There is nothing at \(request.path.quoted). Expected /api/intent/NAME or /api/events.")
    }
    guard request.method == .post else {
      return .refusal(405, "An intent takes a POST, with its input as JSON.", adding: ["Allow": "POST"])
    }
    let input = request.body.isEmpty ? [:] : try Intent.input(parsing: request.body)
    let work =
      try intent == nil
      ? PageCall.work(named: name, input: input, live: live, for: visitor.guest) : Work(ofIntent: name, input: input)
    if work.writes, let refusal = refusal(ofWriteBy: visitor) { return refusal }
    if work.isSameForAll {
      let body = try shared.answer(to: name.bytes + request.body) {
        try live.perform(work, for: visitor.guest).result.line()
      }
      return HTTPResponse(200, type: "application/json", body: body)
    }
    let (result, change) = try live.perform(work, for: visitor.guest)
    var response = HTTPResponse.json(200, result)
    response.headers["Transit-Change"] = change
    return response
  }

  private func refusal(ofWriteBy visitor: Visitor) -> HTTPResponse? {
    guard !visitor.isViewer else {
      let advice = visitor.guest == nil ? "serve it without --read-only" : "ask whoever runs it"
      return .refusal(403, "This board is read-only\(visitor.guest == nil ? "" : " for you"). To change it, \(advice).")
    }
    guard !visitor.mayWrite() else { return nil }
    return .refusal(
      429, "That is too many changes in a short time, so this one was not made. Wait a moment, and try again.",
      adding: ["Retry-After": "1"])
  }

  /// A guest can do nothing about git or the server's files, and is told nothing of either.
  private func failure(_ error: TransitError, for visitor: Visitor) -> HTTPResponse {
    let status = Self.status(of: error.code)
    guard visitor.guest != nil else { return .json(status, error.json) }
    var hint = error.hint
    if status >= 500 || error.code == .needsGit {
      live.log(error.commandLineHint)
      hint = "The board could not do that just now. Try again, and if it goes on, tell whoever runs the board."
    } else if error.code == .taskNotFound {
      hint = "There is no such task on this board. A new one can take a moment to arrive."
    }
    return .json(status, TransitError(error.code, hint).json)
  }

  private static func status(of code: TransitError.Code) -> Int32 {
    switch code {
    case .taskNotFound, .projectNotFound, .milestoneNotFound, .sprintNotFound, .commentNotFound, .attachmentNotFound:
      404
    case .invalidInput, .invalidStatus, .invalidType, .ambiguousTask, .ambiguousProject, .ambiguousMilestone: 400
    case .forbidden: 403
    case .preconditionFailed, .gateFailed, .taskClaimed, .claimLost, .needsGit: 409
    case .repositoryBusy, .syncFailed: 503
    default: 500
    }
  }
}

/// What a request asks of the store.
struct Work {
  let writes: Bool
  /// Whether its answer does not depend on who asks.
  var isSameForAll = false
  let run: (TaskStore) throws -> JSON
}

extension Work {
  fileprivate init(ofIntent name: String, input: JSON) throws {
    let step = try Intent.named(name).step(for: input)
    self.init(writes: step.writes, run: step.run(on:))
  }
}
