/// The media types of attachments.
package enum MediaType {
  package static let unknown = "application/octet-stream"

  private static let byEnding = [
    "svg": "image/svg+xml", "html": "text/html", "htm": "text/html", "pdf": "application/pdf",
    "json": "application/json", "xml": "application/xml", "csv": "text/csv", "md": "text/markdown",
    "zip": "application/zip", "gz": "application/gzip", "mp4": "video/mp4", "mov": "video/quicktime",
    "webm": "video/webm", "heic": "image/heic",
  ]

  /// The type of a picture that cannot hold a script, and so is safe to show; nil for anything else. No name can give one.
  package static func ofRaster(_ content: [UInt8]) -> String? {
    if content.starts(with: [0x89] + "PNG\r\n\u{1A}\n".utf8) { return "image/png" }
    if content.starts(with: [0xFF, 0xD8, 0xFF]) { return "image/jpeg" }
    if content.starts(with: "GIF87a".utf8) || content.starts(with: "GIF89a".utf8) { return "image/gif" }
    return content.starts(with: "RIFF".utf8) && content.dropFirst(8).starts(with: "WEBP".utf8) ? "image/webp" : nil
  }

  static func of(_ content: [UInt8], named name: String) -> String {
    ofRaster(content) ?? name.lowercased().pieces(separatedBy: ".").dropFirst().last.flatMap { byEnding[$0] }
      ?? (text(of: content) == nil ? unknown : "text/plain")
  }

  /// Nil unless the bytes are UTF-8 text.
  package static func text(of content: [UInt8]) -> String? {
    content.contains(0) ? nil : String(validating: content, as: UTF8.self)
  }
}
