/// A task, project, milestone, sprint or comment, for code that handles a store's files alike.
package enum AnyRecord: Sendable, Hashable {
  case task(TaskRecord)
  case project(Project)
  case milestone(Milestone)
  case sprint(Sprint)
  case comment(TaskComment)

  package init(_ kind: StorePath.Kind, reading reader: inout RecordReader) throws(ParseError) {
    switch kind {
    case .task: self = .task(try TaskRecord(joining: &reader))
    case .project: self = .project(try Project(joining: &reader))
    case .milestone: self = .milestone(try Milestone(joining: &reader))
    case .sprint: self = .sprint(try Sprint(joining: &reader))
    case .comment: self = .comment(try TaskComment(joining: &reader))
    }
  }

  package init(_ kind: StorePath.Kind, file bytes: [UInt8], limit: Int = Limits.fileBytes) throws(ParseError) {
    var reader = try RecordReader(file: bytes, limit: limit)
    try self.init(kind, reading: &reader)
  }

  package init?(_ record: any StoredRecord) {
    switch record {
    case let task as TaskRecord: self = .task(task)
    case let project as Project: self = .project(project)
    case let milestone as Milestone: self = .milestone(milestone)
    case let sprint as Sprint: self = .sprint(sprint)
    case let comment as TaskComment: self = .comment(comment)
    default: return nil
    }
  }

  package var record: any StoredRecord {
    switch self {
    case .task(let task): task
    case .project(let project): project
    case .milestone(let milestone): milestone
    case .sprint(let sprint): sprint
    case .comment(let comment): comment
    }
  }

  package var kind: StorePath.Kind {
    switch self {
    case .task: .task
    case .project: .project
    case .milestone: .milestone
    case .sprint: .sprint
    case .comment: .comment
    }
  }

  package var id: RecordID { record.id }
  package var task: TaskRecord? { if case .task(let task) = self { task } else { nil } }
  package var project: Project? { if case .project(let project) = self { project } else { nil } }
  package var milestone: Milestone? { if case .milestone(let milestone) = self { milestone } else { nil } }
  package var sprint: Sprint? { if case .sprint(let sprint) = self { sprint } else { nil } }
  package var comment: TaskComment? { if case .comment(let comment) = self { comment } else { nil } }

  /// How a message names the record.
  package var title: String {
    switch self {
    case .task(let task): task.handle
    case .project(let project): "project \(project.name.quoted)"
    case .milestone(let milestone): "milestone \(milestone.name.quoted)"
    case .sprint(let sprint): "sprint \(sprint.name.quoted)"
    case .comment(let comment): "comment \(comment.id.short)"
    }
  }

  /// How another record's field shows it.
  package var referenceName: String? { task?.handle ?? project?.name ?? milestone?.name ?? sprint?.name }

  package func replacingStamps(with stamps: Stamps) -> AnyRecord {
    var record = record
    record.stamps = stamps
    return AnyRecord(record) ?? self
  }

  /// The record with a stamp on what has changed since an earlier version. It is as it was if there is none.
  package func stamped(since old: AnyRecord?, at moment: WriteMoment) -> AnyRecord {
    func stamping<Record: StoredRecord>(_ new: Record) -> AnyRecord? {
      (old?.record as? Record).flatMap { AnyRecord(new.stamped(since: $0, at: moment)) }
    }
    return stamping(record) ?? self
  }

  /// The record with a stamp on each change since a commit that has none.
  package func stampingHandEdits(since committed: AnyRecord?, at moment: WriteMoment) -> AnyRecord {
    func stamping<Record: StoredRecord>(_ new: Record) -> AnyRecord? {
      guard let old = committed?.record as? Record, old.id == new.id else { return nil }
      return AnyRecord(new.stampingHandEdits(since: old, at: moment))
    }
    return stamping(record) ?? self
  }

  /// A name for each write that an earlier version lacks. With no earlier version, that is the record's creation.
  package func writes(since old: AnyRecord?) -> [String] {
    // Two projects or milestones of one name have one id.
    guard let old else { return ["\(id) \(record.stored["creationDate"]?.string ?? "")"] }
    return RecordFields(record).writes(since: RecordFields(old.record)).map { "\(id) \($0)" }
  }

  /// The record as a store of some format holds it, where it has been made from others.
  ///
  /// Earlier releases still share a store that has not been upgraded, and can read neither a stamp nor a clearing that lost.
  package func made(from sources: [AnyRecord], inFormat format: Int) -> AnyRecord {
    guard format < StoreFormat.version, sources.allSatisfy({ $0.record.stamps.isEmpty }) else { return self }
    var plain = record
    plain.stamps = Stamps()
    plain.losers = plain.losers.texts
    return AnyRecord(plain) ?? self
  }

  /// Whether it has the same values as another, and the same stamps.
  package func isIdentical(to other: AnyRecord) -> Bool {
    self == other && record.stamps.entries == other.record.stamps.entries
  }

  /// The record with other stored values, and its own stamps and layout.
  package func replacingValues(with stored: JSONObject, alsoLaidOutAs other: KeyLayout = KeyLayout()) throws(ParseError)
    -> AnyRecord
  {
    func replacing<Record: StoredRecord>(_ old: Record) throws(ParseError) -> Record {
      var new = try old.replacingValues(with: stored)
      new.layout = new.layout.merged(with: other, for: new.unknown)
      return new
    }
    switch self {
    case .task(let task): return .task(try replacing(task))
    case .project(let project): return .project(try replacing(project))
    case .milestone(let milestone): return .milestone(try replacing(milestone))
    case .sprint(let sprint): return .sprint(try replacing(sprint))
    case .comment(let comment): return .comment(try replacing(comment))
    }
  }

  /// A path for the record that no other record can have.
  package var uniquePath: String {
    switch self {
    case .task(let task): StorePath.of(task, inFull: true)
    case .project(let project): StorePath.of(project, inFull: true)
    case .milestone(let milestone): StorePath.of(milestone, inFull: true)
    case .sprint(let sprint): StorePath.of(sprint, inFull: true)
    case .comment(let comment): StorePath.of(comment, taskPath: "task.json", inFull: true)
    }
  }
}
