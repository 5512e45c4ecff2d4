import TransitCore

/// Transit's own JSON export: each record as it is stored, with its path.
enum ArchiveFormat {
  private static let lists: [(key: String, kind: StorePath.Kind)] = [
    ("projects", .project), ("milestones", .milestone), ("sprints", .sprint), ("tasks", .task), ("comments", .comment),
  ]

  static func write(_ records: [ArchivedRecord], attachments: [(path: String, content: [UInt8])]) -> [UInt8] {
    var writer = JSONWriter()
    writer.raw("{\n  \"transitExport\": \(StoreFormat.version)")
    if let file = Workflow.current.file, let json = try? JSON(parsing: TextEncoding.utf8(file)) {
      writer.raw(",\n  \"workflow\": ")
      writer.write(json, .inline)
    }
    for (key, kind) in lists where kind != .sprint || records.contains(where: { $0.record.kind == .sprint }) {
      writer.raw(",\n  \"\(key)\": [")
      for (index, archived) in records.filter({ StorePath.kind(of: $0.path) == kind }).enumerated() {
        writer.raw(index == 0 ? "\n    " : ",\n    ")
        let record = archived.record.record
        var entry: JSONObject = ["path": .string(archived.path), "record": .object(record.storedInFile)]
        // Only the file's own text has the spacing of unknown keys, and the order within their values.
        if !record.layout.isEmpty { entry["layout"] = .string(String(bytes: record.file)) }
        entry["marks"] = archived.record.exportMarks.map(JSON.string)
        writer.write(.object(entry), .inline)
      }
      writer.raw("\n  ]")
    }
    if !attachments.isEmpty {
      writer.raw(",\n  \"attachments\": ")
      writer.write(.array(attachments.map { ["path": .string($0), "base64": .string($1.base64)] }), .block(depth: 1))
    }
    writer.raw("\n}\n")
    return writer.bytes
  }

  static func read(_ json: JSON, into content: inout SourceContent) throws {
    guard let version = json["transitExport"].integer else {
      throw TransitError.invalid("This is not a JSON export of Transit's. Check its format.")
    }
    guard version <= StoreFormat.version else {
      throw TransitError(.unsupportedFormat, "The export has format \(version). Upgrade Transit to import it.")
    }
    if json["workflow"] != .null, case let reader = WorkflowReader(json["workflow"]) {
      content.workflow = Workflow(file: reader.problems.isEmpty ? reader.definition.file : json["workflow"].line())
    }
    for entry in json["attachments"].array ?? [] {
      guard let bytes = entry["base64"].string.flatMap({ [UInt8](base64: $0) }), bytes.count <= Limits.attachmentBytes,
        try entry["path"].string == StorePath.ofAttachment(bytes.contentHash)
      else {
        content.invalid.append(("line \(entry.object?.members.first?.line ?? 1)", "the attachment is damaged"))
        continue
      }
      content.attachedFiles.append(bytes)
    }
    for (key, kind) in lists {
      for entry in json[key].array ?? [] {
        let stored = entry["record"].object ?? JSONObject()
        var reader = RecordReader(stored, isInFileOrder: version == 1)
        let model = entry["layout"].string.flatMap { try? AnyRecord(kind, file: $0.bytes) }
        do throws(ParseError) {
          let record =
            if let model { try model.replacingValues(with: stored) } else { try AnyRecord(kind, reading: &reader) }
          var archived = ArchivedRecord(path: entry["path"].string ?? "", record: record)
          archived.marks = entry["marks"].string
          content.archive.append(archived)
        } catch {
          content.invalid.append(("line \(max(error.line, entry.object?.members.first?.line ?? 1))", error.cause))
        }
      }
    }
  }
}
