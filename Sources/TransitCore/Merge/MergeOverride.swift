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

extension AnyRecord {
  /// The values that a merge has superseded in this record, and that neither side had as superseded.
  package func overrides(since sides: [AnyRecord]) -> [MergeOverride] {
    let fields = RecordFields(record)
    var lost = record.losers.flatMap { name, texts in
      texts.filter { text in !sides.contains { $0.record.losers[name]?.contains(text) == true } }.map { (name, $0) }
    }
    let formerNumbers = sides.flatMap { $0.task?.formerNumbers ?? [] }
    let newlyFormer = Set(task?.formerNumbers ?? []).subtracting(formerNumbers)
    lost += newlyFormer.sorted().map { ("displayId", String($0)) }
    return lost.sorted { $0.0 < $1.0 }.map { name, text in
      let field = StoredField(name)
      return MergeOverride(
        recordID: id, field: name, kept: fields.text(of: fields.values[field], in: field), lost: text, title: title)
    }
  }
}
