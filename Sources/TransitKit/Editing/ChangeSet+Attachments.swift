import TransitCore
import TransitGit

/// The rules for attachments.
///
/// Removing one leaves its content in the store, since another clone may have attached the same to another task.
extension ChangeSet {
  func attach(_ content: [UInt8], named name: String, to named: some TaskNaming) throws -> Attachment {
    var task = try task(named)
    let wanted = try Attachment(named: name, content: content, hash: content.contentHash)
    try keep(attached: content)
    let attachment = task.add(wanted)
    if attachment.name != wanted.name {
      remarks.append(
        "\(task.handle) has another \(wanted.name.quoted), so this one is called \(attachment.name.quoted).")
    }
    try put(task)
    return attachment
  }

  func removeAttachment(named name: String, from named: some TaskNaming) throws {
    var task = try task(named)
    let attachment = try task.attachment(named: name)
    let line = task.attachmentsByLine.first { $0.attachment == attachment }?.line
    task.values[.attachments] = FieldValue(task.values[.attachments].texts.filter { $0 != line })
    try put(task)
  }

  func keep(attached content: [UInt8]) throws {
    attachedFiles[StorePath.ofAttachment(try content.contentHash)] = content
  }

  /// The files that the store lacks, or has damaged.
  func attachmentChanges() throws -> [FileChange] {
    guard !attachedFiles.isEmpty else { return [] }
    var wanted = attachedFiles
    if !files.hasFile(at: StorePath.attachmentAttributes) {
      wanted[StorePath.attachmentAttributes] = StoreFormat.attachmentAttributes.bytes
    }
    return try wanted.sorted { $0.key < $1.key }.map {
      FileChange(path: $0, old: try files.file(at: $0)?.bytes, new: $1)
    }
    .filter { !$0.isUntouched }
  }
}

extension TaskRecord {
  /// Returns the attachment as the task has it, which may be under another name.
  @discardableResult
  mutating func add(_ wanted: Attachment) -> Attachment {
    let others = attachments.filter { $0.hash != wanted.hash }
    let attachment = wanted.named(apartFrom: Set(others.map(\.name)))
    if !attachments.contains(attachment) {
      values[.attachments] = FieldValue(values[.attachments].texts + [attachment.line])
    }
    return attachment
  }
}

extension [UInt8] {
  /// The name that git would give these bytes in a repository that uses SHA-1.
  package var contentHash: String { get throws { try translatingErrors { try ObjectID(of: .blob, self).description } } }
}

extension StoreView {
  package func content(of attachment: Attachment, on task: TaskRecord) throws -> [UInt8] {
    guard let content = try source.attachedFile(at: attachment.path) ?? files.attachedFile(at: attachment.path),
      try content.contentHash == attachment.hash
    else {
      throw TransitError(
        .damagedFile,
        "The content of \(attachment.name.quoted) on \(task.handle) is missing from \(attachment.path), or has been changed. Attach the file again, or remove the attachment."
      )
    }
    return content
  }
}
