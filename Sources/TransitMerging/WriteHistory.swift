import TransitCore
import TransitGit

/// When the fields of records were written, from the author dates of the commits that wrote them.
///
/// Author dates survive rebases and cherry-picks, so every way of merging finds the same winner.
package final class WriteHistory {
  private typealias Version = (date: Timestamp, file: LogEntry.File)

  private let repository: Repository
  private let query: LogQuery
  private var knownVersions: [String: [Version]]?

  /// History is read only if a question is asked.
  package init(_ query: LogQuery, in repository: Repository) {
    self.repository = repository
    self.query = query
  }

  /// When a commit last left exactly this blob at a path.
  package func date(of blob: ObjectID, at path: String) throws -> Timestamp? {
    try versions(of: path).filter { $0.file.new == blob }.map(\.date).max()
  }

  /// Every version of the record that was committed at a path, newest first.
  package func records(at path: String) throws -> [AnyRecord] {
    try versions(of: path).compactMap { try repository.objects.record(at: path, in: $0.file.new) }
  }

  /// When a commit last changed a field to a value.
  package func lastWrite(of field: StoredField, to value: JSON?, at path: String) throws -> Timestamp? {
    func holdsValue(_ blob: ObjectID?) throws -> Bool {
      try repository.objects.record(at: path, in: blob).map { $0.record.stored[field] == value } ?? false
    }
    return try versions(of: path).sorted { $0.date > $1.date }
      .first { try holdsValue($0.file.new) && !$0.file.old.contains(where: holdsValue) }?.date
  }

  private func versions(of path: String) throws -> [Version] {
    if knownVersions == nil {
      let versions = try repository.log(query).flatMap { entry in
        entry.files.map { Version(Timestamp(seconds: entry.author.seconds), $0) }
      }
      knownVersions = Dictionary(grouping: versions, by: \.file.path)
    }
    return knownVersions?[path] ?? []
  }
}
