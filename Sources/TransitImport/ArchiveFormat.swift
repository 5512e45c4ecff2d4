import TransitCore

/// Transit's own JSON export: each record as it is stored, with its path.
package enum ArchiveFormat {
  private static let lists: [(key: String, kind: StorePath.Kind)] = [
    ("projects", .project), ("milestones", .milestone), ("tasks", .task), ("comments", .comment),
  ]

  package static func write(_ records: [ArchivedRecord], format: Int) -> [UInt8] {
    var writer = JSONWriter()
    writer.raw("{\n  \"transitExport\": \(format)")
    for (key, kind) in lists where format > 1 || kind != .milestone {
      writer.raw(",\n  \"\(key)\": [")
      for (index, archived) in records.filter({ StorePath.kind(of: $0.path) == kind }).enumerated() {
        writer.raw(index == 0 ? "\n    " : ",\n    ")
        writer.write(["path": .string(archived.path), "record": .object(archived.record.record.storedInFile)], .inline)
      }
      writer.raw("\n  ]")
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
    for (key, kind) in lists {
      for entry in json[key].array ?? [] {
        var reader = RecordReader(entry["record"].object ?? JSONObject())
        do {
          content.archive.append(
            ArchivedRecord(path: entry["path"].string ?? "", record: try AnyRecord(kind, reading: &reader)))
        } catch {
          content.invalid.append(("line \(max(error.line, entry.object?.members.first?.line ?? 1))", error.cause))
        }
      }
    }
  }
}
