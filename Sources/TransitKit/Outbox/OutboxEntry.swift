import TransitCore
import TransitGit
import TransitSystem

/// Who made a change that another process commits.
struct Origin {
  let author: Signature
  let actor: String?
  /// Whether the actor was named explicitly, and so holds its claims in any worktree.
  var isNamed: Bool
  let isForced: Bool
}

/// One write that could not be committed where it was made: each record that it changed, before and after.
///
/// Whoever can write to the working tree can have written it. So it names no path, and is read like any merged file.
struct OutboxEntry {
  struct Change {
    let old: AnyRecord?
    /// Nil for a removal.
    let new: AnyRecord?
  }

  var origin: Origin
  private let subject: String
  /// Each comes after those that it can refer to.
  private(set) var changes: [Change] = []
  private(set) var views: [ViewEntry] = []
  /// The contents of the attachments that it adds.
  private(set) var attachedFiles: [[UInt8]] = []
  private(set) var workflow: (old: [UInt8]?, new: [UInt8])?
  /// The tasks whose claims it frees, though their files do not show those.
  var releases: [RecordID] = []

  private static let kinds: [(name: String, kind: StorePath.Kind)] = [
    ("project", .project), ("milestone", .milestone), ("sprint", .sprint), ("task", .task), ("comment", .comment),
  ]

  init(_ files: [FileChange], subject: String, by origin: Origin) throws {
    self.origin = origin
    self.subject = subject
    for (_, kind) in Self.kinds {
      changes += try files.filter { StorePath.kind(of: $0.path) == kind }.map { file in
        let versions = try [file.old, file.new].map {
          try $0.flatMap { try StoreFile(path: file.path, bytes: $0).record() }
        }
        return Change(old: versions[0], new: versions[1])
      }
    }
    for file in files {
      guard let bytes = file.new else { continue }
      if StorePath.isView(file.path) { views.append(try ViewEntry(file: bytes, at: file.path)) }
      if StorePath.isAttachment(file.path) { attachedFiles.append(bytes) }
      if file.path == StorePath.workflow { workflow = (file.old, bytes) }
    }
  }

  init(_ file: StoreFile) throws(FileProblem) {
    let json: JSON
    do { json = try JSON(parsing: file.bytes) } catch { throw FileProblem(path: file.path, error) }
    guard let author = json["author"].string.flatMap({ Signature($0) }), author.isWellFormed else {
      throw FileProblem(path: file.path, "not a change that Transit kept, since it has no author")
    }
    origin = Origin(
      author: author, actor: json["actor"].string.flatMap { try? Limits.line($0, as: "actor") },
      isNamed: json["named"] == true, isForced: json["forced"] == true)
    subject = json["change"].string ?? ""
    for (name, kind) in Self.kinds {
      for item in json[name + "s"].array ?? [] { changes.append(try Change(item, of: kind, in: file.path)) }
    }
    for item in json["views"].array ?? [] { views.append(try ViewEntry(file: item.line(), at: file.path)) }
    workflow = json["workflow"]["new"].string.map { (json["workflow"]["old"].string?.bytes, $0.bytes) }
    for item in json["attachments"].array ?? [] {
      guard let content = item.string.flatMap({ [UInt8](base64: $0) }), content.count <= Limits.attachmentBytes else {
        throw FileProblem(path: file.path, "it holds a damaged attachment")
      }
      attachedFiles.append(content)
    }
    releases = json["releases"].array?.compactMap { $0.string.flatMap { RecordID($0) } } ?? []
  }

  var isEmpty: Bool { changes.isEmpty && views.isEmpty && attachedFiles.isEmpty && workflow == nil && releases.isEmpty }

  func file() throws -> [UInt8] {
    func json(_ record: AnyRecord?) throws -> JSON { try record.map { try JSON(parsing: $0.record.file) } ?? .null }
    var object: JSONObject = [
      "change": .string(subject), "author": .string(origin.author.description), "actor": JSON(origin.actor),
      "named": .bool(origin.isNamed), "forced": .bool(origin.isForced),
    ]
    for (name, kind) in Self.kinds {
      let items = try changes.filter { ($0.new ?? $0.old)?.kind == kind }.map { change -> JSON in
        ["old": try json(change.old), "new": try json(change.new)]
      }
      if !items.isEmpty { object[name + "s"] = .array(items) }
    }
    if !views.isEmpty { object["views"] = .array(try views.map { try JSON(parsing: $0.file) }) }
    object["workflow"] = workflow.map {
      ["old": JSON($0.old.map { String(bytes: $0) }), "new": .string(String(bytes: $0.new))]
    }
    if !attachedFiles.isEmpty { object["attachments"] = JSON(attachedFiles.map(\.base64)) }
    if !releases.isEmpty { object["releases"] = .array(releases.map { JSON($0) }) }
    let bytes = JSON.object(object).line(.block(depth: 0))
    guard bytes.count <= Limits.mergedFileBytes else {
      throw TransitError.invalid(
        "The change is larger than the limit of \(Limits.mergedFileBytes >> 20) MiB for one that waits in \(StorePath.outbox). Make it in parts."
      )
    }
    return bytes
  }
}

extension OutboxEntry.Change {
  fileprivate init(_ json: JSON, of kind: StorePath.Kind, in path: String) throws(FileProblem) {
    func record(_ key: String) throws(FileProblem) -> AnyRecord? {
      do { return json[key] == .null ? nil : try AnyRecord(kind, file: json[key].line(.block(depth: 0))) } catch {
        throw FileProblem(path: path, "it holds a damaged record: \(error.cause)")
      }
    }
    self.init(old: try record("old"), new: try record("new"))
    if let old, let new, old.id != new.id { throw FileProblem(path: path, "it changes the id of \(old.title)") }
  }
}

extension [OutboxEntry] {
  /// Some changes to records, with those that the entries make after them.
  func recordChanges(after earlier: [RecordChange]) throws -> [RecordChange] {
    var versions = Dictionary(earlier.map { ($0.latest.id, (old: $0.old, new: $0.new)) }) { first, _ in first }
    for change in flatMap(\.changes) {
      guard let id = (change.new ?? change.old)?.id else { continue }
      var known = versions[id] ?? (change.old, change.old)
      known.new = try change.new.map { new in
        try known.new.map { $0.kind == new.kind ? try RecordMerge.merge(base: change.old, ours: $0, theirs: new) : $0 }
          ?? new
      }
      versions[id] = known
    }
    return try RecordChange.pairing(old: versions.values.compactMap(\.old), new: versions.values.compactMap(\.new))
  }
}
