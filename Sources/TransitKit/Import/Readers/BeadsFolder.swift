import TransitCore
import TransitSystem

/// A `.beads` folder. Its database is the truth, and the JSONL that Transit reads is only an export of that.
struct BeadsFolder {
  let path: String

  var export: String { path + "/issues.jsonl" }

  /// Nil if there is no such folder at a path, or below it.
  init?(at given: String) {
    let isBeads = Files.exists(given + "/issues.jsonl") || Files.realPath(given)?.lastPathName == ".beads"
    guard isBeads || Files.exists(given + "/.beads") else { return nil }
    path = isBeads ? given : given + "/.beads"
  }

  func refuseUnlessExported() throws {
    let advice = "Export first, with: bd export -o \(export.printable.shellWord)"
    guard Files.exists(export) else { throw TransitError.invalid("\(path.quoted) has no issues.jsonl. \(advice)") }
    guard try isExportStale else { return }
    throw TransitError.invalid(
      "The issues.jsonl in \(path.quoted) is older than the database beside it. To import it as it is, give the file's own path. \(advice)"
    )
  }

  var isExportStale: Bool {
    get throws {
      guard let exported = Files.status(export, followingLinks: true)?.modified else { return false }
      let databases = try Folder.entries(at: path).map(\.name).filter {
        $0.hasSuffix(".db") || $0.hasSuffix(".db-wal") || $0 == "dolt" || $0 == "embeddeddolt"
      }
      return try databases.contains { try lastWrite(at: path + "/" + $0) > exported }
    }
  }

  private func lastWrite(at path: String) throws -> Int64 {
    guard let status = Files.status(path) else { return .min }
    // Reading a database makes an empty log beside it.
    if status.kind != .folder { return status.size == 0 && !path.hasSuffix(".db") ? .min : status.modified }
    return try Folder.entries(at: path).map { try lastWrite(at: path + "/" + $0.name) }.max() ?? .min
  }
}
