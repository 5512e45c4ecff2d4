/// Something that someone else did, and that concerns a person.
public struct InboxItem: Sendable, Hashable, Identifiable {
  /// Why it concerns them. Later releases may add kinds, so a `switch` needs a default.
  public struct Kind: Sendable, Hashable, RawRepresentable {
    /// Its name, such as `mention`.
    public let rawValue: String

    /// Creates a kind from its name.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// A task was given to them, or taken from them.
    public static let assignment = Kind(rawValue: "assignment")
    /// A text names them, as `@name`.
    public static let mention = Kind(rawValue: "mention")
    /// A task that they made, hold or commented on has a new comment.
    public static let comment = Kind(rawValue: "comment")
    /// Such a task has another status.
    public static let move = Kind(rawValue: "move")
    /// A task waits for a person's answer.
    public static let question = Kind(rawValue: "question")
    /// A task of theirs waits for no other any more.
    public static let unblocked = Kind(rawValue: "unblocked")
    /// A value that they wrote has lost a merge.
    public static let lostEdit = Kind(rawValue: "lost-edit")
    /// Someone else has a task that they had claimed.
    public static let lostClaim = Kind(rawValue: "lost-claim")
  }

  /// It stays the same whatever becomes of the commit.
  public let id: String
  /// Why it concerns them.
  public let kind: Kind
  /// The task, as it is now.
  public let task: TaskSummary
  /// Who did it.
  public let actor: String
  /// When they did it, which can be long before it arrived.
  public let date: Timestamp
  /// What they wrote, or what they did in a sentence.
  public let text: String

  package init(id: String, kind: Kind, task: TaskSummary, actor: String, date: Timestamp, text: String) {
    (self.id, self.kind, self.task, self.actor, self.date, self.text) = (id, kind, task, actor, date, text)
  }
}
