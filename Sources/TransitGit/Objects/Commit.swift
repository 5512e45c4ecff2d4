/// Who made a commit, and when.
package struct Signature: Sendable, Hashable, CustomStringConvertible {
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

  /// Whether git would accept it in a commit.
  package var isWellFormed: Bool {
    !name.isEmpty && !(name + email).utf8.contains { $0 < .space || "<>".utf8.contains($0) }
      && (0..<1 << 40).contains(seconds)
      && zone.utf8.count == 5 && "+-".utf8.contains { $0 == zone.utf8.first }
      && zone.utf8.dropFirst().allSatisfy(\.isDigit)
  }

  var zoneMinutes: Int32 { Int32(zone).map { $0 / 100 * 60 + $0 % 100 } ?? 0 }
}

/// A commit object.
package struct Commit: Sendable {
  package let id: ObjectID
  package let tree: ObjectID
  package let parents: [ObjectID]
  package let author: Signature?
  package let committer: Signature?
  /// The character set of the message, if it is not UTF-8.
  let encoding: String?
  let rawMessage: [UInt8]

  init(_ id: ObjectID, content: [UInt8]) throws {
    let lines = content.split(separator: .lineFeed, omittingEmptySubsequences: false)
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
    committer = values("committer ").first.flatMap { Signature($0) }
    encoding = values("encoding ").first
    rawMessage = Array(content.dropFirst(headers.reduce(1) { $0 + $1.count + 1 }))
  }

  package var message: String { String(decoding: rawMessage, as: UTF8.self) }

  /// Whether it was committed at another time or by someone else than it was written, as a rebased commit is.
  package var wasRecommitted: Bool { author?.seconds != committer?.seconds || author?.email != committer?.email }
}
