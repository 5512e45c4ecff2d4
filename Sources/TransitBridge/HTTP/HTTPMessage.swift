import TransitCore

struct HTTPRequest {
  enum Method: String {
    case get = "GET"
    case post = "POST"
    case patch = "PATCH"
    case put = "PUT"
    case delete = "DELETE"
  }

  let method: Method
  let url: String
  var headers: [String] = []
  var body: JSON?
  var login: (name: String, password: String)?
  var avoidsProxies = false
  /// The certificate authorities to trust in place of the system's.
  var certificateFile: String?
}

struct HTTPResponse {
  private(set) var status = 0
  /// By name, in lower case.
  private(set) var headers: [String: String] = [:]
  let body: [UInt8]

  /// - Parameters:
  ///   - head: Status lines and headers. A proxy's or an interim answer's come first, and are passed over.
  ///   - body: The content.
  init(head: String, body: [UInt8]) {
    self.body = body
    for line in head.lines.map(\.trimmed) {
      if line.hasPrefix("HTTP/") {
        status = line.pieces(separatedBy: " ").dropFirst().first.flatMap { Int($0) } ?? 0
        headers = [:]
      } else if let (name, value) = line.cut(at: ":") {
        headers[name.lowercased()] = value.trimmed
      }
    }
  }

  var isSuccess: Bool { (200..<300).contains(status) }
  var isRedirect: Bool { [301, 302, 303, 307, 308].contains(status) }

  /// What the server says of a failure, if it says it in JSON.
  var explanation: String? {
    guard let json = try? JSON(parsing: body) else { return nil }
    let details = (json["errors"].array ?? []).compactMap { $0["message"].string ?? $0["field"].string }
    // GitLab's message can be an object, with what is wrong with each value.
    let message = [json["message"], json["error"]].first { $0 != .null }.map { $0.string ?? $0.compactText }
    return ([message].compactMap { $0?.nonEmpty } + details).joined(separator: "; ").nonEmpty
  }

  /// The server's clock, from a header such as `Sun, 08 Feb 2026 10:30:00 GMT`.
  var date: Timestamp? {
    let months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
    guard let words = headers["date"]?.pieces(separatedBy: " "), words.count == 6,
      let month = months.firstIndex(of: words[2])
    else { return nil }
    return Timestamp("\(words[3])-\(String(month + 1, width: 2))-\(words[1])T\(words[4])Z")
  }

  /// Where the `Link` header says that the next page is.
  var nextLink: String? {
    let links = (headers["link"] ?? "").pieces(separatedBy: "<").compactMap { $0.cut(at: ">") }
    return links.first { $0.after.contains("rel=\"next\"") }?.before
  }

  /// How many seconds a rate limit asks for; nil if this is no rate limit.
  func rateLimitSeconds(at now: Timestamp) -> Int? {
    guard status == 403 || status == 429 else { return nil }
    if let seconds = headers["retry-after"].flatMap({ Int32($0) }) { return max(1, Int(seconds)) }
    let remaining = headers["x-ratelimit-remaining"]
    if remaining == "0" || (remaining == nil && status == 429),
      let reset = headers["x-ratelimit-reset"].flatMap({ UInt32($0) })
    {
      return max(0, Int(reset) - Int((date ?? now).seconds)) + 1
    }
    let isLimit = status == 429 || explanation?.lowercased().contains("rate limit") == true
    return isLimit ? 60 : nil
  }
}

extension String {
  /// The text as one part of a URL's path or query.
  var percentEncoded: String {
    let pieces = utf8.map { byte in
      let isPlain = byte.isASCIIAlphanumeric || byte == .hyphen || byte == .underscore
      return isPlain ? String(bytes: [byte]) : "%" + String(byte, width: 2, radix: 16).uppercased()
    }
    return pieces.joined()
  }
}
