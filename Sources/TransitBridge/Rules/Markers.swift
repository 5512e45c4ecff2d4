import TransitCore
import TransitKit

/// The forge accounts that the bridge has written as. Anyone can type a marker, so only theirs count.
struct Accounts {
  /// In lower case.
  var logins: Set<String> = []

  func include(_ author: String) -> Bool {
    let login = author.lowercased()
    return logins.contains(login) || (login.hasSuffix(RepositoryAPI.anyApp) && logins.contains(RepositoryAPI.anyApp))
  }
}

/// The hidden line by which a later run knows an issue that was created for a task.
struct TaskMarker: Equatable {
  private static let word = "transit-task"

  /// The fields that an issue is created with, in the order of their marks.
  static let fields = [IssueField.title, .body]

  let task: RecordID
  /// The marks of the values that the issue was created with.
  let marks: [String]

  func appended(to text: String) -> String { MarkerLine.append([Self.word, task.description] + marks, to: text) }

  static func find(in body: String) -> (marker: TaskMarker, text: String)? {
    guard let line = MarkerLine(word, in: body) else { return nil }
    return (TaskMarker(task: line.id, marks: line.details), line.text)
  }
}

/// The same for a comment, which also says who wrote it: the forge shows only the token's account.
enum CommentMarker {
  private static let word = "transit-comment"
  private static let bylineStart = "<sub>Written in Transit by "

  /// Its marker has the mark of the text that it was first sent with, which is agreed until its file records another.
  static func body(of comment: TaskComment, replacing old: String? = nil) throws -> String {
    let mark = try old.flatMap(find)?.mark ?? [comment.text.comparableText].mark
    let author = CommitMessage.inert(comment.author).filter { $0 != "<" && $0 != ">" }
    let signed = comment.text.comparableText + "\n\n" + bylineStart + author + "</sub>"
    return MarkerLine.append([word, comment.id.description, mark], to: signed)
  }

  static func find(in body: String) -> (id: RecordID, text: String, mark: String?)? {
    guard let line = MarkerLine(word, in: body) else { return nil }
    var lines = line.text.lines
    if let byline = lines.lastIndex(where: { $0.hasPrefix(bylineStart) }) { lines.remove(at: byline) }
    return (line.id, lines.joined(separator: "\n").comparableText, line.details.first)
  }
}

/// An HTML comment on a line of its own: a word, an id and any details.
private struct MarkerLine {
  let id: RecordID
  let details: [String]
  /// The body without it.
  let text: String

  /// Finds the last one. People may have typed below it, and the text above it may quote another.
  init?(_ word: String, in body: String) {
    var lines = body.comparableText.lines
    let start = "<!-- \(word) "
    guard let position = lines.lastIndex(where: { $0.hasPrefix(start) }),
      let words = lines[position].trimmed.removingPrefix(start)?.removingSuffix(" -->")?.pieces(separatedBy: " "),
      let id = RecordID(words[0])
    else { return nil }
    let followsBlankLine = position > 0 && lines[position - 1].isEmpty
    lines.removeSubrange((followsBlankLine ? position - 1 : position)...position)
    self.id = id
    details = Array(words.dropFirst())
    text = lines.joined(separator: "\n").comparableText
  }

  static func append(_ words: [String], to text: String) -> String {
    let line = "<!-- \(words.joined(separator: " ")) -->"
    return text.isEmpty ? line : text + "\n\n" + line
  }
}
