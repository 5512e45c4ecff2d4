/// A value that lost a merge, because both sides had changed the same field.
public struct MergeOverride: Sendable, Hashable, CustomStringConvertible {
  /// The task, project or comment.
  public let recordID: RecordID
  /// The field, as the file names it: `name`, or `metadata.git.branch`.
  public let field: String
  /// The value that stands; nil if the winner cleared the field.
  public let kept: String?
  /// The value that lost; nil if the loser had cleared the field.
  public let lost: String?
  package let title: String

  /// The override in a sentence.
  public var description: String {
    let kept = kept?.quoted ?? "no value"
    let lost = lost?.quoted ?? "no value"
    return "Both sides changed \(field.printable) of \(title): kept \(kept) over \(lost)."
  }
}
