/// Who made a commit, and when.
package struct Signature: Sendable, Equatable, CustomStringConvertible {
  package var name: String
  package var email: String
  package var seconds: Int64
  /// The zone as git writes it: `+0100`.
  package var zone: String

  /// Reads `Name <email> 1700000000 +0100`.
  package init?(_ text: some StringProtocol) {
    guard let open = text.firstIndex(of: "<"), let close = text.lastIndex(of: ">"), open < close else { return nil }
    let time = text[text.index(after: close)...].split(whereSeparator: \.isWhitespace)
    name = text[..<open].split(separator: " ").joined(separator: " ")
    email = String(text[text.index(after: open)..<close])
    seconds = time.first.flatMap { Int64($0) } ?? 0
    zone = time.count > 1 ? String(time[1]) : "+0000"
  }

  package var description: String { "\(name) <\(email)> \(seconds) \(zone)" }

  var zoneMinutes: Int32 { Int32(zone).map { $0 / 100 * 60 + $0 % 100 } ?? 0 }
}

/// A commit object.
package struct Commit: Sendable {
  package let id: ObjectID
  package let tree: ObjectID
  package let parents: [ObjectID]
  package let author: Signature?
  package let message: String

  init(_ id: ObjectID, content: [UInt8]) throws {
    let lines = content.split(separator: 10, omittingEmptySubsequences: false)
    let headers = lines.prefix { !$0.isEmpty }
    func values(_ key: String) -> [String] {
      headers.filter { $0.starts(with: key.utf8) }.map { String(decoding: $0.dropFirst(key.utf8.count), as: UTF8.self) }
    }
    guard let tree = values("tree ").first.flatMap({ ObjectID($0) }) else {
      throw GitError("read commit \(id.short)", "it names no tree")
    }
    self.id = id
    self.tree = tree
    parents = values("parent ").compactMap { ObjectID($0) }
    author = values("author ").first.flatMap { Signature($0) }
    message = String(decoding: content.dropFirst(headers.reduce(1) { $0 + $1.count + 1 }), as: UTF8.self)
  }
}
