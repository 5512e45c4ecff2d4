/// One commit in the history of a store or a task.
public struct HistoryEntry: Sendable, Hashable, Identifiable {
  /// The commit's full name.
  public let commit: String
  /// Its author's name.
  public let author: String
  /// The actor that the change was made as, if one was named.
  public package(set) var actor: String?
  /// Its author date.
  public let date: Timestamp
  /// The first line of its message.
  public let subject: String
  /// What it did to the tasks; nil for a code commit that only mentions one.
  public let diff: StoreDiff?

  /// The commit's full name.
  public var id: String { commit }

  package init(commit: String, author: String, date: Timestamp, subject: String, diff: StoreDiff? = nil) {
    self.commit = commit
    self.author = author
    self.date = date
    self.subject = subject
    self.diff = diff
  }
}
