import TransitSystem

/// What only the code and git's history know about a task.
public struct TaskBackground: Sendable, Hashable {
  /// The status that an abandoned task had before.
  public package(set) var abandonedFrom: TaskStatus?
  /// The code commits that mention it, or that the merge of its branch brought in, newest first.
  public package(set) var commits: [HistoryEntry] = []
  /// The files that those changed, sorted.
  public package(set) var files: [String] = []
  /// The first tag that holds its fix, and the first that holds each copy of that on another release line.
  public package(set) var releases: [String] = []
  /// The pull requests that merged its commits: links, or as `#12` where the remote has no web address.
  public package(set) var pullRequests: [String] = []
  /// The page of its issue on a forge, if it has one and the clone knows the host.
  public package(set) var issueURL: String?
  /// The commit that reverted its fix, unless it has been fixed again.
  public package(set) var revert: HistoryEntry?
  /// The marks in the code that name it.
  public package(set) var todos: [Todo] = []

  package init() {}
}

/// A `TODO(T-42)` or `FIXME(T-42)` in the code.
public struct Todo: Sendable, Hashable {
  /// The file, from the root of the working tree.
  public let path: String
  /// Its line, from 1.
  public let line: Int
  /// That line, trimmed.
  public let text: String
  /// The task, as it is written there.
  public let reference: TaskReference
  /// Nil if there is no such task.
  public package(set) var task: TaskSummary?

  package static let marks = ["TODO(", "FIXME("]
  private static let longestText = 300

  /// One for each task that a line names. A word that is no task's, as in `TODO(ann)`, gives none.
  package static func all(in bytes: ArraySlice<UInt8>, at path: String, line: Int, isOldName: (String) -> Bool)
    -> [Todo]
  {
    let starts = marks.flatMap { mark in
      bytes.offsets(of: mark).map { bytes.startIndex + $0..<bytes.startIndex + $0 + mark.utf8.count }
    }.sorted { $0.lowerBound < $1.lowerBound }
    var seen: Set<TaskReference> = []
    return starts.flatMap { mark -> [Todo] in
      guard !(bytes[..<mark.lowerBound].last?.isASCIIAlphanumeric ?? false),
        let close = bytes[mark.upperBound...].prefix(200).firstIndex(of: UInt8(ascii: ")"))
      else { return [] }
      // A generated file can be one long line.
      let shown = bytes.count <= longestText ? bytes : bytes[mark.lowerBound...].prefix(longestText)
      return Mentions.all(in: String(bytes: bytes[mark.upperBound..<close]), isOldName: isOldName).map(\.task)
        .filter { seen.insert($0).inserted }
        .map { Todo(path: path, line: line, text: String(bytes: shown).trimmed, reference: $0) }
    }
  }

  /// Where it is, as an editor takes it.
  package var place: String { "\(path):\(line)" }
}

/// A task that is behind some lines of code.
public struct CodeReason: Sendable, Hashable {
  /// The task.
  public let task: TaskSummary
  /// Its commits that last changed those lines, newest first.
  public let commits: [HistoryEntry]

  package init(_ task: TaskSummary, commits: [HistoryEntry]) {
    self.task = task
    self.commits = commits
  }
}
