import TransitSystem

/// Takes secrets out of a store's files and their names. Give it the versions of a file oldest first.
///
/// A stamp holds hashes of values. Each is replaced by that of the scrubbed value, so that the stamps still merge, and
/// cannot confirm a guess.
package struct Scrubber {
  package let secrets: [Secret]
  /// What becomes of the attachments with some hashes: other content, or with nil none.
  package var attachments: [String: (hash: String, size: Int)?] = [:]
  private var digests: [String: String] = [:]
  /// The same for the marks of lines.
  private var marks: [String: String] = [:]

  /// Their values are ids, dates and fixed words, in which a secret can be only by chance.
  private static let fixedKeys = Set(
    [
      "id", "taskId", "creationDate", "lastStatusChangeDate", "completionDate", "color", "startDate", "endDate",
      "result", "kind",
    ]
      + TaskField.allCases.filter { !$0.holdsFreeText }.map(\.key))

  package init(_ secrets: [Secret]) { self.secrets = secrets }

  package func isInContent(_ content: [UInt8]) -> Bool { secrets.contains { $0.isIn(content) } }

  package func scrubbed(_ text: String) -> String { secrets.reduce(text) { $1.removed(from: $0) } }

  package func scrubbed(path: String) -> String {
    guard StorePath.kind(of: path) != nil || StorePath.isView(path) else { return path }
    var names = path.pieces(separatedBy: "/")
    let index = names.count - (StorePath.kind(of: path) == .comment ? 2 : 1)
    let name = names[index].bytes
    // A name ends in an id, or in the start of one.
    let stem = name[..<(name.lastIndex(of: .period) ?? name.count)]
    let end =
      StorePath.isView(path) ? name.count - StorePath.viewEndingLength : stem.lastIndex(of: .hyphen) ?? stem.count
    guard end > 0 else { return path }
    names[index] = scrubbed(slug: scrubbed(String(bytes: name[..<end]))) + String(bytes: name[end...])
    return names.joined(separator: "/")
  }

  /// Any file but an attachment, and those that say how the store works.
  package mutating func scrubbed(_ bytes: [UInt8], at path: String) throws -> [UInt8] {
    if let kind = StorePath.kind(of: path), let record = try? AnyRecord(kind, file: bytes) {
      let new = try scrubbed(record)
      return new.isIdentical(to: record) ? bytes : new.record.file
    }
    if path.hasSuffix(".json"), let json = try? JSON(parsing: TextEncoding.utf8(bytes)) {
      let new = scrubbed(json)
      return new == json ? bytes : new.line(.block(depth: 0))
    }
    guard let text = MediaType.text(of: bytes) else { return bytes }
    let escaped = secrets.compactMap { try? Secret(String(JSON.string($0.text).compactText.dropFirst().dropLast())) }
    return Scrubber(secrets + escaped).scrubbed(text).bytes
  }

  package mutating func scrubbed(_ record: AnyRecord) throws -> AnyRecord {
    let stored = record.record.storedInFile
    // This finds the digests, so it must have ended before they are read.
    let fields = scrubbed(fields: stored, of: record.kind)
    guard let object = withNewDigests(.object(fields)).object, object != stored else { return record }
    do { return try record.replacingValues(with: object) } catch {
      throw TransitError.invalid(
        "Without that text \(record.title) could not be read: \(error.cause). Give more of the text.")
    }
  }

  private func scrubbed(slug: String) -> String { secrets.reduce(slug) { $1.removed(fromSlug: $0) } }

  /// - Parameter kind: Nil for the keys of a task's metadata.
  private mutating func scrubbed(fields: JSONObject, of kind: StorePath.Kind?) -> JSONObject {
    JSONObject(
      fields.members.map { member in
        let key = Stamps.field(ofKey: member.key)
        let isOwn =
          kind != nil && (Self.fixedKeys.contains(key) || TaskField(key: key) != nil || Self.textKeys.contains(key))
        let newKey = isOwn ? member.key : scrubbed(key) + member.key.dropFirst(key.count)
        guard kind == nil || !Self.fixedKeys.contains(key) else { return member }
        guard key == member.key else {
          // Rivals have values, and a stamp has none.
          let items = member.value.array?.map { item -> JSON in
            guard var rival = item.object, let value = rival["value"] else { return item }
            rival["value"] = scrubbed(value, of: key)
            return .object(rival)
          }
          return JSONObject.Member(newKey, items.map(JSON.array) ?? member.value)
        }
        guard kind == .task, key == TaskField.metadata.key, let pairs = member.value.object else {
          return JSONObject.Member(newKey, scrubbed(member.value, of: key))
        }
        return JSONObject.Member(key, .object(scrubbed(fields: pairs, of: nil)))
      })
  }

  private static let textKeys = [
    "author", "text", "gitRepo", "superseded", BridgeKeys.issue, BridgeKeys.comment, ImportMarks.key,
  ]

  private mutating func scrubbed(_ value: JSON, of key: String) -> JSON {
    var new = scrubbed(value)
    if key == ClaimMark.branch, let branch = new.string { new = .string(scrubbed(slug: branch)) }
    if key == BridgeKeys.issue, new != value, var link = new.object?.dictionary {
      let keys =
        link.keys.filter { new[$0] != value[$0] } + (value[BridgeKeys.redacted].array?.compactMap(\.string) ?? [])
      link[BridgeKeys.redacted] = JSON(keys.sortedSet)
      new = JSON(link)
    }
    var items = zip(value.array ?? [], new.array ?? []).map { ($0, Optional($1)) }
    if key == TaskField.attachments.key, let lines = value.array {
      items = lines.map { ($0, scrubbed(attachment: $0)) }
      new = .array(items.compactMap(\.1))
    }
    for case (let old, let new?) in [(value, new)] + (StoredField.key(key).isSet ? items : []) where old != new {
      digests[Tag(of: old).description] = Tag(of: new).description
    }
    if StoredField.key(key).isProse, new != value {
      let (before, after) = ((value.array ?? []).compactMap(\.string), (new.array ?? []).compactMap(\.string))
      let come = AddedLines.subtracting(before, from: after)
      for (index, line) in AddedLines.subtracting(after, from: before).enumerated() {
        marks[AddedLines.mark(of: line)] = AddedLines.mark(of: come.dropFirst(index).first ?? Secret.mark)
      }
    }
    return new
  }

  private func scrubbed(attachment line: JSON) -> JSON? {
    guard var attachment = line.string.flatMap(Attachment.init(line:)) else { return scrubbed(line) }
    if let fate = attachments[attachment.hash] {
      guard let fate else { return nil }
      (attachment.hash, attachment.size) = fate
    }
    attachment.name = scrubbed(attachment.name)
    return .string(attachment.line)
  }

  private func scrubbed(_ json: JSON) -> JSON {
    if let text = json.string {
      let new = scrubbed(text)
      return new == text || RecordID(text)?.description == text || Timestamp(text)?.description == text
        ? json : .string(new)
    }
    if let members = json.object?.members {
      return .object(
        JSONObject(
          members.map {
            JSONObject.Member($0.key.utf8.contains(.period) ? scrubbed($0.key) : $0.key, scrubbed($0.value))
          }))
    }
    guard let items = json.array?.map(scrubbed) else { return json }
    // A text is stored as its lines, and a secret can have several.
    guard case let lines = items.compactMap(\.string), lines.count == items.count,
      secrets.contains(where: \.hasSeveralLines),
      case let whole = lines.joined(separator: "\n"), case let new = scrubbed(whole), new != whole
    else { return .array(items) }
    return JSON(new.lines)
  }

  private func withNewDigests(_ json: JSON, isInStamp: Bool = false) -> JSON {
    guard !digests.isEmpty else { return json }
    if let members = json.object?.members {
      return .object(
        JSONObject(
          members.map {
            .init($0.key, withNewDigests($0.value, isInStamp: $0.key == "stamp" || $0.key.hasSuffix("@stamp")))
          }))
    }
    if let items = json.array { return .array(items.map { withNewDigests($0, isInStamp: isInStamp) }) }
    guard isInStamp, let stamp = json.string else { return json }
    let tags = stamp.utf8.split { !$0.isASCIIAlphanumeric }.map { String(bytes: $0) }
    let words = tags.reduce(stamp) { stamp, tag in digests[tag].map { stamp.replacing(tag, with: $0) } ?? stamp }
      .pieces(separatedBy: " ")
    return .string(words.map(withNewMarks).joined(separator: " "))
  }

  private func withNewMarks(_ word: String) -> String {
    guard let (id, rest) = word.cut(at: "+"), !id.isEmpty, let lines = AddedLines(spelled: "+" + rest[...]) else {
      return word
    }
    return id + "+" + lines.marks.map { marks[$0] ?? $0 }.sorted().joined()
  }
}

extension Secret {
  fileprivate var hasSeveralLines: Bool { text.utf8.contains(.lineFeed) }
}

extension TaskField {
  fileprivate var holdsFreeText: Bool {
    switch kind {
    case .line, .prose, .lines, .pairs: true
    case .word, .number, .day, .project, .milestone, .sprint, .task, .tasks, .links, .rank: false
    }
  }
}
