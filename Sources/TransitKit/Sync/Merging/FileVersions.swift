import TransitCore
import TransitGit

/// The versions of files that some commits have held.
final class FileVersions {
  private let repository: Repository
  private let query: LogQuery
  private var known: [String: [LogEntry.File]]?

  /// History is read only if a question is asked.
  init(_ query: LogQuery, in repository: Repository) {
    self.repository = repository
    self.query = query
  }

  /// Whether a commit left exactly this blob at a path.
  func include(_ blob: ObjectID, at path: String) throws -> Bool {
    try versions(of: path).contains { $0.new == blob }
  }

  /// Every version of the record that was committed at a path, newest first.
  func records(at path: String) throws -> [AnyRecord] {
    try versions(of: path).compactMap { try repository.objects.record(at: path, in: $0.new) }
  }

  private func versions(of path: String) throws -> [LogEntry.File] {
    if known == nil { known = Dictionary(grouping: try repository.log(query).flatMap(\.files), by: \.path) }
    return known?[path] ?? []
  }
}
