import TransitCore

/// What a task has that its issue lacks.
struct IssueUpdate {
  let task: TaskRecord
  /// The issue as it was when the two were compared.
  let issue: ForgeIssue
  let revision: Int
  /// The issue's values at that time.
  let before: IssueValues
  var wanted: IssueValues = [:]
  var comments: [CommentUpdate] = []
  /// The labels of which the new ones are only new names, and whether that is so of the milestone.
  var renamedLabels: [String: String] = [:]
  var renamesMilestone = false

  var fields: [IssueField] { IssueField.allCases.filter { wanted[$0] != nil } }
  var isEmpty: Bool { wanted.isEmpty && comments.isEmpty }

  /// What it does, in the words of a report.
  var parts: [String] { Self.parts(changing: wanted, from: before, withComments: !comments.isEmpty) }

  static func parts(changing values: IssueValues, from before: IssueValues, withComments: Bool) -> [String] {
    let fields = IssueField.allCases.filter { values[$0] != nil }.map { field in
      guard field == .state else { return field.noun }
      if IssueState(values[field]) == .open { return "reopened" }
      return IssueState(before[field]) == .open ? "closed" : "reason"
    }
    return fields + (withComments ? ["comments"] : [])
  }
}

/// A comment that is to be posted, edited or deleted on the forge.
struct CommentUpdate {
  let comment: TaskComment
  /// Nil for a new one.
  var remote: ForgeComment?

  var key: String { comment.id.description }
  var mark: String { get throws { try [comment.text.comparableText].mark } }
}

/// What became of an update.
struct Delivery {
  let issueUpdate: IssueUpdate
  /// The latest reading of the issue.
  var issue: ForgeIssue
  var revision: Int
  /// The values that the issue is known to have taken, wholly or in part.
  var agreed: IssueValues = [:]
  /// The marks of the values that it did not wholly take.
  var declined: [IssueField: String] = [:]
  var comments: [RecordID] = []
  var declinedComments: [String: String] = [:]

  init(of issueUpdate: IssueUpdate) {
    self.issueUpdate = issueUpdate
    issue = issueUpdate.issue
    revision = issueUpdate.revision
  }

  var taken: IssueValues { agreed.filter { $0.value != issueUpdate.before[$0.key] } }
  var parts: [String] { IssueUpdate.parts(changing: taken, from: issueUpdate.before, withComments: !comments.isEmpty) }

  func apply(to link: inout IssueLink) {
    link.agreed.merge(agreed) { $1 }
    link.redacted.subtract(agreed.keys.filter { declined[$0] == nil })
    link.declined.merge(declined) { $0 + " " + $1 }
    link.declinedComments.merge(declinedComments) { $1 }
    link.sentComments.formUnion(comments)
    link.revision = max(link.revision, revision)
  }
}
