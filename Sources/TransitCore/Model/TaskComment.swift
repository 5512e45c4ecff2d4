/// A note on a task.
public struct TaskComment: Sendable, Hashable, Identifiable {
  /// The comment's own identity.
  public package(set) var id: RecordID
  /// The task that it is about.
  public package(set) var taskID: RecordID
  /// Who wrote it.
  public package(set) var author: String
  /// When it was written.
  public package(set) var creationDate: Timestamp
  /// What it says.
  public package(set) var text: String
  package var losers = Losers()
  package var stamps = Stamps()
  package var unknown: [String: JSON] = [:]
  package var layout = KeyLayout()

  package init(id: RecordID, taskID: RecordID, author: String, creationDate: Timestamp, text: String) {
    self.id = id
    self.taskID = taskID
    self.author = author
    self.creationDate = creationDate
    self.text = text
  }

  /// When its text was last edited; nil if it never was.
  public var editDate: Timestamp? { stamps.time(of: .key("text")) }

  /// A comment that is deleted keeps its file, without the text, so that no merge takes it for one that is yet to come.
  package var isDeleted: Bool { unknown["deleted"] == true }

  package mutating func delete() {
    unknown["deleted"] = true
    text = ""
    losers = [:]
  }

  /// The comment as commands, intents and exports print it.
  package var json: JSON {
    var object: JSONObject = [
      "commentId": JSON(id), "author": .string(author), "creationDate": JSON(creationDate), "text": .string(text),
    ]
    object["kind"] = kind.map { .string($0.rawValue) }
    object["editDate"] = editDate.map { JSON($0) }
    if !losers.isEmpty { object["superseded"] = losers.json }
    return .object(object)
  }
}
