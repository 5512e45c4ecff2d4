import TransitAPI
import TransitKit

/// An HTML document with the shared components, and one page's own data, styles and scripts. It refers to nothing else.
struct PageDocument {
  /// The class of its root element.
  let kind: String
  let data: JSONObject
  let scripts: [[UInt8]]
  /// A page that holds no data starts with the default, and is given the store's own with its data.
  var workflow = Workflow.standard
  var styles: [[UInt8]] = []
  /// What lets its styles and scripts run under a server's policy. Without one, the document brings its own policy.
  var nonce: String?

  init(kind: String, data: JSONObject, scripts: [[UInt8]]) {
    self.kind = kind
    self.data = data
    self.scripts = scripts
  }

  var html: String {
    var all = data
    all["rules"] = workflow.pageRules
    // Inside a script element only "<" can end it or open a comment.
    let embedded = JSON.object(all).compactText.pieces(separatedBy: "<").joined(separator: "\\u003c")
    let policy =
      #"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">"#
    let permit = nonce.map { " nonce=\"\($0)\"" } ?? ""
    return """
      <!DOCTYPE html>
      <html lang="en" class="\(kind)">
      <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      \(nonce == nil ? policy : #"<link rel="icon" href="data:,">"#)
      <title>Transit</title>
      <style\(permit)>
      \(Self.text(of: [PackageResources.board_css] + styles))</style>
      </head>
      <body>
      <noscript>This board needs JavaScript to draw itself. It loads nothing from the network.</noscript>
      <script type="application/json" id="data">\(embedded)</script>
      <script type="module"\(permit)>
      \(Self.bundle([PackageResources.board_js, PackageResources.markdown_js] + scripts))</script>
      </body>
      </html>

      """
  }

  private static func text(of files: [[UInt8]]) -> String { files.map { String(bytes: $0) }.joined(separator: "\n") }

  /// ES modules as one, since a page that loads nothing cannot import. They run in the order given, and `make lint` checks
  /// that no two declare one name.
  private static func bundle(_ modules: [[UInt8]]) -> String {
    text(of: modules).lines.filter { !$0.hasPrefix("import ") }.joined(separator: "\n")
  }
}
