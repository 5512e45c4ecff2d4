/// A file that is attached to a task. Its content is stored once, however many tasks have it.
public struct Attachment: Sendable, Hashable {
  /// Its name, which no other attachment of the task has.
  public package(set) var name: String
  /// How many bytes it has.
  public package(set) var size: Int
  /// Its media type, such as `image/png`.
  public let type: String
  /// The name that git gives its content, by SHA-1.
  package var hash: String

  /// The file that holds its content, relative to the root of the store.
  public var path: String { StorePath.ofAttachment(hash) }

  /// Only the last part of a path counts.
  package init(named path: String, content: [UInt8], hash: String) throws(TransitError) {
    name = try Limits.line(
      String(bytes: path.utf8.split { "/\\".utf8.contains($0) }.last ?? "".utf8[...]).printable, as: "attachment's name"
    )
    guard content.count <= Limits.attachmentBytes else { throw .attachmentTooLarge(name) }
    size = content.count
    type = MediaType.of(content, named: name)
    self.hash = hash
  }

  /// A task's file holds it as one line, which is an item of a set.
  package var line: String { "\(hash) \(size) \(type) \(name)" }

  /// Nil if the line is not one.
  package init?(line: String) {
    let words = line.pieces(separatedBy: " ")
    guard words.count > 3, StorePath.isAttachment(StorePath.ofAttachment(words[0])), let size = Int(words[1]), size >= 0
    else { return nil }
    (hash, self.size, type, name) = (words[0], size, words[2], words.dropFirst(3).joined(separator: " "))
  }

  package var json: JSON { ["name": .string(name), "size": JSON(size), "type": .string(type), "path": .string(path)] }

  /// Its size as people say it.
  package var sizeText: String {
    size < 1000
      ? size.counted("byte")
      : size < 999_500 ? "\((size + 500) / 1000) kB" : "\(Double((size + 50_000) / 100_000) / 10) MB"
  }

  /// The same under the first of `shot.png`, `shot-2.png` and so on that is free.
  package func named(apartFrom taken: Set<String>) -> Attachment {
    let dot = name.dropFirst().lastIndex(of: ".") ?? name.endIndex
    var free = self
    var count = 1
    while taken.contains(free.name) {
      count += 1
      free.name = "\(name[..<dot])-\(count)\(name[dot...])"
    }
    return free
  }
}

extension TaskRecord {
  /// The files that are attached to it, by name.
  public var attachments: [Attachment] { attachmentsByLine.map(\.attachment) }

  /// Two clones can each attach a file of one name. Both stay, and the second is shown with a number.
  package var attachmentsByLine: [(line: String, attachment: Attachment)] {
    let stored = values[.attachments].texts.compactMap { line in Attachment(line: line).map { (line, $0) } }
    var taken = Set(stored.map(\.1.name))
    var seen: Set<String> = []
    return stored.map { line, attachment in
      let shown = seen.insert(attachment.name).inserted ? attachment : attachment.named(apartFrom: taken)
      taken.insert(shown.name)
      return (line, shown)
    }.sorted { $0.attachment.name.precedes($1.attachment.name) }
  }

  package func attachment(named name: String) throws(TransitError) -> Attachment {
    let all = attachments
    if let found = all.first(where: { $0.name == name }) { return found }
    let names = all.isEmpty ? "It has none." : "It has: \(all.map(\.name.quoted).joined(separator: ", "))."
    throw TransitError(.attachmentNotFound, "\(handle) has no attachment \(name.quoted). \(names)")
  }
}

extension TransitError {
  package static func attachmentTooLarge(_ name: String) -> TransitError {
    .invalid(
      "\(name.quoted) is larger than the limit of \(Limits.attachmentBytes >> 20) MiB for an attachment. Make it smaller, or link to it."
    )
  }
}
