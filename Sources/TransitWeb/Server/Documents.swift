import TransitKit

/// The responses that a browser shows or saves.
extension HTTPResponse {
  static let policy = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

  /// It holds no task data.
  static func page(for visitor: Visitor) -> HTTPResponse {
    let scripts = [
      PackageResources.api_js, PackageResources.state_js, PackageResources.dialogs_js, PackageResources.editing_js,
      PackageResources.changes_js, PackageResources.querybox_js, PackageResources.dragging_js,
      PackageResources.cards_js,
      PackageResources.planning_js, PackageResources.sprints_js, PackageResources.attachments_js,
      PackageResources.taskfields_js, PackageResources.comments_js, PackageResources.taskpage_js,
      PackageResources.inbox_js,
      PackageResources.commands_js, PackageResources.shell_js,
    ]
    let nonce = Gate.secret()
    let data: JSONObject = [
      "readOnly": .bool(visitor.isViewer), "guest": JSON(visitor.guest?.name),
      "attachmentBytes": JSON(Limits.attachmentBytes),
    ]
    var document = PageDocument(kind: "served", data: data, scripts: scripts)
    document.styles = [PackageResources.serve_css]
    document.nonce = nonce
    var response = HTTPResponse(200, type: "text/html; charset=utf-8", body: document.html.bytes)
    let permits = "script-src 'nonce-\(nonce)'; style-src 'nonce-\(nonce)'; connect-src 'self'; img-src 'self' data:"
    response.headers["Content-Security-Policy"] = "\(policy); \(permits)"
    response.headers["Set-Cookie"] = visitor.cookie
    return response
  }

  /// Only the content decides whether it is shown, since anyone can write a task's file. All else is a download.
  static func file(_ content: [UInt8], named name: String) -> HTTPResponse {
    let picture = MediaType.ofRaster(content)
    let encoded = name.utf8.map {
      $0.isASCIIAlphanumeric || "-._".utf8.contains($0) ? String(bytes: [$0]) : "%" + String($0, width: 2, radix: 16)
    }
    var response = HTTPResponse(200, type: picture ?? MediaType.unknown, body: content)
    response.headers["Content-Disposition"] =
      "\(picture == nil ? "attachment" : "inline"); filename*=UTF-8''\(encoded.joined())"
    response.headers["Content-Security-Policy"] = policy + "; sandbox"
    return response
  }
}
