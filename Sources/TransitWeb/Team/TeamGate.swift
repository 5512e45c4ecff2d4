import TransitKit

/// Admits a team's people: by a session's cookie, by a token, or by the word of a sign-in proxy.
struct TeamGate: Gatekeeper {
  /// What a request shows to say who it is from.
  private enum Credential: Sendable {
    case session(hashes: [String])
    case token(hash: String)
    case vouchedFor(String)
  }

  let roster: Roster
  let options: TeamOptions
  let url: PublicAddress
  let port: UInt16
  let log: @Sendable (String) -> Void
  private let failedSignIns = RateLimit(burst: 10, thenEvery: .seconds(6))
  private let writes = RateLimit(burst: 100, thenEvery: .milliseconds(200))

  /// Programs that open a link in order to describe it, as in a chat.
  private static let previewers = ["bot", "preview", "facebookexternalhit", "whatsapp"]

  func admit(_ request: HTTPRequest) -> Admission {
    guard isFromHere(request) else {
      return .answered(.refusal(403, "This server answers only its own page, at \(url.origin)."))
    }
    do {
      if request.method == .get, request.path == "/join" { return .answered(try signIn(request)) }
      guard let credential = try credential(in: request), let member = try member(with: credential) else {
        return .answered(stranger(request))
      }
      if request.method == .post, request.path == "/api/page/sign-out", case .session(let hashes) = credential {
        try hashes.forEach(roster.endSession)
        return .answered(.json(200, [:]))
      }
      var visitor = Visitor(guest: member.guest, isViewer: member.isViewer)
      visitor.isAdmitted = { (try? self.member(with: credential)) != nil }
      visitor.mayWrite = { writes.take(for: member.guest.email) }
      return .visitor(visitor)
    } catch {
      log(TransitError(wrapping: error).hint)
      return .answered(.refusal(503, "The board cannot tell who you are just now. Tell whoever runs it."))
    }
  }

  /// A browser adds its cookie, and a proxy its header, to a request that any other page makes. But it says whose that is.
  private func isFromHere(_ request: HTTPRequest) -> Bool {
    let own = [options.address.host, IPAddress.loopback.host, "localhost"].map { "\($0):\(port)" }
    // A proxy may leave out the port.
    let names = [url.host] + (url.host.lastIndex(of: ":").map { [String(url.host[..<$0])] } ?? [])
    guard let host = request.headers["host"]?.lowercased(), (own + names).contains(host) else { return false }
    if let origin = request.headers["origin"]?.lowercased() {
      return origin == url.origin || (own.contains(host) && origin == "http://" + host)
    }
    let isFromElsewhere = ["cross-site", "same-site"].contains(request.headers["sec-fetch-site"])
    return !isFromElsewhere || (request.method == .get && ["/", "/join"].contains(request.path))
  }

  private func credential(in request: HTTPRequest) throws -> Credential? {
    let vouched =
      options.isProxy(request.peer) ? options.userHeader.flatMap { request.headers[$0]?.trimmed.nonEmpty } : nil
    // A sign-in proxy may pass on a token of its own.
    if let vouched { return vouched.contains(",") ? nil : .vouchedFor(vouched) }
    if let token = request.bearerToken { return .token(hash: try Roster.hash(token)) }
    return .session(hashes: try request.cookies(named: cookieName).prefix(4).map(Roster.hash))
  }

  private func member(with credential: Credential) throws -> Member? {
    let members = try roster.content().members
    switch credential {
    case .session(let hashes): return members.first { $0.sessions.contains(where: hashes.contains) }
    case .token(let hash): return members.first { $0.token == hash }
    case .vouchedFor(let name):
      let domain = url.host.hasPrefix("[") ? "localhost" : url.host.pieces(separatedBy: ":")[0]
      let email =
        name.contains("@") ? name : name.lowercased().split(separator: " ").joined(separator: ".") + "@" + domain
      if let known = members.first(where: { $0.isCalled(name) || $0.isCalled(email) }) {
        return known.isRevoked ? nil : known
      }
      return (try? Guest(checking: name, email: email)).map { Member(guest: $0, invited: Timestamp(milliseconds: 0)) }
    }
  }

  private func signIn(_ request: HTTPRequest) throws -> HTTPResponse {
    let agent = request.headers["user-agent"]?.lowercased() ?? ""
    // A phone's make can have such a word too, but a browser says what it fetches for.
    let isPreview =
      request.headers["sec-fetch-mode"] == nil && !agent.contains("android")
      && Self.previewers.contains(where: agent.contains)
    guard !isPreview, request.headers["sec-purpose"] ?? request.headers["purpose"] == nil else {
      return .advice(403, "This is an invitation to a board of tasks. Open it in a browser.")
    }
    let forwarded =
      options.isProxy(request.peer)
      ? request.headers["x-forwarded-for"]?.commaItems.last.flatMap { IPAddress($0) } : nil
    let client = (forwarded ?? request.peer)?.text ?? ""
    guard failedSignIns.take(for: client) else {
      var response = HTTPResponse.advice(
        429, "Too many links that do not work have been tried from here. Wait a minute, and try again.")
      response.headers["Retry-After"] = "60"
      return response
    }
    let session = try roster.redeem(request.parameters["code"] ?? "")
    // People open their invitation again to get back to the board.
    guard try session != nil || credential(in: request).flatMap(member(with:)) != nil else {
      return .advice(
        403,
        "This link has been used, or is more than \(Roster.daysOfLink) days old. Ask whoever sent it for a new one.")
    }
    failedSignIns.giveBack(for: client)
    var response = HTTPResponse.advice(303, "You are signed in.")
    response.headers["Location"] = "/"
    response.headers["Set-Cookie"] = session.map {
      "\(cookieName)=\($0); Path=/; Max-Age=\(400 * 86400); HttpOnly; SameSite=Lax\(url.isSecure ? "; Secure" : "")"
    }
    return response
  }

  /// A browser sends a cookie to every port of a host, so each board's has a name of its own.
  private var cookieName: String {
    (url.isSecure ? "__Host-" : "") + "transit-team-" + String(Fingerprint.of(url.host.bytes) >> 40, radix: 36)
  }

  private func stranger(_ request: HTTPRequest) -> HTTPResponse {
    let advice = "You are not signed in to this board. Ask whoever runs it for an invitation, and open that link."
    guard !request.isForPage else { return .advice(401, advice) }
    return .refusal(
      401, advice + " A script sends its token as Authorization: Bearer TOKEN.", adding: ["WWW-Authenticate": "Bearer"])
  }
}
