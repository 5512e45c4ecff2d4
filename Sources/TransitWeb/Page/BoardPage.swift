import TransitAPI
import TransitKit

/// The board as a web page, and as the app that an MCP host shows in a chat. Both draw with the same script.
///
/// Task text reaches the page only as JSON, and the script puts it into the document only as text.
package enum BoardPage {
  /// One self-contained, read-only page.
  package static func html(_ content: TaskBoard, in view: StoreView, title: String?) throws -> String {
    let data = try BoardJSON.json(content, title: title) { .object(try view.pageJSON(of: $0)) }
    var document = PageDocument(kind: "page", data: ["board": data], scripts: [PackageResources.page_js])
    document.workflow = view.workflow
    return document.html
  }

  /// The MCP App. It holds no data, because a host may cache it.
  package static var app: String { PageDocument(kind: "app", data: [:], scripts: [PackageResources.app_js]).html }
}
