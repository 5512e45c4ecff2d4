import TransitSystem

/// A text that must not be anywhere, with the other spellings that Transit may have given it.
package struct Secret: Sendable, Hashable {
  package static let mark = "[redacted]"
  /// A shorter text, or part of one, turns up everywhere by chance.
  private static let shortest = 4

  package let text: String
  private let spellings: [String]
  private let slug: String
  private var matchesCutLines = false

  package init(_ given: String) throws(TransitError) {
    text = given.trimmed.lines.map { $0.removingSuffix("\r") ?? $0 }.joined(separator: "\n")
    guard text.count >= Self.shortest else {
      throw .invalid(
        "The text to take out has fewer than \(Self.shortest) characters, and would match by chance. Give more of it.")
    }
    guard !text.utf8.contains(0) else { throw .invalid("That is not text. To take out a file, name its attachment.") }
    guard !Self.mark.contains(text) else {
      throw .invalid("That text is part of \(Self.mark), which takes a secret's place. Give more of it.")
    }
    let inShell = text.pieces(separatedBy: "'").joined(separator: #"'\''"#)
    spellings = [text, text.lines.joined(separator: "\r\n"), text.printable, inShell].sortedSet
    slug = StorePath.slug(text, fallback: "")
  }

  /// The same, and also its start where a line that was cut short ends in that, as a commit's subject can.
  package var includingCutLines: Secret {
    var secret = self
    secret.matchesCutLines = true
    return secret
  }

  func isIn(_ content: [UInt8]) -> Bool {
    if spellings.contains(where: { !content[...].offsets(of: $0).isEmpty }) { return true }
    // Windows writes logs in UTF-16.
    let wide = text.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
    let swapped = text.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] }
    return [wide, swapped].contains { content.firstRange(of: $0) != nil }
  }

  /// The text with a mark in the secret's place.
  func removed(from whole: String) -> String {
    spellings.reduce(whole) { whole, spelling in
      var bytes = whole.bytes
      var kept: [UInt8] = []
      var position = 0
      for start in bytes[...].offsets(of: spelling) where start >= position {
        kept += bytes[position..<start] + Self.mark.utf8
        position = start + spelling.utf8.count
      }
      bytes = kept + bytes[position...]
      for end in bytes[...].offsets(of: "…").reversed() where matchesCutLines && end <= bytes.count {
        guard let count = Self.overlap(of: bytes[..<end], with: spelling) else { continue }
        bytes.replaceSubrange(end - count..<end, with: Self.mark.utf8)
      }
      return String(bytes: bytes)
    }
  }

  /// The same for the part of a file's or a branch's name that was made from a task's.
  func removed(fromSlug whole: String) -> String {
    guard slug.utf8.count >= Self.shortest else { return whole }
    let name = whole.replacing(slug, with: "redacted")
    let wasCut = whole.utf8.count >= StorePath.slugLength - 1
    guard wasCut, let count = Self.overlap(of: name.bytes[...], with: slug) else { return name }
    return String(bytes: name.utf8.dropLast(count)) + "redacted"
  }

  /// How many bytes at the end of a line are the start of a text.
  private static func overlap(of line: ArraySlice<UInt8>, with text: String) -> Int? {
    stride(from: min(line.count, text.utf8.count, 2000), through: shortest, by: -1).first {
      line.suffix($0).elementsEqual(text.utf8.prefix($0))
    }
  }
}

extension Secret {
  /// The secrets that stood where a later version of a text has marks.
  package static func all(in old: String, markedIn new: String) -> [Secret] {
    let (before, after) = (old.bytes, new.bytes)
    let starts = after[...].offsets(of: mark)
    guard let first = starts.first, before != after, before.starts(with: after[..<first]) else { return [] }
    // Mostly every mark stands for one text, whose length then follows from those of the two versions.
    let length = (before.count - after.count) / starts.count + mark.utf8.count
    if let only = try? Secret(String(bytes: before[first...].prefix(max(0, length)))), only.removed(from: old) == new {
      return [only]
    }
    var found: [Secret] = []
    var rest = before[first...]
    for (start, end) in zip(starts, starts.dropFirst() + [after.count]) {
      let next = after[start + mark.utf8.count..<end]
      let gap =
        end == after.count
        ? max(rest.startIndex, rest.endIndex - next.count) : rest.dropFirst().firstRange(of: next)?.lowerBound
      guard let gap else { break }
      if let secret = try? Secret(String(bytes: rest[..<gap])) { found.append(secret) }
      rest = rest[gap...].dropFirst(next.count)
    }
    return found
  }

  /// The same for two versions of a file.
  package static func all(in old: JSON, markedIn new: JSON) -> [Secret] {
    func leaves(_ json: JSON) -> [String] {
      if let members = json.object?.members { return members.flatMap { [$0.key] + leaves($0.value) } }
      return json.array?.flatMap(leaves) ?? json.string.map { [$0] } ?? []
    }
    if let (before, after) = old.object.flatMap({ before in new.object.map { (before, $0) } }) {
      let renamed = [(before, after), (after, before)].map { own, other in
        own.members.map(\.key).filter { other[$0] == nil }
      }
      return before.members.flatMap { all(in: $0.value, markedIn: new[$0.key]) }
        + renamed[0].flatMap { key in renamed[1].flatMap { all(in: key, markedIn: $0) } }
    }
    guard let before = old.array, let after = new.array else {
      return all(in: old.string ?? "", markedIn: new.string ?? "")
    }
    // Lines keep their order, and the items of a set do not.
    let (had, has) = (Set(before), Set(after))
    let (gone, come) = (before.filter { !has.contains($0) }, after.filter { !had.contains($0) })
    guard gone.count != come.count else { return zip(gone, come).flatMap(all(in:markedIn:)) }
    return all(in: leaves(old).joined(separator: "\n"), markedIn: leaves(new).joined(separator: "\n"))
  }
}
